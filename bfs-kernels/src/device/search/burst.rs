//! Runs many narrow levels for the price of two grid barriers.
//!
//! Each block takes a slice of the frontier and searches on from it alone, with its queue in
//! shared memory. It claims a vertex by lowering its depth, so a block that runs ahead may label
//! a vertex too deep, and a slower one then corrects it and queues it again. A block stops early
//! when it runs out of room or meets a hub or a target. Up to the level that all blocks completed
//! every shortest path has been followed, so those depths are exact. `Commit` keeps them, and
//! takes back the deeper ones.

use super::block::{self, Sum, Totals};
use crate::abi::search::params::{Search, BURST_ARCS_PER_THREAD, MAX_BURST_LEVELS};
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of, Bitmap};
use crate::device::primitives::csr::Span;
use crate::device::primitives::divide::divide_up;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{grid, warp};
use crate::NONE;

/// A vertex with more arcs ends the burst: one thread would take too long to list them.
const MAX_DEGREE: u32 = 127;
const ENTRIES_PER_THREAD: u32 = 4;

/// A vertex that this block labelled: its number, its parent's entry, and its level in the burst.
#[derive(Clone, Copy)]
struct Entry(u64);

impl Entry {
    #[inline(always)]
    fn new(vertex: u32, parent: u32, level: u32) -> Self {
        Self(((level << 16 | parent) as u64) << 32 | vertex as u64)
    }

    #[inline(always)]
    fn vertex(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn parent(self) -> u32 {
        (self.0 >> 32) as u32 & 0xffff
    }

    #[inline(always)]
    fn level(self) -> u32 {
        (self.0 >> 48) as u32
    }
}

/// One level's entries and arcs, which one atomic counts together, and a flag to stop there.
#[derive(Clone, Copy)]
struct Load(u32);

impl Load {
    const ENTRY: u32 = 1 << 18;
    const STOP: u32 = 1 << 31;

    #[inline(always)]
    fn entries(self) -> u32 {
        (self.0 & !Self::STOP) / Self::ENTRY
    }

    #[inline(always)]
    fn arcs(self) -> u32 {
        self.0 % Self::ENTRY
    }

    #[inline(always)]
    fn stops(self) -> bool {
        self.0 & Self::STOP != 0
    }
}

/// A task is an arc to follow, with the entry that it starts from in the top bits.
const TASK_ARC_BITS: u32 = 48;

/// The block's queues. They stay in shared memory from `Burst` to `Commit`.
struct Local {
    /// All levels, one after another.
    entries: Shared<u64>,
    entry_capacity: u32,
    /// Two halves, for even and odd levels.
    tasks: Shared<u64>,
    task_capacity: u32,
    loads: Shared<u32>,
}

impl Local {
    #[inline(always)]
    unsafe fn new() -> Self {
        let entry_capacity = arch::block_size() * ENTRIES_PER_THREAD;
        let task_capacity = arch::block_size() * BURST_ARCS_PER_THREAD;
        Self {
            entries: block::scratch(0, entry_capacity),
            entry_capacity,
            tasks: block::scratch(entry_capacity * 8, 2 * task_capacity),
            task_capacity,
            loads: block::level_table(0),
        }
    }

    /// Queues an entry and its arcs, in a level whose entries begin at `first_entry`.
    #[inline(always)]
    unsafe fn enter(&self, first_entry: u32, entry: Entry, span: Span, is_goal: bool) {
        let level = entry.level();
        let stops = is_goal || span.len > MAX_DEGREE;
        let arcs = if stops { 0 } else { span.len };
        let before = Load(self.loads.fetch_add(level, Load::ENTRY + arcs));
        let index = first_entry + before.entries();
        self.entries.store(index, entry.0);
        if stops {
            self.loads.fetch_or(level, Load::STOP);
        } else if before.arcs() + arcs <= self.task_capacity {
            let slot = level % 2 * self.task_capacity + before.arcs();
            let task = (index as u64) << TASK_ARC_BITS | span.start;
            let mut done = 0;
            while done < arcs {
                unroll4!(i => if done + (i as u32) < arcs {
                    self.tasks.store(slot + done + i as u32, task + (done + i as u32) as u64)
                });
                done += 4;
            }
        }
    }
}

#[inline(always)]
pub(super) unsafe fn burst(search: &Search, graph: &impl Topology) {
    let (progress, local) = (block::progress(), Local::new());
    let (workspace, thread) = (&search.workspace, arch::thread_index());
    let share = divide_up(progress.frontier_len, arch::block_count());
    let slot = arch::block_index() * share + thread;
    let has_seed = thread < share && slot < progress.frontier_len;
    let seed = workspace
        .queue(progress.queue_side)
        .load_if(has_seed, slot, NONE);
    for level in grid::block_indexes(MAX_BURST_LEVELS + 1) {
        local.loads.store(level, 0);
        block::level_table(1).store(level, 0);
        if arch::block_index() == 0 && level < progress.burst_levels {
            workspace
                .level_sizes
                .store(progress.level_count() + level, 0);
        }
    }
    let span = graph.span_if(has_seed, seed);
    arch::sync_block();
    if has_seed {
        local.enter(0, Entry::new(seed, 0, 0), span, false);
    }

    let (mut level, mut entry_count) = (0, 0);
    let completed = loop {
        arch::sync_block();
        let load = Load(local.loads.load(level));
        entry_count += load.entries();
        let has_room = load.arcs() <= local.task_capacity.min(local.entry_capacity - entry_count);
        if level == progress.burst_levels || load.stops() || !has_room {
            break level;
        }
        if load.arcs() == 0 {
            break progress.burst_levels;
        }
        let depth = progress.depth + level + 1;
        for index in grid::block_indexes(load.arcs()) {
            let task = local.tasks.load(level % 2 * local.task_capacity + index);
            let parent = (task >> TASK_ARC_BITS) as u32;
            let from = Entry(local.entries.load(parent)).vertex();
            let to = graph.target_if(true, from, task & ((1 << TASK_ARC_BITS) - 1));
            if to != NONE {
                // The loads do not wait for the claim, so a level is just two round trips.
                let before = search.labels.depths.fetch_min(to, depth);
                let span = graph.span_if(true, to);
                let goals =
                    workspace
                        .goals()
                        .load_if(search.start.target_count != 0, word_of(to), 0);
                if before > depth {
                    let entry = Entry::new(to, parent, level + 1);
                    local.enter(entry_count, entry, span, goals & bit_of(to) != 0);
                }
            }
        }
        level += 1;
    };
    if thread == 0 {
        entries_kept().store(0, entry_count);
        if completed < progress.burst_levels {
            Totals::of(search, progress.phase).note_shortfall(progress.burst_levels - completed);
        }
    }
}

/// Where `Burst` leaves its number of entries: after the queues.
#[inline(always)]
unsafe fn entries_kept() -> Shared<u32> {
    block::scratch(
        arch::block_size() * (ENTRIES_PER_THREAD + 2 * BURST_ARCS_PER_THREAD) * 8,
        1,
    )
}

/// Returns the vertices of the last level kept, which are still to be queued.
#[inline(always)]
pub(super) unsafe fn commit(search: &Search) -> [u32; 4] {
    let (progress, local) = (block::progress(), Local::new());
    let (
        Search {
            labels, workspace, ..
        },
        thread,
    ) = (search, arch::thread_index());
    let totals = Totals::of(search, progress.phase);
    let (entry_count, level_sizes) = (entries_kept().load(0), block::level_table(1));

    let (mut entries, mut depths) = ([Entry(0); 4], [NONE; 4]);
    unroll4!(i => {
        let index = i as u32 * arch::block_size() + thread;
        if index < entry_count {
            entries[i] = Entry(local.entries.load(index));
        }
        depths[i] = labels.depths.load_relaxed_if(index < entry_count, entries[i].vertex(), NONE);
    });
    // A vertex is labelled with each depth at most once, so at most one entry matches its depth.
    let (mut kept, mut last) = ([NONE; 4], [NONE; 4]);
    unroll4!(i => {
        let (vertex, level) = (entries[i].vertex(), entries[i].level());
        if depths[i] == progress.depth + level {
            if level > progress.burst_levels {
                labels.depths.store_relaxed(vertex, NONE);
            } else if level > 0 {
                kept[i] = vertex;
                level_sizes.fetch_add(level - 1, 1);
                Bitmap(workspace.visited(progress.visited_side)).insert(vertex);
                if labels.parents.is_present() {
                    labels.parents.store(vertex, Entry(local.entries.load(entries[i].parent())).vertex());
                }
            }
            if level == progress.burst_levels {
                last[i] = vertex;
            }
        }
    });

    let (kept_before, kept_count) = count_present(kept);
    let in_block = Sum::Slots.add(kept_count) + kept_before;
    arch::sync_block();
    for level in grid::block_indexes(progress.burst_levels) {
        let size = level_sizes.load(level);
        if size != 0 {
            workspace
                .level_sizes
                .fetch_add(progress.level_count() + level, size);
        }
    }
    if thread == 0 && Sum::Slots.get() != 0 {
        Sum::FirstSlot.set(totals.reserve_committed(Sum::Slots.get()));
    }
    if (progress.reached as u64) < workspace.log.len {
        arch::sync_block();
        let mut slot = progress.reached as u64 + (Sum::FirstSlot.get() + in_block) as u64;
        unroll4!(i => if kept[i] != NONE && slot < workspace.log.len {
            workspace.log.store(slot, kept[i]);
            slot += 1;
        });
    }
    last
}

/// How many vertices the lower lanes hold, and the whole warp. Collective for the warp.
#[inline(always)]
unsafe fn count_present(vertices: [u32; 4]) -> (u32, u32) {
    let (mut before, mut total) = (0, 0);
    unroll4!(i => {
        let present = arch::ballot(vertices[i] != NONE);
        before += warp::rank_among(present);
        total += present.count_ones();
    });
    (before, total)
}
