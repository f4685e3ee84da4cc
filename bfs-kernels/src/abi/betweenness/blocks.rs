//! One source at a time in each block, for deep graphs. A level costs a block barrier.
//!
//! Counts are kept in the order of the queue, so that a level's lie together. A vertex's *stamp* is
//! its position in the queue plus a base, which rises with each source: a lower stamp means that it
//! has not been reached, and so nothing is cleared between sources.

use super::Tally;
use crate::abi::region::Region;
use crate::{Array, Csr, Quad, NONE};

/// The last entry of a head whose list has more than four. No vertex has this number.
#[cfg(any(target_os = "cuda", feature = "emulator"))]
pub(crate) const MORE: u32 = NONE - 1;

/// The lists of one direction.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub lists: Csr,
    /// Optional: the start of each list, padded with `NONE`, so that one load brings most lists.
    pub heads: Array<Quad>,
    /// `1 << team_shift` lanes share a vertex. It is 0 if there are heads.
    pub team_shift: u32,
}

/// Fills the heads.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct WriteHeads(pub Side);

/// Each block takes sources and sweeps from them, until none is left or it has used its `budget`.
/// The next launch goes on from there. Block `b` uses row `b` of each array.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SweepInBlocks {
    pub forward: Side,
    /// Only read if `is_directed`.
    pub backward: Side,
    pub tally: Tally,
    pub sources: Array<u64>,
    /// Zero at first: how many sources have been taken, and how many finished.
    pub progress: Array<u32>,
    /// Rows of two, zero at first: where each block has paused.
    pub cursors: Array<Quad>,
    /// Rows of `vertex_count`, as are the next three. Zero at first.
    pub stamps: Array<u32>,
    pub queues: Array<u32>,
    /// The count at each position of the queue, and where that vertex's children are.
    pub records: Array<Quad>,
    /// The position at which each level starts.
    pub starts: Array<u32>,
    pub vertex_count: u32,
    pub max_depth: u32,
    pub is_directed: u32,
    /// In vertices, and not zero. A narrow level counts as 1,024.
    pub budget: u32,
    /// Past this base, a block clears its stamps. At most [`Self::highest_base`].
    pub last_base: u32,
}

impl SweepInBlocks {
    pub const SHARED_BYTES: u32 = Self::COUNTERS.end();
    /// Three take turns to count a level, so that one barrier a level is enough. The others
    /// describe the block's source.
    pub(crate) const COUNTERS: Region<u32> = Region::first(6);

    /// The highest base at which every stamp is below `NONE`.
    pub const fn highest_base(vertex_count: u32) -> u32 {
        NONE - 1 - vertex_count
    }
}
