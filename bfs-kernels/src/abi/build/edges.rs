//! The two passes over an edge list: one sizes each vertex's set, and the other fills it.

use super::Tables;
use crate::Array;

/// Part of an edge list whose ids are all in range. Self-loops are skipped.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Edges {
    /// The source in the low half, and the target in the high one.
    pub pairs: Array<u64>,
    /// Not zero if each edge stands for its reverse too.
    pub undirected: u64,
}

/// Adds to `degrees`, one for each vertex, the arcs that leave it, repeats included.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CountEdges {
    pub edges: Edges,
    pub degrees: Array<u64>,
}

/// Puts the arcs into `tables`, and takes each repeat off `degrees`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct InsertEdges {
    pub edges: Edges,
    pub tables: Tables,
    pub degrees: Array<u64>,
}
