//! A block's view of the search: its shared memory, and the totals that it adds to.
//!
//! Only the grid barrier changes the progress, so any thread may read it during a step.

use crate::abi::search::shared::{self, LARGE_SCRATCH_BYTES, SMALL_SCRATCH_BYTES};
use crate::abi::search::{Progress, SearchParams, Tally, LAYERS};
use crate::device::arch::{self, Word};
use crate::device::primitives::csr::Span;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::{barrier, warp};
use crate::{Array, HubCount, Quad, WARP_SIZE};
use core::mem::{size_of, transmute};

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
    Shared::of(shared::SUMS.cast())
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

    /// Adds lane 0's `value`, and gives that lane the sum from before.
    #[inline(always)]
    pub unsafe fn add(self, value: u32) -> u32 {
        if warp::lane() == 0 && value != 0 {
            sums().fetch_add(self as u32, value)
        } else {
            0
        }
    }
}

/// The block's copy of the progress, word by word.
#[inline(always)]
pub(super) unsafe fn progress_words() -> Shared<u32> {
    Shared::of(shared::PROGRESS.cast())
}

/// Only the parts that the caller goes on to use are really loaded.
#[inline(always)]
pub(super) unsafe fn progress() -> Progress {
    let (quads, mut halves) = (Shared::of(shared::PROGRESS.cast()), [[Quad([0; 4]); 4]; 2]);
    unroll4!(i => halves[0][i] = quads.load(i as u32));
    unroll4!(i => halves[1][i] = quads.load(4 + i as u32));
    transmute::<[[Quad; 4]; 2], Progress>(halves)
}

/// Publishes the progress and clears the sums. For one thread, before a `sync_block`.
#[inline(always)]
pub(super) unsafe fn begin_step(progress: Progress) {
    let quads = Shared::of(shared::PROGRESS.cast());
    let halves = transmute::<Progress, [[Quad; 4]; 2]>(progress);
    unroll4!(i => quads.store(i as u32, halves[0][i]));
    unroll4!(i => quads.store(4 + i as u32, halves[1][i]));
    Shared::of(shared::SUMS).store(0, Quad([0; 4]));
}

/// The small scratch areas of all warps together.
#[inline(always)]
pub(super) unsafe fn block_scratch<T: Word>() -> Shared<T> {
    Shared::of(shared::small_scratch(warp::count_in_block()).cast())
}

/// This warp's small scratch area.
#[inline(always)]
pub(super) unsafe fn small_scratch<T: Word>() -> Shared<T> {
    let len = SMALL_SCRATCH_BYTES / size_of::<T>() as u32;
    block_scratch().slice(warp::index_in_block() * len, len)
}

/// This warp's large scratch area.
#[inline(always)]
pub(super) unsafe fn large_scratch<T: Word>() -> Shared<T> {
    large_scratch_of(warp::index_in_block())
}

/// That of any warp in the block.
#[inline(always)]
pub(super) unsafe fn large_scratch_of<T: Word>(warp: u32) -> Shared<T> {
    let len = LARGE_SCRATCH_BYTES / size_of::<T>() as u32;
    large_block_scratch().slice(warp * len, len)
}

/// The large scratch areas of all warps together.
#[inline(always)]
pub(super) unsafe fn large_block_scratch<T: Word>() -> Shared<T> {
    Shared::of(shared::large_scratch(warp::count_in_block()).cast())
}

/// The [`Tally`] of one phase, in device memory.
#[derive(Clone, Copy)]
pub(super) struct Totals(Array<Tally>);

impl Totals {
    #[inline(always)]
    pub fn of(search: &SearchParams, phase: u32) -> Self {
        let line = 1 + (phase % TALLIES) as u64;
        let words = search
            .workspace
            .control
            .slice(line * LINE_WORDS, LINE_WORDS);
        Self(words.cast().slice(0, 1))
    }

    #[inline(always)]
    pub unsafe fn reserve_found(&self, count: u32) -> u32 {
        field!(self.0, found).fetch_add(0u32, count)
    }

    #[inline(always)]
    pub unsafe fn reserve_committed(&self, count: u32) -> u32 {
        field!(self.0, committed).fetch_add(0u32, count)
    }

    #[inline(always)]
    pub unsafe fn reserve_left(&self, count: u32) -> u32 {
        field!(self.0, left).fetch_add(0u32, count)
    }

    #[inline(always)]
    pub unsafe fn note_goal(&self, vertex: u32) {
        field!(self.0, goal).fetch_max(0u32, !vertex);
    }

    #[inline(always)]
    pub unsafe fn note_shortfall(&self, levels: u32) {
        field!(self.0, shortfall).fetch_max(0u32, levels);
    }

    #[inline(always)]
    pub unsafe fn note_crowding(&self) {
        field!(self.0, crowded).store_relaxed(0u32, 1);
    }

    #[inline(always)]
    pub unsafe fn hubs(&self) -> Array<u64> {
        field!(self.0, hubs).cast()
    }

    #[inline(always)]
    unsafe fn add_sums(&self) {
        let (found, arcs) = (Sum::Found.get(), Sum::Arcs.get());
        if found != 0 {
            self.reserve_found(found);
        }
        if arcs != 0 {
            field!(self.0, arcs).fetch_add(0u32, arcs as u64);
        }
    }

    #[inline(always)]
    unsafe fn read(&self) -> Tally {
        let quads = self.0.cast::<Quad>();
        transmute::<[Quad; 3], Tally>([quads.load(0u32), quads.load(1u32), quads.load(2u32)])
    }
}

/// Adds each vertex whose span is not empty to the idle side of the virtual queue, for the level's
/// next step. Collective for the warp.
#[inline(always)]
pub(super) unsafe fn leave_hubs(search: &SearchParams, vertices: [u32; 4], spans: [Span; 4]) {
    let progress = progress();
    let queue = search.workspace.hub_queue(progress.storage.queue_side ^ 1);
    queue.push(Totals::of(search, progress.phase).hubs(), vertices, spans);
}

/// The same for one thread and one vertex, which takes fewer registers.
#[inline(always)]
pub(super) unsafe fn leave_hub(search: &SearchParams, vertex: u32, span: Span) {
    let progress = progress();
    let counter = Totals::of(search, progress.phase).hubs();
    let next = HubCount(counter.fetch_add(0u32, HubCount::one(span.len).0));
    let queue = search.workspace.hub_queue(progress.storage.queue_side ^ 1);
    queue.write(
        next,
        [vertex; 4],
        [span, Span::EMPTY, Span::EMPTY, Span::EMPTY],
    );
}

/// The depth of each layer's vertices.
#[inline(always)]
pub(super) fn layer_depths(search: &SearchParams) -> Array<u32> {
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
#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn end_step(search: &SearchParams) {
    if arch::block_index() == 0 && arch::thread_index() < WARP_SIZE {
        let spent = Totals::of(search, progress().phase.wrapping_add(2));
        let words = spent.0.cast::<u32>();
        if (warp::lane() as u64) < words.len {
            words.store(warp::lane(), 0);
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
                .store(progress.level_count() - 1, progress.frontier.len);
        }
        begin_step(progress);
    }
    arch::sync_block();
}
