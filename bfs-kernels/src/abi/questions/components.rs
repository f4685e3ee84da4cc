//! Weak components by union-find, in the order in which the kernels run.
//!
//! In `links`, each vertex names a lower one of its tree, and a root names itself. The *core* is a
//! bitmap of vertices that are known to be connected, such as those that one search has reached.
//! It is optional.

use super::ArcPass;
use crate::Array;

/// Lowers the one word of `lowest` to the core's first vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FindLowest {
    pub core: Array<u32>,
    pub lowest: Array<u32>,
}

/// Makes one tree of the core, and one of each other vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PlantForest {
    pub core: Array<u32>,
    pub lowest: Array<u32>,
    pub links: Array<u32>,
}

/// Joins each vertex outside the core to all in its list.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct JoinTrees<G> {
    pub pass: ArcPass,
    pub graph: G,
    pub core: Array<u32>,
    pub links: Array<u32>,
}

/// Gives each vertex its root, or `NONE` if it is a blocked cell.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FindRoots {
    pub links: Array<u32>,
    /// Optional: a bitmap of a grid's open cells.
    pub open: Array<u32>,
    pub roots: Array<u32>,
    /// Zero at first. Each root gets the number of other vertices in its tree.
    pub members: Array<u32>,
    /// A bitmap of the roots, and how many there are in each of its words.
    pub root_bits: Array<u32>,
    pub root_counts: Array<u64>,
}

/// Replaces each of `roots` by the number of roots below it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NumberComponents {
    pub roots: Array<u32>,
    pub members: Array<u32>,
    pub root_bits: Array<u32>,
    /// The roots before each word of `root_bits`.
    pub ranks: Array<u64>,
    /// One word, zero at first. Its high half gets the largest size, and its low half the
    /// complement of the first component of that size.
    pub largest: Array<u64>,
}
