//! Turns counts into offsets: sum each tile, scan the sums, then scan within each tile.

use crate::Array;

/// Writes the sum of each tile of `values` to `sums`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SumTiles {
    pub values: Array<u64>,
    pub sums: Array<u64>,
}

/// Replaces each of `values` by the sum of those before it, given that sum for the start of each
/// tile. `starts` may be absent if there is one tile.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ScanTiles {
    pub values: Array<u64>,
    pub starts: Array<u64>,
}

/// Copies offsets that all fit 32 bits.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NarrowOffsets {
    pub wide: Array<u64>,
    pub narrow: Array<u32>,
}
