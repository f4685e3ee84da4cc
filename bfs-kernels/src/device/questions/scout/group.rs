//! Spreads arcs evenly over a block, by laying the lists of a vertex from each thread end to end.

use crate::abi::questions::scouts::{origins, starts, tails, WARP_ARCS};
use crate::device::arch;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{NONE, WARP_SIZE};

pub(super) struct Group {
    /// The first threads, which have the vertices. At least one.
    members: u32,
    pub arcs: u64,
}

impl Group {
    /// The other threads pass `NONE`. Collective for the block.
    #[inline(always)]
    pub unsafe fn new(graph: &impl Topology, vertex: u32, members: u32) -> Self {
        let (span, lane) = (graph.span_if(vertex != NONE, vertex), warp::lane());
        let in_warp = warp::inclusive_sum_wide(span.len as u64);
        if lane == WARP_SIZE - 1 {
            Shared::of(WARP_ARCS).store(warp::index_in_block(), in_warp);
        }
        arch::sync_block();
        let mut own = 0;
        if lane < warp::count_in_block() {
            own = Shared::of(WARP_ARCS).load(lane);
        }
        let through = warp::inclusive_sum_wide(own);
        let before = warp::shuffle_wide(through - own, warp::index_in_block());
        let start = before + in_warp - span.len as u64;
        let (threads, thread) = (arch::block_size(), arch::thread_index());
        Shared::of(origins(threads)).store(thread, span.start.wrapping_sub(start));
        // A scout gives up long before it has read so many.
        Shared::of(starts(threads)).store(thread, start.min(u32::MAX as u64) as u32);
        Shared::of(tails(threads)).store(thread, vertex);
        let arcs = warp::shuffle_wide(through, WARP_SIZE - 1);
        arch::sync_block();
        Self { members, arcs }
    }

    /// This thread's four of the arcs from number `first` on: their members, and their heads.
    #[inline(always)]
    pub unsafe fn arcs_from(&self, graph: &impl Topology, first: u32) -> ([u32; 4], [u32; 4]) {
        let threads = arch::block_size();
        let place = |i: usize| first + i as u32 * threads + arch::thread_index();
        let (mut owners, mut from, mut to) = ([0; 4], [NONE; 4], [NONE; 4]);
        let mut stride = self.members.next_power_of_two() / 2;
        while stride != 0 {
            unroll4!(i => if Shared::of(starts(threads)).load(owners[i] + stride) <= place(i) {
                owners[i] += stride
            });
            stride /= 2;
        }
        unroll4!(i => {
            let origin = Shared::of(origins(threads)).load(owners[i]);
            from[i] = Shared::of(tails(threads)).load(owners[i]);
            let place = place(i) as u64;
            to[i] = graph.target_if(place < self.arcs, from[i], origin.wrapping_add(place));
        });
        graph.drop_avoided(from, &mut to);
        (owners, to)
    }
}
