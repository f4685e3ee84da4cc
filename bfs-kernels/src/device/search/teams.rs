//! Shares a warp's lanes equally among those of them that still have a list to walk.

use crate::device::arch;
use crate::device::primitives::csr::Span;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{NONE, WARP_SIZE};

/// A team of consecutive lanes works for each searcher. Methods are collective for the warp.
pub(super) struct Teams {
    count: u32,
    /// A team has 2^this lanes.
    bits: u32,
    /// The team that works for this lane, if it is a searcher.
    own: u32,
}

impl Teams {
    /// `searchers` has a bit for each, and at least one.
    #[inline(always)]
    pub fn new(searchers: u32) -> Self {
        let count = searchers.count_ones();
        Self {
            count,
            bits: (count - 1).leading_zeros().min(32) - 27,
            own: warp::rank_among(searchers),
        }
    }

    #[inline(always)]
    pub fn entries_at_a_time(&self) -> u32 {
        4 << self.bits
    }

    /// This lane's four of the entries from `tried` on, in the list of the searcher it works for.
    #[inline(always)]
    pub unsafe fn next_neighbors(
        &self,
        graph: &impl Topology,
        vertex: u32,
        span: Span,
        tried: u32,
    ) -> [u32; 4] {
        let (team, member) = (
            warp::lane() >> self.bits,
            warp::lane() & ((1 << self.bits) - 1),
        );
        let searcher = warp::owner_of(team, self.own);
        let start = warp::shuffle_wide(span.start, searcher);
        let (vertex, len) = (
            arch::shuffle(vertex, searcher),
            arch::shuffle(span.len, searcher),
        );
        let mut neighbors = [NONE; 4];
        unroll4!(i => {
            let index = tried + ((i as u32) << self.bits) + member;
            let wanted = team < self.count && index < len;
            neighbors[i] = graph.target_if(wanted, vertex, start + index as u64);
        });
        graph.drop_avoided([vertex; 4], &mut neighbors);
        neighbors
    }

    /// Gives each searcher a vertex that a lane of its team `found`, or `NONE`.
    #[inline(always)]
    pub unsafe fn any_of_own(&self, found: u32) -> u32 {
        let first_lane = (self.own << self.bits) % WARP_SIZE;
        let lanes = (!0 >> (WARP_SIZE - (1 << self.bits))) << first_lane;
        let finders = arch::ballot(found != NONE) & lanes;
        let found = arch::shuffle(found, finders.trailing_zeros());
        if finders == 0 {
            NONE
        } else {
            found
        }
    }
}
