//! Spreads a frontier's arcs over threads, so that each step only says what happens on an arc.
//!
//! A warp lays the lists of up to 32 vertices end to end and gives each lane four arcs at a time.
//! Ordinary vertices are dealt out to warps, in parts if few and long. Hubs go through the virtual queue, of which
//! every warp in the grid takes an equal range, so one hub may occupy a warp, a block or the card.

use super::csr::Span;
use super::divide::divide_up;
use super::topology::Topology;
use super::warp;
use crate::device::arch;
use crate::{Array, HubCount, HubQueue, NONE, WARP_SIZE};

/// The arcs that a warp visits at once.
const ROUND_ARCS: u32 = 4 * WARP_SIZE;

pub(crate) trait Visitor {
    /// Called first, in a warp that has any arcs to visit.
    #[inline(always)]
    unsafe fn begin(&self) {}

    /// The part of an ordinary vertex's arcs to visit.
    #[inline(always)]
    unsafe fn select(&self, _vertex: u32, span: Span) -> Span {
        span
    }

    /// Whether `visit` reads `from`. If not, that may be `NONE`, which saves a shuffle.
    #[inline(always)]
    fn needs_tails(&self) -> bool {
        true
    }

    /// Visits four arcs a lane; `to` is `NONE` where there is none. Collective for the warp.
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]);
}

/// The arcs to visit.
#[derive(Clone, Copy)]
pub(crate) struct Work {
    /// Of these, the ones with more than `hub_degree` arcs are passed over.
    pub vertices: Array<u32>,
    pub hub_degree: u32,
    pub hubs: HubQueue,
    pub hub_count: HubCount,
}

/// Visits every arc of `work`, which is asked for anew each time, as it would take many registers to
/// keep. Collective for the grid.
#[inline(always)]
pub(crate) unsafe fn expand(
    graph: &impl Topology,
    work: impl Fn() -> Work,
    visitor: &mut impl Visitor,
) {
    let all = work();
    let (mut ordinary, mut hubs) = (OrdinaryShare::new(&all), HubShare::new(&all));
    let len = (all.vertices.len as u32) << ordinary.part_bits;
    if ordinary.first >= len && hubs.remaining == 0 {
        return;
    }
    visitor.begin();
    // One loop for both, so that the visitor's code is not repeated.
    loop {
        let (vertex, span) = if ordinary.first < len {
            ordinary.take(graph, &work(), visitor)
        } else if hubs.remaining != 0 {
            hubs.take(&work())
        } else {
            return;
        };
        spans(graph, vertex, span, visitor);
    }
}

/// A warp's share of the ordinary vertices.
struct OrdinaryShare {
    first: u32,
    at_a_time: u32,
    /// Each list is cut into 2^this parts, for as many warps. They then take one at a time.
    part_bits: u32,
}

impl OrdinaryShare {
    #[inline(always)]
    unsafe fn new(work: &Work) -> Self {
        let len = work.vertices.len as u32;
        let at_a_time = warp::fair_share(len);
        let mut part_bits = 0;
        if work.hub_degree >= 2 * ROUND_ARCS {
            let spare = len
                .leading_zeros()
                .saturating_sub(warp::count_in_grid().leading_zeros() + 1);
            part_bits = spare.min(ROUND_ARCS.leading_zeros() - work.hub_degree.leading_zeros());
        }
        Self {
            first: warp::index_in_grid() * at_a_time,
            at_a_time,
            part_bits,
        }
    }

    #[inline(always)]
    unsafe fn take(
        &mut self,
        graph: &impl Topology,
        work: &Work,
        visitor: &impl Visitor,
    ) -> (u32, Span) {
        let first = self.first >> self.part_bits;
        let count = self.at_a_time.min(work.vertices.len as u32 - first);
        let (wanted, slot) = (warp::lane() < count, first.wrapping_add(warp::lane()));
        let vertex = work.vertices.load_if(wanted, slot, NONE);
        let mut span = graph.span_if(wanted, vertex);
        if span.len > work.hub_degree {
            span = Span::EMPTY;
        }
        span = visitor.select(vertex, span);
        if self.part_bits != 0 {
            let most = (span.len >> self.part_bits) + 1;
            let before = (self.first - (first << self.part_bits)) * most;
            span.start += before as u64;
            span.len = span.len.saturating_sub(before).min(most);
        }
        self.first = self
            .first
            .saturating_add(warp::count_in_grid() * self.at_a_time);
        (vertex, span)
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
        let (mut rank, mut remaining) = (0, 0);
        if work.hub_count.hubs() != 0 {
            let rows = ((arcs + WARP_SIZE as u64 - 1) / WARP_SIZE as u64) as u32;
            let least_rows = 1 + (rows > warps / 2) as u32;
            let share = divide_up(rows, warps).max(least_rows) as u64 * WARP_SIZE as u64;
            // From the last warp down, because ordinary vertices keep the first ones busy.
            rank = (warps - 1 - warp::index_in_grid()) as u64 * share;
            remaining = arcs.saturating_sub(rank).min(share) as u32;
        }
        Self {
            rank,
            remaining,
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
    let needs_tails = graph.needs_tails() || visitor.needs_tails();
    let (lane, mut done) = (warp::lane(), 0);
    while done < total {
        let position = |i: usize| done + i as u32 * WARP_SIZE + lane;
        let (mut owners, mut from, mut arcs) = ([0; 4], [NONE; 4], [0; 4]);
        // Two rows at a time: each is a chain of shuffles, and the chains overlap.
        unroll4!(i => if i < 2 { owners[i] = warp::owner_of(position(i), before) });
        if total - done > 2 * WARP_SIZE {
            unroll4!(i => if i >= 2 { owners[i] = warp::owner_of(position(i), before) });
        }
        if graph.is_narrow() {
            unroll4!(i => arcs[i] = arch::shuffle(origin as u32, owners[i]).wrapping_add(position(i)) as u64);
        } else {
            unroll4!(i => arcs[i] = warp::shuffle_wide(origin, owners[i]).wrapping_add(position(i) as u64));
        }
        if needs_tails {
            unroll4!(i => from[i] = arch::shuffle(vertex, owners[i]));
        }
        let mut to = [NONE; 4];
        unroll4!(i => to[i] = graph.target_if(position(i) < total, from[i], arcs[i]));
        graph.drop_avoided(from, &mut to);
        visitor.visit(from, to);
        done += ROUND_ARCS;
    }
}
