//! Betweenness by Brandes's method: a forward sweep counts the shortest paths from a source to each
//! vertex, and a backward one shares the targets out among them.
//!
//! A vertex's *dependency* is its share of the paths to all targets beyond it. The backward sweep
//! replaces each count by `(1 + dependency) / count`. A vertex's dependency is then its own count
//! times the sum of what its children hold, and each term of that is an arc's score.
//!
//! A list may hold `NONE` in place of a target, which the sweeps pass over.

pub(crate) mod blocks;
mod count;
pub(crate) mod lanes;
mod lists;
mod numbering;

pub use blocks::{Side, SweepInBlocks, WriteHeads};
pub use count::PathCount;
pub use lanes::{Chunks, CutChunks, Lanes, SeedLanes, Sweep, SweepBackward, SweepForward, GROUP};
pub use lists::{BlankArcs, CountEdgeRows, ListMoves, MergeRuns, WriteEdgeRows};
pub use numbering::{AddByVertex, GrowClusters, NumberClusters, Numbering};

use crate::Array;

/// What a backward sweep adds to.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub vertices: Array<f64>,
    /// Optional: one for each entry of the out-lists.
    pub arcs: Array<f64>,
    /// 1 if a path counts for its own two ends, or else 0.
    pub ends: f64,
}

impl Tally {
    /// The depth at which a backward sweep ends.
    #[inline(always)]
    pub fn last_depth(&self) -> u32 {
        (!self.arcs.is_present() && self.ends == 0.0) as u32
    }
}
