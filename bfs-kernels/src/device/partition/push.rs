//! Top-down: the frontier's lists claim the vertices that they lead to.

use crate::abi::partition::{PushBlock, QueueFrontier};
use crate::device::arch;
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::{expand, Visitor, Work};
use crate::device::primitives::{grid, warp};
use crate::{Array, HubCount, NONE, WARP_SIZE};

impl QueueFrontier {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let frontier = &self.frontier;
        for word in grid::indexes_in_whole_warps(self.set.len) {
            let mut bits = self.set.load_if(word < self.set.len, word, 0);
            let mut slot = self.reserve(bits.count_ones());
            while warp::any(bits != 0) {
                let vertex = word as u32 * WARP_SIZE + bits.trailing_zeros() % WARP_SIZE;
                let span = frontier.lists.offsets.span_if(bits != 0, vertex);
                if bits != 0 {
                    frontier.vertices.store(slot, vertex);
                    (slot, bits) = (slot + 1, bits & (bits - 1));
                }
                let mut spans = [Span::EMPTY; 4];
                if span.len > frontier.hub_degree {
                    spans[0] = span;
                }
                frontier.hubs.push(frontier.counts, [vertex; 4], spans);
            }
        }
    }

    /// The first of `own` slots in the queue for this lane. Collective for the warp.
    #[inline(always)]
    unsafe fn reserve(&self, own: u32) -> u32 {
        // The last lane knows the warp's total, and reserves its slots against other warps.
        let (through, last) = (warp::inclusive_sum(own), WARP_SIZE - 1);
        let first = if warp::lane() == last && through != 0 {
            self.frontier.counts.fetch_add(1u32, through as u64) as u32
        } else {
            0
        };
        arch::shuffle(first, last) + through - own
    }
}

impl PushBlock {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let frontier = &self.frontier;
        let work = Work {
            vertices: Array::new(frontier.vertices.address, frontier.counts.load(1u32)),
            hub_degree: frontier.hub_degree,
            hubs: frontier.hubs,
            hub_count: HubCount(frontier.counts.load(0u32)),
        };
        expand(&frontier.lists, || work, &mut Claim(self));
    }
}

struct Claim<'a>(&'a PushBlock);

impl Visitor for Claim<'_> {
    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], mut to: [u32; 4]) {
        let (visited, parents) = (Bitmap(self.0.visited), self.0.parents);
        visited.drop_members(&mut to);
        visited.claim(&mut to);
        unroll4!(i => if to[i] != NONE {
            Bitmap(self.0.found).insert(to[i]);
            if parents.is_present() {
                parents.store(to[i], from[i]);
            }
        });
    }
}
