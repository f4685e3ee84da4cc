//! A block's view of the search: its shared memory, and the totals that it adds to.
//!
//! Only the grid barrier changes the progress, so any thread may read it during a step.

use crate::abi::search::params::{
    Search, LAYERS, MAX_BURST_LEVELS, SHARED_BYTES_PER_WARP, SHARED_HEADER_BYTES,
};
use crate::abi::search::plan::{Progress, Tally};
use crate::device::arch::{self, Word};
use crate::device::primitives::memory::Shared;
use crate::device::primitives::{barrier, warp};
use crate::{Array, Quad, WARP_SIZE};
use core::mem::{size_of, transmute};

pub(super) const PROGRESS_WORDS: u32 = size_of::<Progress>() as u32 / 4;
const SUMS_AT: u32 = 128;
const LEVEL_TABLES_AT: u32 = 256;
const LEVEL_TABLE_LEN: u32 = MAX_BURST_LEVELS + 1;
const WARP_TABLES_AT: u32 = LEVEL_TABLES_AT + 2 * LEVEL_TABLE_LEN * 4;
const _: () = assert!(WARP_TABLES_AT + 12 * WARP_SIZE <= SHARED_HEADER_BYTES);

/// Each part of `control` has a 128-byte line to itself: the barrier, four tallies, the depths of
/// the layers.
const LINE_WORDS: u64 = 32;
/// A tally is filled in one phase, read at its end, and cleared two phases later.
const TALLIES: u32 = 4;

/// The block's running sums, which the barrier clears.
#[derive(Clone, Copy)]
pub(super) enum Sum {
    /// Vertices found. The barrier adds it to the tally.
    Found,
    /// Their arcs, likewise.
    Arcs,
    /// Slots that the block is about to reserve in a global array.
    Slots,
    /// Where they start.
    FirstSlot,
}

#[inline(always)]
unsafe fn sums() -> Shared<u32> {
    Shared::at(SUMS_AT, 4)
}

impl Sum {
    #[inline(always)]
    pub unsafe fn get(self) -> u32 {
        sums().load(self as u32)
    }

    #[inline(always)]
    pub unsafe fn set(self, value: u32) {
        sums().store(self as u32, value)
    }

    /// Adds lane 0's `value`, and returns the sum from before. Collective for the warp.
    #[inline(always)]
    pub unsafe fn add(self, value: u32) -> u32 {
        let adds = warp::lane() == 0 && value != 0;
        arch::shuffle(
            if adds {
                sums().fetch_add(self as u32, value)
            } else {
                0
            },
            0,
        )
    }
}

/// The block's copy of the progress, word by word.
#[inline(always)]
pub(super) unsafe fn progress_words() -> Shared<u32> {
    Shared::at(0, PROGRESS_WORDS)
}

#[inline(always)]
pub(super) unsafe fn progress() -> Progress {
    let quads = Shared::<Quad>::at(0, 7);
    let at = |index| quads.load(index);
    transmute::<[Quad; 7], Progress>([at(0), at(1), at(2), at(3), at(4), at(5), at(6)])
}

/// Publishes the progress and clears the sums. For one thread, before a `sync_block`.
#[inline(always)]
pub(super) unsafe fn begin_step(progress: Progress) {
    let (quads, value) = (
        Shared::<Quad>::at(0, 7),
        transmute::<Progress, [Quad; 7]>(progress),
    );
    unroll4!(i => quads.store(i as u32, value[i]));
    quads.store(4, value[4]);
    quads.store(5, value[5]);
    quads.store(6, value[6]);
    Shared::<Quad>::at(SUMS_AT, 1).store(0, Quad([0; 4]));
}

/// One of two tables with a word for each level of a burst.
#[inline(always)]
pub(super) unsafe fn level_table(index: u32) -> Shared<u32> {
    Shared::at(
        LEVEL_TABLES_AT + index * LEVEL_TABLE_LEN * 4,
        LEVEL_TABLE_LEN,
    )
}

/// Two tables with an entry for each warp of the block.
#[inline(always)]
pub(super) unsafe fn warp_tables() -> (Shared<u32>, Shared<u64>) {
    (
        Shared::at(WARP_TABLES_AT, WARP_SIZE),
        Shared::at(WARP_TABLES_AT + 4 * WARP_SIZE, WARP_SIZE),
    )
}

/// Part of the scratch memory, which every step lays out as it likes.
#[inline(always)]
pub(super) unsafe fn scratch<T: Word>(offset: u32, len: u32) -> Shared<T> {
    Shared::at(SHARED_HEADER_BYTES + offset, len)
}

/// Part of this warp's share of the scratch memory.
#[inline(always)]
pub(super) unsafe fn warp_scratch<T: Word>(offset: u32, len: u32) -> Shared<T> {
    scratch(warp::index_in_block() * SHARED_BYTES_PER_WARP + offset, len)
}

/// The fields of a [`Tally`] in device memory, each an array of one.
#[derive(Clone, Copy)]
pub(super) struct Totals(Array<u32>);

impl Totals {
    #[inline(always)]
    pub fn of(search: &Search, phase: u32) -> Self {
        let line = 1 + (phase % TALLIES) as u64;
        Self(
            search
                .workspace
                .control
                .slice(line * LINE_WORDS, size_of::<Tally>() as u64 / 4),
        )
    }

    #[inline(always)]
    pub unsafe fn reserve_found(&self, count: u32) -> u32 {
        self.0.fetch_add(0u32, count)
    }

    #[inline(always)]
    pub unsafe fn reserve_committed(&self, count: u32) -> u32 {
        self.0.fetch_add(1u32, count)
    }

    #[inline(always)]
    pub unsafe fn note_goal(&self, vertex: u32) {
        self.0.fetch_max(2u32, !vertex);
    }

    #[inline(always)]
    pub unsafe fn note_shortfall(&self, levels: u32) {
        self.0.fetch_max(3u32, levels);
    }

    #[inline(always)]
    pub fn hubs(&self) -> Array<u64> {
        self.0.cast::<u64>().slice(3, 1)
    }

    #[inline(always)]
    pub fn long_lists(&self) -> Array<u64> {
        self.0.cast::<u64>().slice(4, 1)
    }

    #[inline(always)]
    unsafe fn add_sums(&self) {
        let (found, arcs) = (Sum::Found.get(), Sum::Arcs.get());
        if found != 0 {
            self.reserve_found(found);
        }
        if arcs != 0 {
            self.0.cast::<u64>().fetch_add(2u32, arcs as u64);
        }
    }

    #[inline(always)]
    unsafe fn read(&self) -> Tally {
        let quads = self.0.cast::<Quad>();
        transmute::<[Quad; 3], Tally>([quads.load(0u32), quads.load(1u32), quads.load(2u32)])
    }
}

/// The depth of each layer's vertices.
#[inline(always)]
pub(super) fn layer_depths(search: &Search) -> Array<u32> {
    search
        .workspace
        .control
        .slice((1 + TALLIES as u64) * LINE_WORDS, LAYERS as u64)
}

#[inline(always)]
pub(super) fn is_first_thread() -> bool {
    arch::block_index() == 0 && arch::thread_index() == 0
}

/// Waits for all blocks to end the step, and plans the next. Collective for the grid.
#[inline(always)]
pub(super) unsafe fn end_step(search: &Search) {
    if arch::block_index() == 0 && arch::thread_index() < WARP_SIZE {
        let spent = Totals::of(search, progress().phase.wrapping_add(2)).0;
        if (warp::lane() as u64) < spent.len {
            spent.store(warp::lane(), 0);
        }
    }
    arch::sync_block();
    if arch::thread_index() == 0 {
        let mut progress = progress();
        let totals = Totals::of(search, progress.phase);
        totals.add_sums();
        let arrivals = search.workspace.control.slice(0, 1);
        barrier::arrive_and_wait(arrivals, progress.phase.wrapping_add(1));
        if progress.advance(&search.rules, &totals.read()) && arch::block_index() == 0 {
            search
                .workspace
                .level_sizes
                .store(progress.level_count() - 1, progress.frontier_len);
        }
        begin_step(progress);
    }
    arch::sync_block();
}
