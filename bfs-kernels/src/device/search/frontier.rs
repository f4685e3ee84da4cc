//! Builds the next frontier: a queue of its vertices, and the virtual queue of its hubs.
//!
//! Atomics on one counter take turns, so they are shared as widely as possible: a warp waits until
//! it has a full batch, and the partial batches that end a step are queued by the whole block,
//! unless they are few.

use super::block::{self, Sum, Totals};
use crate::abi::search::{shared, Level, SearchParams, Step};
use crate::device::arch;
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::Work;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{hubs, warp};
use crate::{HubCount, NONE, WARP_SIZE};

const BATCH_LEN: u32 = 4 * WARP_SIZE;
const STAGE_LEN: u32 = 2 * BATCH_LEN;
/// With longer lists the warps end a step at different times, and seldom meet at the counter.
const SHORT_LIST: u64 = 8;
const LAST_LANE: u32 = WARP_SIZE - 1;

impl SearchParams {
    /// The arcs of a level that is in the queues of one side.
    #[inline(always)]
    pub(super) fn work(&self, side: u32, level: Level) -> Work {
        Work {
            vertices: self.workspace.queue(side).slice(0, level.len as u64),
            hub_degree: self.rules.hub_degree,
            hubs: self.workspace.hub_queue(side),
            hub_count: level.hubs,
        }
    }

    #[inline(always)]
    pub(super) unsafe fn frontier_work(&self) -> Work {
        let progress = block::progress();
        self.work(progress.storage.queue_side, progress.frontier)
    }
}

/// The last `len` vertices in a warp's staging area, for [`enqueue`].
pub(super) struct Unqueued {
    len: u32,
}

/// A warp's pushes to the next frontier, which wait in its small scratch area for a full batch.
/// Methods are collective for the warp.
pub(super) struct Frontier<'a, G> {
    search: &'a SearchParams,
    graph: &'a G,
    len: u32,
}

#[inline(always)]
unsafe fn staged() -> Shared<u32> {
    block::small_scratch().slice(0, STAGE_LEN)
}

/// Gives lane 0 the first of `count` slots. The warp need not wait for it until it is used.
#[inline(always)]
unsafe fn reserve_slots(search: &SearchParams, count: u32) -> u32 {
    if warp::lane() == 0 && count != 0 {
        Totals::of(search, block::progress().phase).reserve_found(count)
    } else {
        0
    }
}

impl<'a, G: Topology> Frontier<'a, G> {
    #[inline(always)]
    pub fn new(search: &'a SearchParams, graph: &'a G) -> Self {
        Self {
            search,
            graph,
            len: 0,
        }
    }

    /// Pushes the vertices other than `NONE`.
    #[inline(always)]
    pub unsafe fn push(&mut self, vertices: [u32; 4]) {
        let (staged, lower) = (staged(), warp::lower_lanes());
        unroll4!(i => {
            let pushing = arch::ballot(vertices[i] != NONE);
            if vertices[i] != NONE {
                staged.store(self.len + (pushing & lower).count_ones(), vertices[i]);
            }
            self.len += pushing.count_ones();
        });
        self.flush();
    }

    /// Pushes a vertex for each set bit of `members`, which `vertex_at` names.
    #[inline(always)]
    pub unsafe fn push_bits(&mut self, mut members: u32, vertex_at: impl Fn(u32) -> u32) {
        while warp::any(members != 0) {
            let through = self.len + warp::inclusive_sum(members.count_ones());
            let (staged, mut slot) = (staged(), through - members.count_ones());
            while members != 0 && slot < STAGE_LEN {
                staged.store(slot, vertex_at(members.trailing_zeros()));
                members &= members - 1;
                slot += 1;
            }
            self.len = arch::shuffle(through, LAST_LANE).min(STAGE_LEN);
            self.flush();
        }
    }

    /// Queues all full batches.
    #[cfg_attr(target_os = "cuda", inline(always))]
    unsafe fn flush(&mut self) {
        while self.len >= BATCH_LEN {
            self.len -= BATCH_LEN;
            let first_slot = reserve_slots(self.search, BATCH_LEN);
            let batch = Handful::take(self.search, self.graph, self.len, BATCH_LEN);
            let first_hub = batch.reserve_hubs(self.search);
            batch.write(self.search, arch::shuffle(first_slot, 0), first_hub);
        }
    }

    #[inline(always)]
    pub fn finish(self) -> Unqueued {
        Unqueued { len: self.len }
    }
}

/// Up to four vertices a lane on their way to the queues. Methods are collective for the warp.
struct Handful {
    /// In rows across the warp, and then `NONE`.
    vertices: [u32; 4],
    /// Empty but for hubs.
    hub_spans: [Span; 4],
    /// The hubs of the lower lanes.
    hubs_before: u64,
    /// The whole warp's.
    hubs: u64,
}

impl Handful {
    const EMPTY: Self = Self {
        vertices: [NONE; 4],
        hub_spans: [Span::EMPTY; 4],
        hubs_before: 0,
        hubs: 0,
    };

    /// Reads `len` staged vertices from `first` on, counts their arcs, and notes any targets.
    #[inline(always)]
    unsafe fn take(search: &SearchParams, graph: &impl Topology, first: u32, len: u32) -> Self {
        let (mut vertices, mut spans) = ([NONE; 4], [Span::EMPTY; 4]);
        let (staged, lane) = (staged(), warp::lane());
        arch::sync_warp();
        unroll4!(i => if i as u32 * WARP_SIZE + lane < len {
            vertices[i] = staged.load(first + i as u32 * WARP_SIZE + lane)
        });
        arch::sync_warp();
        if search.start.target_count != 0 {
            note_goals(search, vertices);
        }
        if search.rules.even_degree != 0 {
            unroll4!(i => if vertices[i] != NONE {
                graph.prefetch_span(vertices[i])
            });
            Sum::Arcs.add(len * search.rules.even_degree);
            return Self {
                vertices,
                ..Self::EMPTY
            };
        }
        unroll4!(i => spans[i] = graph.span_if(vertices[i] != NONE, vertices[i]));
        let mut arcs = 0;
        unroll4!(i => if spans[i].len <= search.rules.hub_degree {
            arcs += spans[i].len;
            spans[i].len = 0;
        });
        Sum::Arcs.add(warp::sum(arcs));
        let (hubs_before, hubs) = hubs::count_in_warp(spans);
        Self {
            vertices,
            hub_spans: spans,
            hubs_before,
            hubs,
        }
    }

    /// Gives every lane the place of its hubs in the virtual queue.
    #[inline(always)]
    unsafe fn reserve_hubs(&self, search: &SearchParams) -> u64 {
        if self.hubs == 0 {
            return 0;
        }
        let (totals, mut first) = (Totals::of(search, block::progress().phase), 0);
        if warp::lane() == 0 {
            first = totals.hubs().fetch_add(0u32, self.hubs);
        }
        warp::shuffle_wide(first, 0)
    }

    /// Fills the slots that were reserved for it.
    #[inline(always)]
    unsafe fn write(&self, search: &SearchParams, first_slot: u32, first_hub: u64) {
        let (progress, workspace) = (block::progress(), &search.workspace);
        let (side, own_slot) = (progress.storage.queue_side ^ 1, first_slot + warp::lane());
        let slot = |i: usize| own_slot + i as u32 * WARP_SIZE;
        unroll4!(i => if self.vertices[i] != NONE {
            workspace.queue(side).store(slot(i), self.vertices[i])
        });
        // The vertices of the other steps were labelled and counted before they came here.
        if progress.step == Step::Seed || progress.step == Step::Push {
            let depth = progress.depth + (progress.step == Step::Push) as u32;
            unroll4!(i => if self.vertices[i] != NONE {
                search.labels.depths.store(self.vertices[i], depth)
            });
            let room = (workspace.log.len as u32).saturating_sub(progress.reached);
            if first_slot < room {
                unroll4!(i => if self.vertices[i] != NONE && slot(i) < room {
                    workspace.log.store(progress.reached + slot(i), self.vertices[i])
                });
            }
        }
        if self.hubs != 0 {
            let next = HubCount(first_hub + self.hubs_before);
            workspace
                .hub_queue(side)
                .write(next, self.vertices, self.hub_spans);
        }
    }
}

#[inline(always)]
unsafe fn note_goals(search: &SearchParams, vertices: [u32; 4]) {
    let goals = Bitmap(search.workspace.goals()).bits_of(vertices);
    let mut lowest = NONE;
    unroll4!(i => if goals[i] != 0 {
        lowest = lowest.min(vertices[i])
    });
    if lowest != NONE {
        Totals::of(search, block::progress().phase).note_goal(lowest);
    }
}

/// Adds the vertices that end a step to the next frontier. Collective for the block.
#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn enqueue(search: &SearchParams, graph: &impl Topology, rest: Unqueued) {
    let Level { len, arcs, .. } = block::progress().frontier;
    let are_few = arcs < search.rules.shared_slot_arcs as u64 || arcs > SHORT_LIST * len as u64;
    if are_few && rest.len == 0 {
        return;
    }
    let own_slot = reserve_slots(search, if are_few { rest.len } else { 0 });
    let batch = if rest.len == 0 {
        Handful::EMPTY
    } else {
        Handful::take(search, graph, 0, rest.len)
    };
    let (first_slot, first_hub) = if are_few {
        (arch::shuffle(own_slot, 0), batch.reserve_hubs(search))
    } else {
        reserve_for_block(search, rest.len, batch.hubs)
    };
    if rest.len != 0 {
        batch.write(search, first_slot, first_hub);
    }
}

/// Gives each warp the places of its vertices and of its hubs. Collective for the block.
#[inline(always)]
unsafe fn reserve_for_block(search: &SearchParams, own_slots: u32, own_hubs: u64) -> (u32, u64) {
    let (slots, hubs) = (
        Shared::of(shared::WARP_SLOTS),
        Shared::of(shared::WARP_HUBS),
    );
    let own = warp::index_in_block();
    if warp::lane() == 0 {
        slots.store(own, own_slots);
        hubs.store(own, own_hubs);
    }
    arch::sync_block();
    if own == 0 {
        reserve_for_warps(Totals::of(search, block::progress().phase), slots, hubs);
    }
    arch::sync_block();
    // Read anew: knowing it to be 0 in one arm above, the compiler gives each arm its own barrier.
    let own = warp::index_in_block();
    (slots.load(own), hubs.load(own))
}

/// Replaces each warp's counts by where its share of the queues starts. For one whole warp.
#[inline(always)]
unsafe fn reserve_for_warps(totals: Totals, slots: Shared<u32>, hubs: Shared<u64>) {
    let lane = warp::lane();
    let (own_slots, own_hubs) = if lane < warp::count_in_block() {
        (slots.load(lane), hubs.load(lane))
    } else {
        (0, 0)
    };
    if !warp::any(own_slots != 0) {
        return;
    }
    let (slots_through, mut first_slot) = (warp::inclusive_sum(own_slots), 0);
    if lane == LAST_LANE {
        first_slot = totals.reserve_found(slots_through);
    }
    if warp::any(own_hubs != 0) {
        let (through, mut first) = (warp::inclusive_sum_wide(own_hubs), 0);
        if lane == LAST_LANE {
            first = totals.hubs().fetch_add(0u32, through);
        }
        hubs.store(
            lane,
            warp::shuffle_wide(first, LAST_LANE) + through - own_hubs,
        );
    }
    slots.store(
        lane,
        arch::shuffle(first_slot, LAST_LANE) + slots_through - own_slots,
    );
}
