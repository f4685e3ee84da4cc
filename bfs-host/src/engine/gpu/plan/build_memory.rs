//! The device memory that building lists on the GPU takes for a while, on top of their own.
//!
//! Transposing takes about 8 bytes a vertex, which is less than the searcher that every memory
//! plan leaves room for.

use bfs_kernels::build::{TILE, Tables};

/// Hash sets probe less with more spare slots, but the largest graphs have no room for many.
pub(crate) fn spare_shift(insertions: u64) -> u64 {
    if insertions >> 32 == 0 { 2 } else { 3 }
}

pub(crate) fn slot_count(insertions: u64) -> u64 {
    Tables::slots_for(insertions, spare_shift(insertions))
}

/// The tile sums of a scan over `len` values, at all its levels.
fn scan_bytes(len: u64) -> u64 {
    match len.div_ceil(TILE) {
        0 | 1 => 0,
        tiles => 8 * tiles + scan_bytes(tiles),
    }
}

/// The most that building from an edge list takes beyond its result. `arc_count` includes repeats,
/// and counts an undirected edge twice.
pub(crate) fn from_edges_temporary_bytes(vertex_count: u32, arc_count: u64) -> u64 {
    let (offset_count, slots) = (vertex_count as u64 + 1, slot_count(arc_count));
    let tiles = slots.div_ceil(TILE);
    // Two arrays of counts, of which 4 bytes a vertex at least become the result's offsets.
    let counts = 12 * offset_count + scan_bytes(offset_count);
    // An empty allocation takes a byte.
    4 * slots + counts + 8 * tiles + scan_bytes(tiles) + 8
}
