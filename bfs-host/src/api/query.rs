//! What to search for.

use crate::engine::avoided::Avoided;
use crate::{CancelToken, Error, Result, Strategy};

/// One search, from all of its sources at once. A depth counts the edges from the nearest source.
///
/// ```
/// use bfs_host::{Direction, Engine, Graph, Query, Searcher};
///
/// let chain = Graph::from_edges(6, (0..5).map(|v| (v, v + 1)), Direction::Undirected)?;
/// let mut searcher = Searcher::new(&Engine::cpu().upload(&chain)?)?;
/// let search = searcher.search(&Query::new(&[0, 5]).nearest_sources())?;
/// assert_eq!(search.depths()?, [0, 1, 2, 2, 1, 0]);
/// assert_eq!(search.nearest_sources()?, [0, 0, 0, 5, 5, 5]);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Query<'a> {
    pub(crate) sources: &'a [u32],
    pub(crate) targets: Option<&'a [u32]>,
    pub(crate) parents: bool,
    pub(crate) nearest_sources: bool,
    pub(crate) max_depth: u32,
    pub(crate) reverse: bool,
    pub(crate) avoided: Avoided<'a>,
    pub(crate) strategy: Strategy,
    pub(crate) cancel: Option<CancelToken>,
}

impl<'a> Query<'a> {
    /// Depths from `sources`, which may repeat. There must be at least one.
    pub fn new(sources: &'a [u32]) -> Self {
        Self {
            sources,
            targets: None,
            parents: false,
            nearest_sources: false,
            max_depth: u32::MAX,
            reverse: false,
            avoided: Avoided::NOTHING,
            strategy: Strategy::Auto,
            cancel: None,
        }
    }

    /// Also records a parent for each vertex: an in-neighbour one level up, or itself for a source.
    /// Which of several valid parents is chosen can differ from run to run.
    pub fn parents(mut self) -> Self {
        self.parents = true;
        self
    }

    /// Also records the source that each vertex belongs to: the lowest-numbered of the nearest. A
    /// vertex and its parent belong to the same one.
    pub fn nearest_sources(mut self) -> Self {
        self.nearest_sources = true;
        self
    }

    /// Leaves vertices deeper than `depth` unreached. The cost follows what is reached.
    pub fn max_depth(mut self, depth: u32) -> Self {
        self.max_depth = depth;
        self
    }

    /// Stops once the first level that holds one of `targets` is complete. Implies
    /// [`parents`](Self::parents).
    pub fn targets(mut self, targets: &'a [u32]) -> Self {
        self.targets = Some(targets);
        self.parents()
    }

    /// Follows edges backwards, to find who can reach the sources.
    pub fn reverse(mut self) -> Self {
        self.reverse = true;
        self
    }

    /// Searches as if `vertices` had no edges. On a grid they act as blocked cells, whose corners
    /// are not cut. None may be a source or a target.
    pub fn avoid(mut self, vertices: &'a [u32]) -> Self {
        self.avoided.vertices = vertices;
        self
    }

    /// Searches as if the graph lacked `edges`, each given as `[from, to]` in the graph's own
    /// direction. One that it does lack has no effect.
    pub fn avoid_edges(mut self, edges: &'a [[u32; 2]]) -> Self {
        self.avoided.edges = edges;
        self
    }

    /// Forces a strategy.
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.strategy = strategy;
        self
    }

    /// Ends the search with [`Error::Cancelled`] once `token` is cancelled.
    pub fn cancel_with(mut self, token: &CancelToken) -> Self {
        self.cancel = Some(token.clone());
        self
    }

    /// Checks the vertices that it names against a graph's size, and against each other.
    pub(crate) fn check(&self, vertex_count: u32) -> Result<()> {
        if self.sources.is_empty() {
            return Err(Error::NoSources);
        }
        self.avoided.check(
            [self.sources, self.targets.unwrap_or_default()],
            vertex_count,
        )
    }
}
