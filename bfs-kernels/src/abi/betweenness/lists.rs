//! Makes the lists that the sweeps follow, where the graph's own will not do, and turns the scores
//! of arcs into rows of edges.

use super::Trees;
use crate::abi::build::Arcs;
use crate::{Array, AvoidBits, Avoiding, Csr, Occupancy, Offsets};

/// Writes a grid's moves as lists, with an entry for each move of each cell.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ListMoves {
    pub grid: Avoiding<Occupancy>,
    pub offsets: Array<u64>,
    pub targets: Array<u32>,
}

/// Copies the targets to `into`, with `NONE` for a self-loop, for an entry that repeats the one
/// before it, and for an arc that is avoided or has an avoided end.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BlankArcs {
    pub arcs: Arcs,
    pub avoided: AvoidBits,
    pub into: Array<u32>,
}

/// A pass of a merge sort of each list: joins its sorted runs of `1 << shift` entries in pairs.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MergeRuns {
    pub arcs: Arcs,
    pub into: Array<u32>,
    pub shift: u32,
}

/// Counts the rows of each vertex: its arcs or, if undirected, those to higher vertices.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CountEdgeRows {
    /// Sorted.
    pub lists: Csr,
    pub counts: Array<u64>,
    pub is_directed: u32,
}

/// Writes those rows. An undirected edge gets the scores of both its arcs.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct WriteEdgeRows {
    pub arcs: Arcs,
    pub trees: Trees,
    /// Where the core's lists start among `arc_scores`.
    pub core: Offsets,
    pub arc_scores: Array<f64>,
    /// The first row of each vertex.
    pub starts: Array<u64>,
    /// `[tail, head]`.
    pub ends: Array<u64>,
    pub scores: Array<f64>,
    pub is_directed: u32,
}
