//! Searches that cross each arc together, with one bit for each search and vertex.
//!
//! A vertex's bits are a row of 16-byte *cells*. A thread works on one cell, so neighbouring threads
//! fetch a whole row with one memory request. Bitmaps of cells say which have work to do.

use crate::abi::region::Region;
use crate::{Array, Csr, Offsets, Quad};

/// The searches that one cell serves.
pub const CELL_BITS: u32 = 128;

/// A row of `1 << shift` cells for each vertex, fewer than 2^31 in all. Search `s` has bit `s` of
/// every row. All is zero at first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    /// The searches that reached each vertex before this level.
    pub seen: Array<Quad>,
    /// Those, and the ones that reach it in this level.
    pub reached: Array<Quad>,
    /// Two bitmaps, for even and for odd depths: the cells at which some search arrived.
    pub changed: Array<u32>,
    /// The cells that a pull has found to have nothing more to gain.
    pub closed: Array<u32>,
    pub shift: u32,
}

/// Lists that are cut into pieces of equal length, so that a hub is shared by many warps.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Pieces {
    pub lists: Csr,
    /// Every piece but the first of each list, as `number << 32 | vertex`.
    pub later: Array<u64>,
}

/// Writes down [`Pieces::later`].
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ListPieces {
    pub offsets: Offsets,
    /// Room for `arcs >> piece_shift` pieces.
    pub pieces: Array<u64>,
    /// One counter, zero at first.
    pub piece_count: Array<u64>,
    pub vertex_count: u32,
    pub piece_shift: u32,
}

/// Runs the levels from `depth` on, in a cooperative launch.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BitParallel {
    pub rows: Rows,
    pub forward: Pieces,
    /// Unused if `push_tenths` is 0.
    pub backward: Pieces,
    /// At most one for each bit of a row.
    pub ends: Array<u64>,
    /// Zero at first: the grid barrier's word, the levels that were tallied, and whether the
    /// searches have ended.
    pub status: Array<u32>,
    /// Zero at first: a tally for each of `window` levels.
    pub tallies: Array<u32>,
    /// Optional: the depths of each search in turn.
    pub depths: Array<u32>,
    /// The launch ends with the level that takes its work past this.
    pub most_work: u64,
    pub depth: u32,
    pub max_depth: u32,
    pub window: u32,
    /// A piece has `1 << piece_shift` arcs, at most 2^30.
    pub piece_shift: u32,
    /// What an arc costs to push along, in tenths of pulling along it.
    pub push_tenths: u32,
    pub padding: u32,
}

impl BitParallel {
    /// A tally starts with two 64-bit sums: the work of pushing from the level, and the work that a
    /// pull into it left. The level's size in each search follows.
    pub const SUM_WORDS: u32 = 4;

    #[inline(always)]
    pub const fn tally_words(shift: u32) -> u32 {
        Self::SUM_WORDS + (CELL_BITS << shift)
    }

    /// The shared memory that a block needs.
    pub const fn shared_bytes(shift: u32) -> u32 {
        sizes(shift).end()
    }
}

/// One row: the searches that go on.
pub(crate) const RUNNING: Region<Quad> = Region::first(8);
/// A block's part of a tally.
pub(crate) const SUMS: Region<u64> = RUNNING.then(2);

#[inline(always)]
pub(crate) const fn sizes(shift: u32) -> Region<u32> {
    SUMS.then(CELL_BITS << shift)
}
