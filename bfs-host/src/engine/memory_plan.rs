//! How much device memory a graph needs.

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryPlan {
    pub(crate) graph_bytes: u64,
    pub(crate) in_edge_bytes: u64,
    pub(crate) index_bytes: u64,
    pub(crate) searcher_bytes: u64,
    pub(crate) host_bytes: u64,
    pub(crate) building_bytes: u64,
    pub(crate) peak_bytes: u64,
}

impl MemoryPlan {
    /// The lists of out-neighbours, or a grid's mask. Zero for lists that the caller owns.
    pub fn graph_bytes(&self) -> u64 {
        self.graph_bytes
    }

    /// A directed graph's lists of in-neighbours, for bottom-up steps and reverse searches.
    pub fn in_edge_bytes(&self) -> u64 {
        self.in_edge_bytes
    }

    /// What is kept only to make searches faster.
    pub fn index_bytes(&self) -> u64 {
        self.index_bytes
    }

    /// Each searcher, whatever its queries. A batch takes more while it runs, if there is room.
    pub fn searcher_bytes(&self) -> u64 {
        self.searcher_bytes
    }

    /// The sum of the four parts.
    pub fn total_bytes(&self) -> u64 {
        self.graph_bytes + self.in_edge_bytes + self.index_bytes + self.searcher_bytes
    }

    /// The lists that are in [page-locked host memory](crate::Engine::with_host_memory), which no
    /// other figure here includes.
    pub fn host_bytes(&self) -> u64 {
        self.host_bytes
    }

    /// What the device needs, for a while, to build the lists from edges. Zero if the host builds
    /// them, as it does when less than this is free or allowed.
    pub fn building_bytes(&self) -> u64 {
        self.building_bytes
    }

    /// The most in use at any moment, building included.
    pub fn peak_bytes(&self) -> u64 {
        self.peak_bytes
    }
}
