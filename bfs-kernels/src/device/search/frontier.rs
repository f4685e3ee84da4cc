//! Builds the next frontier: a queue of its vertices, and the virtual queue of its hubs.
//!
//! Atomics on one counter take turns, so they are shared as widely as possible: a warp waits until
//! it has a full batch, and the partial batches that end a step are queued by the whole block.

use super::block::{self, Sum, Totals};
use crate::abi::search::params::Search;
use crate::abi::search::plan::{Progress, Step};
use crate::device::arch;
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::csr::Span;
use crate::device::primitives::hubs;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{HubCount, NONE, WARP_SIZE};

const BATCH_LEN: u32 = 4 * WARP_SIZE;
const LAST_LANE: u32 = WARP_SIZE - 1;

/// Four vertices a lane, or `NONE`, on their way to the queues. Methods are collective for the
/// warp.
struct Batch {
    vertices: [u32; 4],
    /// Empty but for hubs.
    hub_spans: [Span; 4],
    /// The hubs of the lower lanes.
    hubs_before: u64,
    /// The whole warp's vertices and hubs.
    len: u32,
    hubs: u64,
}

impl Batch {
    /// Looks up the degrees, and notes any targets.
    #[inline(always)]
    unsafe fn new(
        search: &Search,
        progress: &Progress,
        graph: &impl Topology,
        vertices: [u32; 4],
    ) -> Self {
        let mut spans = [Span::EMPTY; 4];
        let mut len = 0;
        unroll4!(i => len += arch::ballot(vertices[i] != NONE).count_ones());
        if len == 0 {
            return Self {
                vertices,
                hub_spans: spans,
                hubs_before: 0,
                len,
                hubs: 0,
            };
        }
        unroll4!(i => spans[i] = graph.span_if(vertices[i] != NONE, vertices[i]));
        if search.start.target_count != 0 {
            let is_goal = Bitmap(search.workspace.goals()).contains(vertices);
            let mut lowest = NONE;
            unroll4!(i => if is_goal[i] {
                lowest = lowest.min(vertices[i])
            });
            if lowest != NONE {
                Totals::of(search, progress.phase).note_goal(lowest);
            }
        }
        let mut arcs = 0;
        unroll4!(i => if spans[i].len <= search.hub_degree {
            arcs += spans[i].len;
            spans[i].len = 0;
        });
        Sum::Arcs.add(warp::sum(arcs));
        let (hubs_before, hubs) = hubs::count_in_warp(spans);
        Self {
            vertices,
            hub_spans: spans,
            hubs_before,
            len,
            hubs,
        }
    }

    /// Fills the slots that were reserved for it.
    #[inline(always)]
    unsafe fn write(
        &self,
        search: &Search,
        progress: &Progress,
        mut first_slot: u32,
        first_hub: u64,
    ) {
        let (workspace, side) = (&search.workspace, progress.queue_side ^ 1);
        // `Commit` logs all its levels itself, and what `Gather` queues has been counted before.
        let logs = progress.step != Step::Commit && progress.step != Step::Gather;
        unroll4!(i => {
            let present = arch::ballot(self.vertices[i] != NONE);
            let slot = first_slot + warp::rank_among(present);
            let in_log = progress.reached as u64 + slot as u64;
            if self.vertices[i] != NONE {
                workspace.queue(side).store(slot, self.vertices[i]);
                if logs && in_log < workspace.log.len {
                    workspace.log.store(in_log, self.vertices[i]);
                }
            }
            first_slot += present.count_ones();
        });
        let next = HubCount(first_hub + self.hubs_before);
        workspace
            .hub_queue(side)
            .write(next, self.vertices, self.hub_spans);
    }
}

/// A warp's pushes to the next frontier, which wait in shared memory for a full batch.
pub(super) struct Frontier<'a, G> {
    search: &'a Search,
    graph: &'a G,
    staged: Shared<u32>,
    len: u32,
}

impl<'a, G: Topology> Frontier<'a, G> {
    #[inline(always)]
    pub unsafe fn new(search: &'a Search, graph: &'a G) -> Self {
        Self {
            search,
            graph,
            staged: block::warp_scratch(0, 2 * BATCH_LEN),
            len: 0,
        }
    }

    /// Pushes the vertices other than `NONE`. Collective for the warp.
    #[inline(always)]
    pub unsafe fn push(&mut self, vertices: [u32; 4]) {
        unroll4!(i => {
            let pushing = arch::ballot(vertices[i] != NONE);
            if vertices[i] != NONE {
                self.staged.store(self.len + warp::rank_among(pushing), vertices[i]);
            }
            self.len += pushing.count_ones();
        });
        if self.len >= BATCH_LEN {
            let progress = block::progress();
            let (totals, leads) = (Totals::of(self.search, progress.phase), warp::lane() == 0);
            let first_slot = if leads {
                totals.reserve_found(BATCH_LEN)
            } else {
                0
            };
            let batch = Batch::new(self.search, &progress, self.graph, self.take());
            let first_hub = if leads && batch.hubs != 0 {
                totals.hubs().fetch_add(0u32, batch.hubs)
            } else {
                0
            };
            batch.write(
                self.search,
                &progress,
                arch::shuffle(first_slot, 0),
                warp::shuffle_wide(first_hub, 0),
            );
        }
    }

    /// Removes up to a batch. What is left at the end of a step must go to [`enqueue`].
    /// Collective for the warp.
    #[inline(always)]
    pub unsafe fn take(&mut self) -> [u32; 4] {
        let (first, mut vertices) = (self.len.saturating_sub(BATCH_LEN), [NONE; 4]);
        if self.len == 0 {
            return vertices;
        }
        arch::sync_warp();
        unroll4!(i => {
            let index = first + i as u32 * WARP_SIZE + warp::lane();
            if index < self.len {
                vertices[i] = self.staged.load(index);
            }
        });
        arch::sync_warp();
        self.len = first;
        vertices
    }
}

/// Adds the vertices other than `NONE` to the next frontier. Collective for the block.
#[inline(always)]
pub(super) unsafe fn enqueue(search: &Search, graph: &impl Topology, vertices: [u32; 4]) {
    let progress = block::progress();
    let batch = Batch::new(search, &progress, graph, vertices);
    let ((slots, hubs), own) = (block::warp_tables(), warp::index_in_block());
    if warp::lane() == 0 {
        slots.store(own, batch.len);
        hubs.store(own, batch.hubs);
    }
    arch::sync_block();
    if own == 0 {
        reserve_for_warps(Totals::of(search, progress.phase), slots, hubs);
    }
    arch::sync_block();
    if batch.len != 0 {
        batch.write(search, &progress, slots.load(own), hubs.load(own));
    }
}

/// Replaces each warp's counts by where its share of the queues starts. For one whole warp.
#[inline(always)]
unsafe fn reserve_for_warps(totals: Totals, slots: Shared<u32>, hubs: Shared<u64>) {
    let (lane, exists) = (warp::lane(), warp::lane() * WARP_SIZE < arch::block_size());
    let (own_slots, own_hubs) = if exists {
        (slots.load(lane), hubs.load(lane))
    } else {
        (0, 0)
    };
    if !warp::any(own_slots != 0) {
        return;
    }
    let (slots_through, hubs_through) = (
        warp::inclusive_sum(own_slots),
        warp::inclusive_sum_wide(own_hubs),
    );
    let (mut first_slot, mut first_hub) = (0, 0);
    if lane == LAST_LANE {
        first_slot = totals.reserve_found(slots_through);
        if hubs_through != 0 {
            first_hub = totals.hubs().fetch_add(0u32, hubs_through);
        }
    }
    slots.store(
        lane,
        arch::shuffle(first_slot, LAST_LANE) + slots_through - own_slots,
    );
    hubs.store(
        lane,
        warp::shuffle_wide(first_hub, LAST_LANE) + hubs_through - own_hubs,
    );
}
