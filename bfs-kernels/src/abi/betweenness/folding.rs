//! Reduces a graph to its *core*, on which the sweeps run, and turns their scores into the graph's.
//!
//! A tree that hangs from the rest of an undirected graph is *folded* into the vertex that it hangs
//! from, which then stands for all its targets and sources. Each edge of the tree is on every path
//! between its two sides, so its scores follow from counting. The core has the other vertices that
//! have an arc, numbered anew. Its lists keep their lengths, with `NONE` for a folded vertex.

use crate::abi::build::Arcs;
use crate::{Array, Csr, Offsets, Quad};

/// Finds a vertex that is likely to be central.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FindCentre {
    pub outward: Csr,
    pub inward: Offsets,
    /// Zero at first: the greatest `lesser degree << 32 | !vertex`. A list that starts with four
    /// `NONE`s, as that of an avoided vertex does, counts as empty.
    pub best: Array<u64>,
}

/// What is known of the graph's vertices.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Trees {
    /// Of the out-lists and the in-lists.
    pub sides: [Offsets; 2],
    /// Optional: those of a whole search. Only what it reached is folded, and never its source.
    pub parents: Array<u32>,
    /// Zero at first, and two for each vertex: the other vertices of its tree, and its sources. The
    /// high half of both counts the children that have been added.
    pub sums: Array<u64>,
    /// Its number in the core, or `NONE`.
    pub numbers: Array<u32>,
    /// How many vertices that search reached and, zero at first, how many sources.
    pub reached: u64,
    pub reached_sources: Array<u32>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MarkSources {
    pub trees: Trees,
    pub sources: Array<u32>,
}

/// Adds each tree up, from its leaves. A thread may climb as many arcs as the search had levels.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FoldTrees(pub Trees);

/// Moves each vertex to the cluster with the lowest hash among its own and those of its first four
/// neighbours. Where each cluster's numbers are consecutive, neighbours share sectors of the cache.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GrowClusters {
    pub lists: Csr,
    /// The centre of each vertex's cluster. Absent while each is alone.
    pub before: Array<u32>,
    pub after: Array<u32>,
}

/// Counts the core's vertices in each cluster, and gives them numbers within it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CountCore {
    pub trees: Trees,
    pub centres: Array<u32>,
    /// Zero at first.
    pub sizes: Array<u64>,
}

/// Completes the numbers, once the sizes have been scanned, and describes the core's vertices.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NumberCore {
    pub counted: CountCore,
    /// The lengths of each one's out-list and in-list. They are one array if undirected.
    pub degrees: [Array<u64>; 2],
    /// See [`Tally`](super::Tally).
    pub weights: Array<u32>,
    /// In any order: `[number, sources, vertex, 0]` for those that stand for a source and have an
    /// out-arc, and their count, which is zero at first.
    pub sources: Array<Quad>,
    pub source_count: Array<u32>,
}

/// Fills the targets of `core`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CopyCoreArcs {
    pub arcs: Arcs,
    pub numbers: Array<u32>,
    pub core: Csr,
}

/// Adds up the scores of the graph's vertices, which are zero at first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct UnfoldScores {
    pub trees: Trees,
    pub core_scores: Array<f64>,
    pub scores: Array<f64>,
}
