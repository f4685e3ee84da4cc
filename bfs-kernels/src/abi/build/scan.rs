//! Turns counts into offsets: sum each tile, scan the sums, then scan within each tile.

use super::TILE;
use crate::Array;

/// The sums that a scan of `len` values keeps, at all its levels.
pub const fn scan_room(len: u64) -> u64 {
    match (len + TILE - 1) / TILE {
        0 | 1 => 0,
        tiles => tiles + scan_room(tiles),
    }
}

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

/// Copies the bits of each value that are set in `mask`, which has at most 32.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KeepLowBits {
    pub wide: Array<u64>,
    pub narrow: Array<u32>,
    pub mask: u64,
}
