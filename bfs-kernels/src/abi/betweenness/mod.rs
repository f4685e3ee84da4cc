//! Betweenness by Brandes's method: a forward sweep counts the shortest paths from a source to each
//! vertex, and a backward one shares the targets out among them.
//!
//! A vertex's *dependency* is its share of the paths to all targets beyond it. The backward sweep
//! replaces each count by `(pairs + dependency) / count`, where `pairs` is the number of sources
//! times the number of targets that the two ends stand for. A vertex's dependency is then its own
//! count times the sum of what its children hold, and each term of that is an arc's score.
//!
//! A source is one word: its vertex, and above that how many sources it stands for.
//! A list may hold `NONE` in place of a target, which the sweeps pass over.

pub(crate) mod blocks;
mod count;
mod folding;
pub(crate) mod lanes;
mod lists;

pub use blocks::{Side, SweepInBlocks, WriteHeads};
pub use count::PathCount;
pub use folding::{
    CopyCoreArcs, CountCore, FindCentre, FoldTrees, GrowClusters, MarkSources, NumberCore, Trees,
    UnfoldScores,
};
pub use lanes::{Chunks, CutChunks, Lanes, SeedLanes, Sweep, SweepBackward, SweepForward, GROUP};
pub use lists::{BlankArcs, CountEdgeRows, ListMoves, MergeRuns, WriteEdgeRows};

use crate::Array;

/// What a backward sweep adds to.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    /// How many targets each vertex stands for. Absent if that is always one.
    pub weights: Array<u32>,
    pub vertices: Array<f64>,
    /// Optional: one for each entry of the out-lists.
    pub arcs: Array<f64>,
    /// 1 if a path counts for its own two ends, or else 0. With 1, nothing is folded.
    pub ends: f64,
}

impl Tally {
    /// The depth at which a backward sweep ends.
    #[inline(always)]
    pub fn last_depth(&self) -> u32 {
        (!self.arcs.is_present() && self.ends == 0.0) as u32
    }
}
