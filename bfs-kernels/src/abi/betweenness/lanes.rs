//! Sources in the lanes of a warp, for shallow graphs. A level is a launch.
//!
//! A *group* is up to 128 sources, four to a lane. In each group a vertex has a row of counts, and
//! for each level a *mask* of the sources that reach it there. Both sweeps pull: a warp joins the
//! masks at the two ends of each arc, and reads rows only where they have a source in common.

use super::Tally;
use crate::abi::region::Region;
use crate::{Array, Csr, Quad, WARP_SIZE};

/// The most sources in a group.
pub const GROUP: u32 = 4 * WARP_SIZE;

/// Lists, cut into a warp's worth of work at a time.
///
/// The lists lie end to end on a line, each followed by a gap, and a chunk is `1 << shift` places
/// of the line. A list belongs to the chunk in which it starts. One that is longer than a chunk is
/// a *hub*'s, and each chunk takes its own piece of that.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Chunks {
    pub lists: Csr,
    /// How many lists start before each chunk, and before the end.
    pub firsts: Array<u32>,
    /// For each chunk in which a hub starts, that hub's index in `hubs`.
    pub slots: Array<u32>,
    pub hubs: Array<u32>,
    /// At most 12.
    pub shift: u32,
}

impl Chunks {
    /// Where the list of `vertex`, which starts at `arc`, lies on the line. The gaps leave at most
    /// 31 lists to start in a chunk.
    #[inline(always)]
    pub const fn place(shift: u32, vertex: u32, arc: u64) -> u64 {
        arc + vertex as u64 * ((1u32 << shift) / (WARP_SIZE - 1) + 1) as u64
    }
}

/// Fills the arrays of `chunks`, which are zero at first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CutChunks {
    pub chunks: Chunks,
    /// Zero at first.
    pub hub_count: Array<u32>,
}

/// The state of the groups that run at once. Each array has a part for each group in turn, and
/// the groups have fewer than 2^32 vertices in all.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Lanes {
    /// Distinct.
    pub sources: Array<u64>,
    /// A row of `width` for each vertex.
    pub counts: Array<f64>,
    /// A mask for each vertex, of the sources that have not reached it. All ones at first.
    pub unseen: Array<Quad>,
    /// A row for each hub, in which its pieces meet. All zero between levels.
    pub hub_sums: Array<f64>,
    pub vertex_count: u32,
    /// The sources in a group.
    pub width: u32,
    /// Eight for each.
    pub row_bytes: u32,
}

/// Starts a search from each source.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SeedLanes {
    pub lanes: Lanes,
    /// The masks of level 0, and for each group the sources that have that level. Zero at first.
    pub level: Array<Quad>,
    pub running: Array<Quad>,
}

/// One level's work on some chunks of each group or, after all of those, on some hubs.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub lanes: Lanes,
    pub chunks: Chunks,
    /// The masks of this level, which the forward sweep writes.
    pub level: Array<Quad>,
    /// The masks of the level that is pulled from. Absent behind the deepest.
    pub beside: Array<Quad>,
    /// For each group, the sources that have the level before (forward) or this one (backward).
    pub running: Array<Quad>,
    /// The range of chunks or hubs, and the blocks that have a warp for each of them.
    pub start: u32,
    pub end: u32,
    pub group_blocks: u32,
    pub is_at_hubs: u32,
    pub depth: u32,
}

/// The arcs that a warp sifts at a time.
pub(crate) const SIFTED: u32 = 2 * WARP_SIZE;

/// A warp's shared memory has the masks of its vertices, and for each sifted arc its mask, the row
/// at its far end and its number. There is room to read past the last.
impl Sweep {
    pub(crate) const WANTED: Region<Quad> = Region::first(WARP_SIZE);
    pub(crate) const MASKS: Region<Quad> = Self::WANTED.then(SIFTED + 4);
    pub(crate) const ROWS: Region<u32> = Self::MASKS.then(SIFTED + 4);
    pub(crate) const ARCS: Region<u32> = Self::ROWS.then(SIFTED + 4);
    pub const WARP_BYTES: u32 = Self::ARCS.end();
}

/// Finds a level and counts the paths to it, along in-lists.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SweepForward {
    pub sweep: Sweep,
    /// As `sweep.running`, for this level. Zero at first.
    pub found: Array<Quad>,
    /// One word, raised to the depth of a level that is not empty. It is raised to `NONE` if a
    /// count comes near the limit of a double.
    pub deepest: Array<u32>,
}

/// Finds the dependencies of a level, along out-lists. The tally has arcs if `EDGES`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SweepBackward<const EDGES: bool> {
    pub sweep: Sweep,
    pub tally: Tally,
}
