//! A block's steps on a GPU. Frontiers come and go through host memory.

use super::{Block, BlockSearcher, Side};
use crate::engine::gpu::Gpu;
use crate::engine::gpu::runtime::download::Downloader;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::runtime::transfer::upload;
use crate::engine::gpu::upload::build::steps::{filled, launch, read_one};
use crate::engine::gpu::upload::lists::{Lists, needs_wide_offsets};
use crate::graph::Csr;
use crate::support::host_memory;
use crate::support::limits::check_vertices;
use crate::{Error, Result};
use bfs_kernels::partition::{BlockFrontier, PullBlock, PushBlock, QueueBlockHubs};
use bfs_kernels::{Array, HubCount, HubQueue, Quad, WARP_SIZE};

/// A longer list is shared between warps. At 24 bytes a hub, the queue adds under 5% to the lists.
const HUB_DEGREE: u64 = 128;

pub(super) struct GpuBlock {
    stream: Stream,
    downloader: Downloader,
    by_tail: Lists,
    by_head: Option<Lists>,
    hub_degree: u32,
    hub_ranks: Buffer<u64>,
    hub_records: Buffer<Quad>,
    /// The hubs, then the vertices found.
    counts: Buffer<u64>,
    claimed: Buffer<u32>,
    /// A list of each side's vertices, or bitmaps in its place.
    sets: [Buffer<u32>; 2],
    parents: [Buffer<u32>; 2],
    downloaded_parents: Vec<u32>,
    /// A bitmap of the tails, which is empty between steps.
    seen_tails: Vec<u32>,
}

impl GpuBlock {
    pub fn new(gpu: &Gpu, block: &Block, parents: bool) -> Result<Self> {
        let (device, arcs) = (&gpu.device, block.arc_count());
        let [tails, heads] = Side::BOTH.map(|side| u64::from(block.len(side)));
        let [tail_parents, head_parents] = block.parent_counts(parents).map(u64::from);
        let hub_degree = HUB_DEGREE.max(arcs.div_ceil(HubCount::MAX_HUBS));
        let hubs = tails.min(arcs / hub_degree);

        let wide = gpu.tuning.wide_offsets != 0 || needs_wide_offsets(arcs);
        let lists_bytes = |csr: &Csr| csr.offsets.len() as u64 * (4 << u8::from(wide)) + 4 * arcs;
        let needed = lists_bytes(&block.by_tail)
            + block.by_head.as_ref().map_or(0, lists_bytes)
            + 24 * hubs
            + 4 * (heads / 32 + tails + heads + tail_parents + head_parents);
        let free = device.free_bytes()?;
        if needed > free {
            return Err(Error::OutOfDeviceMemory { needed, free });
        }

        let stream = Stream::new(device)?;
        // Asking for a shape has the driver compile the kernel, which no search should wait for.
        stream.full_grid::<QueueBlockHubs>(WARP_SIZE, 0)?;
        stream.full_grid::<PushBlock>(WARP_SIZE, 0)?;
        stream.full_grid::<PullBlock>(WARP_SIZE, 0)?;
        let upload_lists = |csr: &Csr| Lists::upload_csr(&stream, csr, wide);
        Ok(Self {
            by_tail: upload_lists(&block.by_tail)?,
            by_head: block.by_head.as_ref().map(upload_lists).transpose()?,
            hub_degree: hub_degree as u32,
            hub_ranks: Buffer::new(device, hubs)?,
            hub_records: Buffer::new(device, hubs)?,
            counts: Buffer::new(device, 2)?,
            claimed: filled(&stream, heads / 32, 0)?,
            sets: [Buffer::new(device, tails)?, Buffer::new(device, heads)?],
            parents: [
                filled(&stream, tail_parents, 0)?,
                filled(&stream, head_parents, 0)?,
            ],
            downloaded_parents: host_memory::zeroed(tail_parents.max(head_parents) as usize)?,
            seen_tails: host_memory::zeroed(tails as usize / 32)?,
            downloader: Downloader::new(gpu.tuning.stage_bytes),
            stream,
        })
    }

    /// Checks `tails`, and drops their repeats: the device has room for each tail and hub only once.
    fn distinct(&mut self, tails: &[u32]) -> Result<Vec<u32>> {
        check_vertices(tails, self.by_tail.vertex_count())?;
        let mut distinct = Vec::new();
        host_memory::reserve(&mut distinct, tails.len())?;
        for &tail in tails {
            let (word, bit) = (&mut self.seen_tails[tail as usize / 32], 1 << (tail % 32));
            if *word & bit == 0 {
                *word |= bit;
                distinct.push(tail);
            }
        }
        for &tail in &distinct {
            self.seen_tails[tail as usize / 32] = 0;
        }
        Ok(distinct)
    }

    fn parents_array(&self, side: Side) -> Array<u32> {
        match self.parents[side as usize].array() {
            array if array.len == 0 => Array::ABSENT,
            array => array,
        }
    }

    /// Room for a bitmap of `side`, of which there are several.
    fn bitmap(&self, side: Side, number: u64) -> Array<u32> {
        let set = self.sets[side as usize].array();
        let words = set.len / u64::from(WARP_SIZE);
        set.slice(number * words, words)
    }

    fn read(&self, from: Array<u32>) -> Result<Vec<u32>> {
        let mut words = host_memory::zeroed(from.len as usize)?;
        if !words.is_empty() {
            // SAFETY: `from` is always part of a buffer of `self`.
            unsafe { self.downloader.fetch(&self.stream, &mut words, from)? };
        }
        Ok(words)
    }
}

impl BlockSearcher for GpuBlock {
    fn set_claimed(&mut self, heads: &[u32]) -> Result<()> {
        // SAFETY: `self` owns the buffer.
        unsafe { upload(&self.stream, self.claimed.array(), heads) }
    }

    fn push(&mut self, tails: &[u32]) -> Result<Vec<u32>> {
        if tails.is_empty() {
            return Ok(Vec::new());
        }
        let tails = self.distinct(tails)?;
        let (stream, counts) = (&self.stream, self.counts.array());
        let [vertices, found] = self.sets.each_ref().map(Buffer::array);
        let frontier = BlockFrontier {
            lists: self.by_tail.csr(),
            vertices: vertices.slice(0, tails.len() as u64),
            hubs: HubQueue {
                ranks: self.hub_ranks.array(),
                records: self.hub_records.array(),
            },
            hub_count: counts.slice(0, 1),
            hub_degree: self.hub_degree,
        };
        let push = PushBlock {
            frontier,
            claimed: self.claimed.array(),
            found,
            found_count: counts.slice(1, 1).cast(),
            parents: self.parents_array(Side::Heads),
        };
        // SAFETY: `self` owns every array, the block was checked when it was made, the tails are
        // in range and distinct, and the queues have room for each hub and head once.
        let found_count = unsafe {
            stream.fill(counts, 0)?;
            upload(stream, frontier.vertices, &tails)?;
            launch(stream, tails.len() as u64, QueueBlockHubs(frontier))?;
            // A single tail may have work for every thread.
            launch(stream, u64::MAX, push)?;
            read_one(stream, push.found_count, 0)?
        };
        self.read(found.slice(0, found_count.into()))
    }

    fn pull(&mut self, frontier: &[u32], visited: &[u32]) -> Result<Vec<u32>> {
        let (side, lists) = match &self.by_head {
            Some(by_head) => (Side::Heads, by_head),
            None => (Side::Tails, &self.by_tail),
        };
        let pull = PullBlock {
            lists: lists.csr(),
            frontier: self.bitmap(side.opposite(), 0),
            visited: self.bitmap(side, 0),
            found: self.bitmap(side, 1),
            parents: self.parents_array(side),
        };
        // SAFETY: `self` owns every array, each covers its side, and the block was checked.
        unsafe {
            upload(&self.stream, pull.frontier, frontier)?;
            upload(&self.stream, pull.visited, visited)?;
            launch(&self.stream, lists.vertex_count().into(), pull)?;
        }
        self.read(pull.found)
    }

    fn parents(&mut self, side: Side) -> Result<&[u32]> {
        let from = self.parents_array(side);
        let parents = &mut self.downloaded_parents[..from.len as usize];
        if from.is_present() {
            // SAFETY: `self` owns the buffer.
            unsafe { self.downloader.fetch(&self.stream, parents, from)? };
        }
        Ok(parents)
    }
}
