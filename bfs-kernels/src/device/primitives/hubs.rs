//! Fills and searches a [`HubQueue`].

use super::csr::Span;
use super::warp;
use crate::device::arch;
use crate::{Array, HubCount, HubQueue, Quad, WARP_SIZE};

/// The spans that are not empty, as the raw `HubCount`s of the lower lanes and of all lanes.
/// Collective for the warp.
#[inline(always)]
pub(crate) unsafe fn count_in_warp(spans: [Span; 4]) -> (u64, u64) {
    let mut own = 0;
    unroll4!(i => if spans[i].len != 0 {
        own += HubCount::one(spans[i].len).0
    });
    if !warp::any(own != 0) {
        return (0, 0);
    }
    let through = warp::inclusive_sum_wide(own);
    (through - own, warp::shuffle_wide(through, WARP_SIZE - 1))
}

impl HubQueue {
    /// Appends each vertex whose span is not empty, counting in the one word of `counter`.
    /// Collective for the warp.
    #[inline(always)]
    pub(crate) unsafe fn push(&self, counter: Array<u64>, vertices: [u32; 4], spans: [Span; 4]) {
        let (before, total) = count_in_warp(spans);
        if total != 0 {
            let first = if warp::lane() == 0 {
                counter.fetch_add(0u32, total)
            } else {
                0
            };
            self.write(
                HubCount(warp::shuffle_wide(first, 0) + before),
                vertices,
                spans,
            );
        }
    }

    /// Stores each vertex whose span is not empty, in reserved slots from `next` on.
    #[inline(always)]
    pub(crate) unsafe fn write(&self, mut next: HubCount, vertices: [u32; 4], spans: [Span; 4]) {
        unroll4!(i => if spans[i].len != 0 {
            let Span { start, len } = spans[i];
            let record = Quad([vertices[i], len, start as u32, (start >> 32) as u32]);
            self.ranks.store(next.hubs(), next.arcs());
            self.records.store(next.hubs(), record);
            next.0 += HubCount::one(len).0;
        });
    }

    /// The vertex and span in a slot, or an empty span if it is not `wanted`.
    #[inline(always)]
    pub(crate) unsafe fn get_if(&self, wanted: bool, slot: u32) -> (u32, Span) {
        let Quad([vertex, len, low, high]) = self.records.load_if(wanted, slot, Quad([0; 4]));
        (
            vertex,
            Span {
                start: (high as u64) << 32 | low as u64,
                len,
            },
        )
    }

    /// A slot at most 31 before that of the hub that owns arc number `rank`, by a 32-way
    /// search. Collective for the warp.
    #[inline(always)]
    pub(crate) unsafe fn seek(&self, hubs: u32, rank: u64) -> u32 {
        let (mut first, mut len) = (0, hubs);
        while len > WARP_SIZE {
            let stride = (len + WARP_SIZE - 1) / WARP_SIZE;
            let ahead = warp::lane() * stride;
            let probe = self.ranks.load_if(ahead < len, first + ahead, u64::MAX);
            let skipped = (arch::ballot(probe <= rank).count_ones() - 1) * stride;
            first += skipped;
            len = stride.min(len - skipped);
        }
        first
    }
}
