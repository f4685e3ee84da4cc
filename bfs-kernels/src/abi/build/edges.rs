//! From columns of ids to keys that can be sorted: first the ids themselves, and then the arcs.

use super::Groups;
use crate::Array;

/// Integers of 32 or 64 bits. Each is read as 64 bits, in two's complement.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct IdColumn {
    /// From the first integer to the end of the last.
    pub words: Array<u32>,
    pub len: u64,
    /// How many integers apart they lie.
    pub stride: u64,
    pub is_wide: u32,
    pub is_signed: u32,
}

/// Copies a column to `keys`, and widens `bounds` to include it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GatherIds {
    pub column: IdColumn,
    pub keys: Array<u64>,
    /// The highest `id ^ flip`, and the highest complement of that, which gives the lowest.
    pub bounds: Array<u64>,
    /// The top bit if the ids are ordered as signed numbers, and otherwise 0.
    pub flip: u64,
}

/// Writes each edge as the key `from << end_bits | to`. If `keys` is twice as long as a column, its
/// second half receives the reverse arcs.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct JoinEnds {
    pub sources: IdColumn,
    pub targets: IdColumn,
    /// Every id, at the place of its vertex. If there are no keys, a vertex is its id less the base.
    pub ids: Groups,
    pub vertex_count: u64,
    pub end_bits: u64,
    pub keys: Array<u64>,
    /// Becomes 1 if an end is no vertex.
    pub has_fault: Array<u64>,
}
