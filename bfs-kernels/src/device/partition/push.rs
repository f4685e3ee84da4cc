//! Top-down: the frontier's lists claim the vertices that they lead to.

use crate::abi::partition::{BlockFrontier, PushBlock, QueueBlockHubs};
use crate::device::arch;
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::{expand, Visitor, Work};
use crate::device::primitives::{grid, warp};
use crate::{HubCount, NONE, WARP_SIZE};

impl QueueBlockHubs {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let BlockFrontier {
            lists,
            vertices,
            hubs,
            hub_count,
            hub_degree,
        } = self.0;
        // Whole warps go round together, because the queue is collective.
        let whole_warps = (vertices.len + WARP_SIZE as u64 - 1) & !(WARP_SIZE as u64 - 1);
        for slot in grid::indexes(whole_warps) {
            let vertex = vertices.load_if(slot < vertices.len, slot, NONE);
            let span = lists.offsets.span_if(vertex != NONE, vertex);
            let mut spans = [Span::EMPTY; 4];
            if span.len > hub_degree {
                spans[0] = span;
            }
            hubs.push(hub_count, [vertex; 4], spans);
        }
    }
}

impl PushBlock {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let BlockFrontier {
            lists,
            vertices,
            hubs,
            hub_count,
            hub_degree,
        } = self.frontier;
        let hub_count = HubCount(hub_count.load(0u32));
        expand(
            &lists,
            Work {
                vertices,
                hub_degree,
                spares_warps: false,
                hubs,
                hub_count,
            },
            &mut Claim(self),
        );
    }
}

struct Claim<'a>(&'a PushBlock);

impl Visitor for Claim<'_> {
    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], mut to: [u32; 4]) {
        let PushBlock {
            claimed,
            found,
            found_count,
            parents,
            ..
        } = *self.0;
        Bitmap(claimed).drop_members(&mut to);
        Bitmap(claimed).claim(&mut to);
        let mut own = 0;
        unroll4!(i => own += (to[i] != NONE) as u32);
        if !warp::any(own != 0) {
            return;
        }
        // The last lane knows the warp's total, and reserves its slots against other warps.
        let (through, last) = (warp::inclusive_sum(own), WARP_SIZE - 1);
        let first = if warp::lane() == last {
            found_count.fetch_add(0u32, through)
        } else {
            0
        };
        let mut slot = arch::shuffle(first, last) + through - own;
        unroll4!(i => if to[i] != NONE {
            found.store(slot, to[i]);
            slot += 1;
            if parents.is_present() {
                parents.store(to[i], from[i]);
            }
        });
    }
}
