//! A rank's part of a search, on a GPU. Only its messages to other ranks pass through host memory.

mod arrays;
mod exchange;
mod mailbox;

use super::{Block, BlockSearcher, Level, Mail, Packing, Role, Side, SlotLabels, Topic};
use crate::engine::gpu::Gpu;
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::download::Downloader;
use crate::engine::gpu::runtime::launch::launch;
use crate::engine::gpu::runtime::stream::{Buffer, Mapped, Stream};
use crate::engine::gpu::runtime::transfer::upload;
use crate::engine::gpu::upload::block_index::{Beginnings, index_block};
use crate::engine::gpu::upload::lists::{Lists, needs_wide_offsets};
use crate::graph::Csr;
use crate::support::limits::check_vertices;
use crate::{Error, Result};
use arrays::Arrays;
use bfs_kernels::partition::{
    self, BlockFrontier, PullBlock, PushBlock, QueueFrontier, ReportTotals,
};
use bfs_kernels::search::{PullArrays, shared_bytes};
use bfs_kernels::{Array, Entry, Kernel, WARP_SIZE};
use exchange::Mailboxes;

/// Of a bottom-up step. Any card has the shared memory for them.
const PULL_THREADS: u32 = 256;

const KERNELS: [Entry; 9] = [
    QueueFrontier::ENTRY,
    PushBlock::ENTRY,
    partition::ReadSet::ENTRY,
    partition::ClaimSlots::ENTRY,
    partition::CountMembers::ENTRY,
    partition::WriteSet::ENTRY,
    partition::GatherParents::ENTRY,
    partition::ScatterParents::ENTRY,
    ReportTotals::ENTRY,
];

pub(super) struct GpuBlock {
    stream: Stream,
    downloader: Downloader,
    role: Role,
    piece_counts: [u32; 2],
    by_tail: Lists,
    by_head: Option<Lists>,
    index: Option<Beginnings>,
    pull_shape: Launch,
    arrays: Arrays,
    _memory: Buffer<u8>,
    mailboxes: [Mailboxes; 2],
    /// The lengths of the news that is in each side's mailbox.
    unread_news: [Option<Vec<usize>>; 2],
    /// What has been packed since the last level, as early as it can be: each wait for the
    /// device costs a turn on a card that ranks share.
    packed: Vec<(Topic, Side)>,
    totals: Mapped<u64>,
    labels: SlotLabels,
    /// Of the level in the making.
    depth: u32,
    /// The slots of the levels before it, and their arcs.
    earlier: [u64; 2],
    has_pulled: bool,
    last_step_pulled: bool,
}

impl GpuBlock {
    pub fn new(gpu: &Gpu, block: &Block, role: &Role, memory_limit: u64) -> Result<Self> {
        let (device, arcs) = (&gpu.device, block.arc_count());
        let wide = gpu.tuning.wide_offsets != 0 || needs_wide_offsets(arcs);
        let lists_bytes = |csr: &Csr| csr.offsets.len() as u64 * (4 << u8::from(wide)) + 4 * arcs;
        let arrays_bytes = Arrays::at(0, block, role).1;
        let needed = lists_bytes(&block.by_tail)
            + block.by_head.as_ref().map_or(0, lists_bytes)
            + arrays_bytes;
        let free = device.free_bytes()?.min(memory_limit);
        if needed > free {
            return Err(Error::OutOfDeviceMemory { needed, free });
        }

        let stream = Stream::new(device)?;
        // Asking for a shape has the driver load the kernel, which no search should wait for.
        for kernel in KERNELS {
            device.resident_blocks(kernel, WARP_SIZE, 0)?;
        }
        let threads = PULL_THREADS.min(device.limits().block_threads);
        let pull_shape = stream.full_grid::<PullBlock>(threads, shared_bytes(threads))?;

        let memory = Buffer::new(device, arrays_bytes)?;
        let arrays = Arrays::at(memory.array().address, block, role).0;
        // SAFETY: the array has a word for each slot, and dropping its memory waits.
        unsafe { upload(&stream, arrays.degrees, &role.degrees)? };
        let upload_lists = |csr: &Csr| Lists::upload(&stream, csr, wide);
        let mut by_tail = upload_lists(&block.by_tail)?;
        let mut by_head = block.by_head.as_ref().map(upload_lists).transpose()?;
        let (pulled, entries) = (
            by_head.as_mut().unwrap_or(&mut by_tail),
            block.len(block.pull_side().opposite()),
        );
        let index = index_block(&stream, pulled, entries, gpu.tuning, free - needed)?;

        let piece_counts = Side::BOTH.map(|side| block.len(side) / role.slots());
        let mailboxes = |side: usize| {
            let parents = arrays.credited[side].is_present();
            Mailboxes::new(&stream, piece_counts[side] - 1, role.slots(), parents)
        };
        Ok(Self {
            mailboxes: [mailboxes(0)?, mailboxes(1)?],
            unread_news: [None, None],
            packed: Vec::new(),
            totals: Mapped::new(device, arrays.totals.len as usize)?,
            stream,
            downloader: Downloader::new(gpu.tuning.stage_bytes),
            role: role.clone(),
            piece_counts,
            by_tail,
            by_head,
            index,
            pull_shape,
            arrays,
            _memory: memory,
            labels: SlotLabels::default(),
            depth: 0,
            earlier: [0; 2],
            has_pulled: false,
            last_step_pulled: false,
        })
    }

    /// Zeroes one of `self.arrays`, unless it is absent.
    fn clear<T>(&self, array: Array<T>) -> Result<()> {
        // SAFETY: the array is this searcher's, or empty.
        unsafe { self.stream.fill(array, 0) }
    }

    /// Puts some of this rank's slots in the queue, as a message.
    fn send_slots(&self, slots: &[u32]) -> Result<Array<u32>> {
        check_vertices(slots, self.role.slots())?;
        let message = Packing::new(self.role.slots()).pack_list(slots);
        if !message.is_empty() {
            // SAFETY: the queue is this searcher's, and longer than any message.
            unsafe { self.stream.write(self.arrays.queue, &message)? };
        }
        Ok(self.arrays.queue.slice(0, message.len() as u64))
    }

    fn prepare(&mut self, topic: Topic, side: Side) -> Result<()> {
        self.packed.push((topic, side));
        self.pack(topic, side)
    }

    fn check_has_parents(&self, topic: Topic, side: Side) -> Result<()> {
        let is_about_parents = matches!(topic, Topic::Questions | Topic::Answers);
        if is_about_parents && !self.arrays.credited[side as usize].is_present() {
            return Err(Error::NotRequested {
                option: "parents()",
            });
        }
        Ok(())
    }
}

impl BlockSearcher for GpuBlock {
    fn start(&mut self, sources: &[u32], targets: &[u32], labels: SlotLabels) -> Result<()> {
        (self.labels, self.depth, self.earlier) = (labels, 0, [0; 2]);
        (self.has_pulled, self.last_step_pulled, self.unread_news) = (false, false, [None, None]);
        self.clear(self.arrays.cleared)?;
        // SAFETY: the depths are this searcher's.
        unsafe { self.stream.fill(self.arrays.depths, 0xff)? };
        self.read_set(self.send_slots(targets)?, self.arrays.goals, Array::ABSENT)?;
        self.claim(self.send_slots(sources)?, Array::ABSENT)
    }

    fn level(&mut self) -> Result<Level> {
        self.packed.clear();
        self.prepare(Topic::News, Side::Tails)?;
        if self.last_step_pulled {
            self.prepare(Topic::News, Side::Heads)?;
        }
        let (totals, report) = (self.arrays.totals, self.totals.array());
        // SAFETY: both arrays are this searcher's, and the report is read only after the wait.
        unsafe { launch(&self.stream, totals.len, ReportTotals { totals, report })? };
        self.stream.synchronize()?;
        let [size, arcs, goal] = [0, 1, 2].map(|index| self.totals.as_slice()[index]);
        let [earlier_size, earlier_arcs] = std::mem::replace(&mut self.earlier, [size, arcs]);
        self.depth += 1;
        Ok(Level {
            size: size - earlier_size,
            arcs: arcs - earlier_arcs,
            target: (goal != 0).then_some(!goal as u32),
        })
    }

    fn push(&mut self) -> Result<()> {
        self.learn(self.arrays.frontier)?;
        self.last_step_pulled = false;
        let (arrays, heads) = (&self.arrays, Side::Heads as usize);
        let frontier = BlockFrontier {
            lists: self.by_tail.csr(),
            vertices: arrays.queue,
            hubs: arrays.hubs,
            counts: arrays.queue_counts,
            hub_degree: arrays.hub_degree,
        };
        let push = PushBlock {
            frontier,
            visited: arrays.visited[heads],
            found: arrays.found,
            parents: arrays.found_from[heads],
        };
        self.clear(frontier.counts)?;
        self.clear(push.found)?;
        let set = arrays.frontier;
        // SAFETY: `self` owns every array, the block was checked when it was made, and the queues
        // have room for each tail and hub once.
        unsafe {
            launch(&self.stream, set.len, QueueFrontier { set, frontier })?;
            // A single tail may have work for every thread.
            launch(&self.stream, u64::MAX, push)
        }
    }

    fn pull(&mut self) -> Result<()> {
        self.learn(Array::ABSENT)?;
        self.last_step_pulled = true;
        let (side, lists) = match &self.by_head {
            Some(by_head) => (Side::Heads, by_head),
            None => (Side::Tails, &self.by_tail),
        };
        let pull = PullBlock {
            lists: lists.csr(),
            index: self
                .index
                .as_ref()
                .map_or(PullArrays::NONE, Beginnings::arrays),
            opposite: self.arrays.visited[side.opposite() as usize],
            visited: self.arrays.visited[side as usize],
            found: self.arrays.found,
            parents: self.arrays.found_from[side as usize],
            is_first: (!std::mem::replace(&mut self.has_pulled, true)).into(),
        };
        // SAFETY: `self` owns every array, each covers its side, and the block was checked.
        unsafe { self.stream.launch(&pull, self.pull_shape) }
    }

    fn send(&mut self, topic: Topic, side: Side) -> Result<Mail<'_>> {
        self.check_has_parents(topic, side)?;
        // Answers are packed as their questions come in.
        if topic != Topic::Answers && !self.packed.contains(&(topic, side)) {
            self.prepare(topic, side)?;
            let other = side.opposite();
            if topic == Topic::Questions && self.arrays.credited[other as usize].is_present() {
                self.prepare(topic, other)?;
            }
        }
        self.open(topic, side)
    }

    fn receive(&mut self, topic: Topic, side: Side, lens: &[usize]) -> Result<()> {
        self.check_has_parents(topic, side)?;
        self.merge(topic, side, lens)
    }

    fn finish(&mut self) -> Result<()> {
        self.stream.synchronize()
    }

    fn deliver(&mut self) -> Result<SlotLabels> {
        let (mut labels, arrays) = (std::mem::take(&mut self.labels), &self.arrays);
        // SAFETY: both arrays are this searcher's.
        unsafe {
            self.downloader
                .fetch(&self.stream, &mut labels.depths, arrays.depths)?;
            self.downloader
                .fetch(&self.stream, &mut labels.parents, arrays.parents)?;
        }
        Ok(labels)
    }
}
