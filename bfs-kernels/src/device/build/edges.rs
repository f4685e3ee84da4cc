//! The two passes over an edge list: one sizes each vertex's set, and the other fills it.

use super::{counters, shares};
use crate::abi::build::{CountEdges, Edges, InsertEdges};
use crate::NONE;

impl Edges {
    /// The ends of an edge. Both are `NONE` for a self-loop, and past the last edge.
    #[inline(always)]
    unsafe fn get(&self, index: u64) -> (u32, u32) {
        let pair = self.pairs.load_if(index < self.pairs.len, index, 0);
        let (from, to) = (pair as u32, (pair >> 32) as u32);
        if from == to {
            (NONE, NONE)
        } else {
            (from, to)
        }
    }
}

impl CountEdges {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for index in shares::indexes(self.edges.pairs.len) {
            let (from, to) = self.edges.get(index);
            counters::increment(self.degrees, from);
            if self.edges.undirected != 0 {
                counters::increment(self.degrees, to);
            }
        }
    }
}

impl InsertEdges {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for index in shares::indexes(self.edges.pairs.len) {
            let (from, to) = self.edges.get(index);
            self.insert(from, to);
            if self.edges.undirected != 0 {
                self.insert(to, from);
            }
        }
    }

    /// Collective over the warp, whose lanes probe for different lengths of time.
    #[inline(always)]
    unsafe fn insert(&self, from: u32, to: u32) {
        let repeat = from != NONE && !self.tables.insert(from, to);
        counters::decrement(self.degrees, if repeat { from } else { NONE });
    }
}
