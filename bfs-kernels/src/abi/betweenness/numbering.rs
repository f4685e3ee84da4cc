//! Numbers vertices so that neighbours are close, and their stamps share sectors of the cache.
//!
//! Each vertex joins the cluster of the vertex with the lowest hash within a few arcs, and the
//! clusters are numbered one after another. The lists stay as they are.

use crate::{Array, Csr};

/// Each array is the inverse of the other. If both are absent, vertices keep their numbers.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Numbering {
    pub numbers: Array<u32>,
    pub vertices: Array<u32>,
}

/// Moves each vertex to the best cluster among its own and those of its first four neighbours.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GrowClusters {
    pub lists: Csr,
    /// The centre of each vertex's cluster. Absent while each is alone.
    pub before: Array<u32>,
    pub after: Array<u32>,
    /// Only in the last round, and zero at first: each cluster's size. `ranks` then gets each
    /// vertex's place in its cluster.
    pub sizes: Array<u64>,
    pub ranks: Array<u32>,
}

/// Turns the ranks, which are in `numbering.numbers`, into numbers.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NumberClusters {
    pub centres: Array<u32>,
    /// The first number of each cluster.
    pub starts: Array<u64>,
    pub numbering: Numbering,
}

/// Adds scores that are kept by number to those that are kept by vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AddByVertex {
    pub numbering: Numbering,
    pub by_number: Array<f64>,
    pub by_vertex: Array<f64>,
}
