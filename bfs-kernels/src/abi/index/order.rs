//! Degrees, lists sorted by them, and the lists' beginnings in dense arrays.
//!
//! A vertex's *class* is the bit length of its degree. Cut `c` lies below class
//! `c + CLASS_OF_CUT_ZERO`, so the vertices above it have a degree of at least `4 << c`.

use crate::{Array, Csr, Offsets, Quad, WARP_SIZE};

pub const CUTS: u32 = 8;
/// The shared memory that a block of `SortLists` needs, for each warp.
pub const SORT_SHARED_BYTES_PER_WARP: u32 = 4 * WARP_SIZE;

/// Measures the degrees of one direction.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    pub offsets: Offsets,
    pub vertex_count: u64,
    /// Optional and padded to whole tiles: receives a bitmap of the vertices that have arcs.
    pub nonempty: Array<u32>,
    /// Degrees above this count as high.
    pub high_degree: u64,
    /// Starts at zero, and receives the vertices that have arcs, the highest degree, the
    /// arcs of the vertices of high degree, and how many those are.
    pub totals: Array<u64>,
}

/// Finds each vertex's class, from the mean of its degrees in the two directions.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Classify {
    pub forward: Offsets,
    pub backward: Offsets,
    pub classes: Array<u8>,
    /// Receives `CUTS` bitmaps, padded to whole tiles.
    pub above_cut: Array<u32>,
}

/// Copies the lists of `vertex_count` vertices from `first_vertex` on, by falling class.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SortLists {
    pub lists: Csr,
    pub classes: Array<u8>,
    /// Receives those lists, which start at `first_arc`.
    pub sorted: Array<u32>,
    /// Receives `CUTS` shares for each vertex that has arcs.
    pub cut_shares: Array<u8>,
    pub first_arc: u64,
    pub first_vertex: u32,
    pub vertex_count: u32,
}

/// Copies the beginning of each list, padded with `NONE`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CopyBeginnings {
    pub lists: Csr,
    pub first: Array<u32>,
    pub groups: Array<Quad>,
    /// Receives a bitmap, padded to whole tiles, of the vertices that have more than one arc.
    pub with_groups: Array<u32>,
}

/// Where a vertex's group is, given its word of `with_groups`. The groups of a word lie side by side,
/// as most vertices of a skewed graph have none and the gaps would be read too.
#[inline(always)]
pub const fn group_slot(vertex: u32, with_groups: u32) -> u32 {
    let bit = vertex % WARP_SIZE;
    vertex - bit + (with_groups & ((1 << bit) - 1)).count_ones()
}
