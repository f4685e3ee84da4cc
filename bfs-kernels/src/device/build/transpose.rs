//! Reverses every arc, by a counting sort on the targets.

use super::shares;
use crate::abi::build::{Arcs, CountInArcs, ScatterInArcs};
use crate::device::arch;
use crate::device::primitives::warp;
use crate::{Array, NONE};

impl CountInArcs {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let Arcs { graph, first, len } = self.arcs;
        for index in shares::indexes(len) {
            let to = graph.targets.stream_if(index < len, first + index, NONE);
            add_once(self.degrees, to, arch::match_any(to));
        }
    }
}

impl ScatterInArcs {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        self.arcs.for_each(|arc| {
            let peers = arch::match_any(arc.to);
            let first = add_once(self.cursors, arc.to, peers);
            let place =
                warp::shuffle_wide(first, peers.trailing_zeros()) + warp::rank_among(peers) as u64;
            if arc.to != NONE {
                self.sources.store(place, arc.from);
            }
        });
    }
}

/// The first of `peers`, the lanes that name `vertex`, adds 1 for each of them, and gets the value
/// from before. One atomic for all keeps a hub's counter from becoming a queue.
#[inline(always)]
unsafe fn add_once(counters: Array<u64>, vertex: u32, peers: u32) -> u64 {
    if vertex != NONE && warp::rank_among(peers) == 0 {
        counters.fetch_add(vertex, peers.count_ones() as u64)
    } else {
        0
    }
}
