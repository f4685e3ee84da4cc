//! Starts bit-parallel searches, and ends each of their levels.

use super::{Rows, CELL_BITS};
use crate::abi::region::Region;
use crate::{Array, Offsets};

/// Makes each search arrive at its source.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub rows: Rows,
    /// At most one for each bit of a row.
    pub sources: Array<u32>,
}

/// Turns what is arriving into the next frontier, and counts it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Commit {
    pub rows: Rows,
    /// Of the out-edges.
    pub offsets: Offsets,
    /// One counter for each bit of a row, to which this level's size is added.
    pub level_sizes: Array<u32>,
    /// One counter, to which the out-degree of each cell in the frontier is added.
    pub frontier_arcs: Array<u64>,
    /// Optional: the depths of each search in turn.
    pub depths: Array<u32>,
    pub depth: u32,
}

impl Commit {
    /// Where a block counts its part of each search's level, in shared memory.
    #[inline(always)]
    pub(crate) const fn sizes_region(shift: u32) -> Region<u32> {
        Region::first(CELL_BITS << shift)
    }

    /// The shared memory that a block needs for rows of `1 << shift` cells.
    pub const fn shared_bytes(shift: u32) -> u32 {
        Self::sizes_region(shift).end()
    }
}
