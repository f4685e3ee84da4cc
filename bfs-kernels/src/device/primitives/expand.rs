//! Spreads a frontier's arcs over threads, so that each step only says what happens on an arc.
//!
//! A warp lays the lists of up to 32 vertices end to end and gives each lane four arcs at a time.
//! Ordinary vertices are dealt out to warps whole. Hubs go through the virtual queue, of which
//! every warp in the grid takes an equal range, so one hub may occupy a warp, a block or the card.

use super::csr::Span;
use super::divide::divide_up;
use super::topology::Topology;
use super::warp;
use crate::device::arch;
use crate::{Array, HubCount, HubQueue, NONE, WARP_SIZE};

pub(crate) trait Visitor {
    /// The part of an ordinary vertex's arcs to visit.
    #[inline(always)]
    unsafe fn select(&self, _vertex: u32, span: Span) -> Span {
        span
    }

    /// Visits four arcs a lane; `to` is `NONE` where there is none. Collective for the warp.
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]);
}

/// The arcs to visit.
pub(crate) struct Work {
    /// Of these, the ones with more than `hub_degree` arcs are passed over.
    pub vertices: Array<u32>,
    pub hub_degree: u32,
    pub hubs: HubQueue,
    pub hub_count: HubCount,
}

/// Visits every arc of `work`. Collective for the grid.
#[inline(always)]
pub(crate) unsafe fn expand(graph: &impl Topology, work: Work, visitor: &mut impl Visitor) {
    let mut ordinary = OrdinaryShare::new(&work);
    let mut hubs = HubShare::new(&work);
    // One loop for both, so that the visitor's code is not repeated.
    loop {
        let (vertex, span) = if ordinary.first < work.vertices.len {
            let (vertex, span) = ordinary.take(graph, &work);
            (vertex, visitor.select(vertex, span))
        } else if hubs.remaining != 0 {
            hubs.take(&work)
        } else {
            return;
        };
        spans(graph, vertex, span, visitor);
    }
}

/// A warp's share of the ordinary vertices.
struct OrdinaryShare {
    first: u64,
    at_a_time: u32,
}

impl OrdinaryShare {
    #[inline(always)]
    unsafe fn new(work: &Work) -> Self {
        let at_a_time = warp::fair_share(work.vertices.len as u32);
        Self {
            first: (warp::index_in_grid() * at_a_time) as u64,
            at_a_time,
        }
    }

    #[inline(always)]
    unsafe fn take(&mut self, graph: &impl Topology, work: &Work) -> (u32, Span) {
        let slot = self.first + warp::lane() as u64;
        let wanted = warp::lane() < self.at_a_time && slot < work.vertices.len;
        let vertex = work.vertices.load_if(wanted, slot, NONE);
        let span = graph.span_if(wanted, vertex);
        self.first += (warp::count_in_grid() * self.at_a_time) as u64;
        (
            vertex,
            if span.len > work.hub_degree {
                Span::EMPTY
            } else {
                span
            },
        )
    }
}

/// A warp's range of the virtual queue's arcs.
struct HubShare {
    rank: u64,
    remaining: u32,
    /// The next slot to read, or `NONE` before the first has been sought.
    slot: u32,
}

impl HubShare {
    #[inline(always)]
    unsafe fn new(work: &Work) -> Self {
        let (arcs, warps) = (work.hub_count.arcs(), warp::count_in_grid());
        let rows = ((arcs + WARP_SIZE as u64 - 1) / WARP_SIZE as u64) as u32;
        let share = divide_up(rows, warps) as u64 * WARP_SIZE as u64;
        // From the last warp down, because ordinary vertices keep the first ones busy.
        let rank = (warps - 1 - warp::index_in_grid()) as u64 * share;
        Self {
            rank,
            remaining: arcs.saturating_sub(rank).min(share) as u32,
            slot: NONE,
        }
    }

    /// The next 32 hubs, cut to the range. Collective for the warp.
    #[inline(always)]
    unsafe fn take(&mut self, work: &Work) -> (u32, Span) {
        let count = work.hub_count;
        if self.slot == NONE {
            self.slot = work.hubs.seek(count.hubs(), self.rank);
        }
        let slot = self.slot + warp::lane();
        let first = work
            .hubs
            .ranks
            .load_if(slot < count.hubs(), slot, count.arcs());
        let (vertex, span) = work.hubs.get_if(slot < count.hubs(), slot);
        let from = first.max(self.rank);
        let to = (first + span.len as u64).min(self.rank + self.remaining as u64);
        let taken = (warp::shuffle_wide(to, WARP_SIZE - 1) - self.rank) as u32;
        self.rank += taken as u64;
        self.remaining -= taken;
        self.slot += WARP_SIZE;
        (
            vertex,
            Span {
                start: span.start + (from - first),
                len: to.saturating_sub(from) as u32,
            },
        )
    }
}

/// Visits the arcs of each lane's span, which total less than 2^32. Collective for the warp.
#[inline(always)]
pub(crate) unsafe fn spans(
    graph: &impl Topology,
    vertex: u32,
    span: Span,
    visitor: &mut impl Visitor,
) {
    let through = warp::inclusive_sum(span.len);
    let (before, total) = (through - span.len, arch::shuffle(through, WARP_SIZE - 1));
    let origin = span.start.wrapping_sub(before as u64);
    let mut done = 0;
    while done < total {
        let (mut from, mut to) = ([NONE; 4], [NONE; 4]);
        unroll4!(i => if done + i as u32 * WARP_SIZE < total {
            let position = done + i as u32 * WARP_SIZE + warp::lane();
            let owner = warp::owner_of(position, before);
            let arc = warp::shuffle_wide(origin, owner).wrapping_add(position as u64);
            from[i] = arch::shuffle(vertex, owner);
            to[i] = graph.target_if(position < total, from[i], arc);
        });
        visitor.visit(from, to);
        done += 4 * WARP_SIZE;
    }
}
