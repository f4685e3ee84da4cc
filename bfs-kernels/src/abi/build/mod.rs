//! Kernels that build and check adjacency lists.
//!
//! All but the sort's take any number of blocks of any size, and no shared memory. Work is split
//! by arcs and never by lists, so a hub costs no more than as many arcs elsewhere.

mod check;
mod edges;
mod scan;
mod sort;
mod sorted;
mod symmetry;
mod transpose;

pub use check::{CheckOffsets, CheckTargets};
pub use edges::{GatherIds, IdColumn, JoinEnds};
pub use scan::{scan_room, KeepLowBits, ScanTiles, SumTiles};
pub use sort::*;
pub use sorted::{CountDistinct, Distinct, FindStarts, Groups, PackDistinct};
pub use symmetry::SumAsymmetry;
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
