//! What an engine is asked about pairs of vertices, and what it answers.

use crate::{CancelToken, Grid};
use std::ops::{ControlFlow, Range};
use std::time::Duration;

/// The checked options for one pair or for many.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairRequest<'a> {
    pub paths: bool,
    /// `u32::MAX` for no limit.
    pub max_depth: u32,
    /// Only true on a directed graph that has its in-edges.
    pub reverse: bool,
    pub has_in_edges: bool,
    /// The grid, if it has diagonal moves and paths are wanted. They must then be straightened.
    pub diagonal_grid: Option<&'a Grid>,
    pub cancel: Option<&'a CancelToken>,
    /// The engine's cap on device memory, the graph and the searcher included.
    #[cfg_attr(not(any(feature = "gpu", feature = "emulator")), allow(dead_code))]
    pub memory_limit: u64,
}

/// Takes one pair's depth or `UNREACHED`, and its path, which is empty if not found or not wanted.
pub(crate) type PairSink<'a> = &'a mut dyn FnMut(u32, &[u32]) -> ControlFlow<()>;

/// The answer for one pair.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    /// Or `UNREACHED`.
    pub depth: u32,
    /// Empty if not found or not wanted.
    pub path: Vec<u32>,
    /// From either end.
    pub reached: u32,
    /// The device's time, if a device searched.
    pub elapsed: Option<Duration>,
}

/// The vertices and arcs that lie on a pair's shortest paths. All are empty if there is no path.
#[derive(Clone, Debug, Default)]
pub(crate) struct PathLayers {
    /// By depth, and then by number. So the source is first, and the target last.
    pub vertices: Vec<u32>,
    /// The places in `vertices` of each depth.
    pub layers: Vec<Range<usize>>,
    /// For each vertex in turn, the ascending places of those that can follow it.
    pub successors: Vec<u32>,
    /// Where each vertex's successors start, and where the last one's end.
    pub successor_starts: Vec<usize>,
}

impl PathLayers {
    pub fn successors_of(&self, place: usize) -> &[u32] {
        &self.successors[self.successor_starts[place]..self.successor_starts[place + 1]]
    }
}
