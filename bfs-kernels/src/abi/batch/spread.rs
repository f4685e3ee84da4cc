//! Carries bit-parallel searches along the arcs.
//!
//! Lists are cut into pieces of equal length, so that a hub is shared by many warps. Each vertex
//! stands for the first piece of its list, and [`ListPieces`] writes down the others.

use super::Rows;
use crate::{Array, Csr, Offsets, Quad};

/// Lists every piece but the first of each list, as `number << 32 | vertex`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ListPieces {
    pub offsets: Offsets,
    /// Room for `arcs >> piece_shift` pieces.
    pub pieces: Array<u64>,
    /// One counter, zero at first.
    pub piece_count: Array<u64>,
    pub vertex_count: u32,
    /// A piece has `1 << piece_shift` arcs.
    pub piece_shift: u32,
}

/// Adds to `rows.arriving` the searches that cross some pieces in this level.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub rows: Rows,
    /// Out-edges to push along, or in-edges to pull along.
    pub lists: Csr,
    /// Absent to work on the first piece of each vertex.
    pub pieces: Array<u64>,
    /// To pull, one row: the searches whose last level was not empty. Absent to push.
    pub running: Array<Quad>,
    /// The range of vertices or pieces to work on.
    pub start: u64,
    pub end: u64,
    pub piece_shift: u32,
}
