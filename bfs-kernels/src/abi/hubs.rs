//! The virtual queue: the arcs of high-degree vertices, numbered in one sequence.
//!
//! One 64-bit atomic hands out both a slot and the next arc numbers, so the queue is its own
//! prefix sum and any warp can find an equal share of the arcs without a scan.

use crate::{Array, Quad};

/// How many hubs a queue holds, above how many arcs they have.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HubCount(pub u64);

impl HubCount {
    const ARC_BITS: u32 = 37;
    /// The most hubs that one queue can count.
    pub const MAX_HUBS: u64 = (1 << (64 - Self::ARC_BITS)) - 1;

    #[inline(always)]
    pub const fn one(arcs: u32) -> Self {
        Self(1 << Self::ARC_BITS | arcs as u64)
    }

    #[inline(always)]
    pub const fn hubs(self) -> u32 {
        (self.0 >> Self::ARC_BITS) as u32
    }

    #[inline(always)]
    pub const fn arcs(self) -> u64 {
        self.0 & ((1 << Self::ARC_BITS) - 1)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct HubQueue {
    /// The number of each hub's first arc in the sequence, ascending.
    pub ranks: Array<u64>,
    /// Each hub's vertex and span.
    pub records: Array<Quad>,
}

impl HubQueue {
    #[inline(always)]
    pub fn slice(&self, start: u64, len: u64) -> Self {
        Self {
            ranks: self.ranks.slice(start, len),
            records: self.records.slice(start, len),
        }
    }
}
