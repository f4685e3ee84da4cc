//! How much device memory a graph needs.

use getset::CopyGetters;

/// The device memory for one graph and one searcher, in bytes.
///
/// A graph needs [`graph_bytes`](Self::graph_bytes) and [`searcher_bytes`](Self::searcher_bytes).
/// Together with the in-edges they come to at most 4 bytes an arc (8 if directed), 40 a vertex, and
/// 64 KiB. An upload [makes do with less](crate::Engine::with_memory_limit) where it must. The driver
/// rounds each of a dozen or so allocations up, by at most 2 MiB.
///
/// ```
/// use bfs_host::{Direction, MemoryPlan};
///
/// let plan = MemoryPlan::for_size(1_000_000, 30_000_000, Direction::Undirected)?;
/// assert!(plan.graph_bytes() + plan.searcher_bytes() <= 4 * 30_000_000 + 40 * 1_000_000);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, CopyGetters)]
#[getset(get_copy = "pub")]
pub struct MemoryPlan {
    /// The lists of out-neighbours, or a grid's mask. Zero for lists that the caller owns.
    pub(crate) graph_bytes: u64,
    /// A directed graph's lists of in-neighbours, for bottom-up steps and reverse searches.
    pub(crate) in_edge_bytes: u64,
    /// What is kept only to make searches faster.
    pub(crate) index_bytes: u64,
    /// Each searcher, whatever its queries. A batch takes more while it runs, if there is room.
    pub(crate) searcher_bytes: u64,
    /// The lists that are in [page-locked host memory](crate::Engine::with_host_memory), which no
    /// other figure here includes.
    pub(crate) host_bytes: u64,
    /// What the device needs, for a while, to build the lists from edges. Zero if the host builds
    /// them, as it does when less than this is free or allowed.
    pub(crate) building_bytes: u64,
    /// The most in use at any moment, building included.
    pub(crate) peak_bytes: u64,
}

impl MemoryPlan {
    /// The sum of the graph, its in-edges, its indexes and one searcher.
    pub fn total_bytes(&self) -> u64 {
        self.graph_bytes + self.in_edge_bytes + self.index_bytes + self.searcher_bytes
    }
}
