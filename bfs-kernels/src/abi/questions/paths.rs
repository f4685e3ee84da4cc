//! The arcs that lie on a pair's shortest paths.

use super::ArcPass;
use crate::{Array, Avoiding};

/// Lists them as `[tail, head]`, in any order and as far as they fit, and counts them all.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TracePaths<G> {
    pub pass: ArcPass,
    pub graph: Avoiding<G>,
    /// Each vertex's distance from the source, and to the target, as far as `length`.
    pub from_source: Array<u32>,
    pub to_target: Array<u32>,
    pub arcs: Array<u64>,
    /// One word, which starts at zero.
    pub count: Array<u64>,
    /// The arcs on each path.
    pub length: u64,
}
