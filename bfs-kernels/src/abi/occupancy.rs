//! Occupancy grids, whose arcs are computed from a bit mask.

use crate::Array;

/// A box of cells, each a vertex: `(z * height + y) * width + x`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Occupancy {
    /// One bit a cell, set where it can be entered.
    pub open: Array<u32>,
    pub size: [u32; 3],
    /// Moves from a cell: 4 or 8 in a plane, 6 or 26 in a volume.
    pub moves: u32,
}
