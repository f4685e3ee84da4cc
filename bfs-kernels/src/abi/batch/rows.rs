//! The state of bit-parallel searches.

use crate::{Array, Quad};

/// The searches that one cell serves.
pub const CELL_BITS: u32 = 128;

/// Arrays with a row of `1 << shift` cells for each vertex. Search `s` has bit `s` of every row.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    /// The searches that have reached each vertex.
    pub seen: Array<Quad>,
    /// The searches that reach each vertex in this level. All zero between levels.
    pub arriving: Array<Quad>,
    /// One bit for each cell, set if a search arrived there in the last level.
    pub frontier: Array<u32>,
    pub shift: u32,
}
