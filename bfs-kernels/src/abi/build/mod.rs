//! Kernels that build and check adjacency lists.
//!
//! Each takes any number of blocks of any size, and no shared memory. Work is split by arcs or
//! slots and never by lists, so a hub costs no more than as many arcs elsewhere.

mod check;
mod edges;
mod scan;
mod symmetry;
mod tables;
mod transpose;

pub use check::{CheckOffsets, CheckTargets};
pub use edges::{CountEdges, Edges, InsertEdges};
pub use scan::{NarrowOffsets, ScanTiles, SumTiles};
pub use symmetry::{FindOneWayArc, InsertArcs, SumAsymmetry};
pub use tables::{CountKeys, PackKeys, Tables};
pub use transpose::{CountInArcs, ScatterInArcs};

/// How many consecutive elements a warp takes at a time, where it carries something along them.
pub const TILE: u64 = 1024;

/// Part of a graph's arcs: as many as one launch should take.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Arcs {
    pub graph: crate::Csr,
    pub first: u64,
    pub len: u64,
}
