//! What to search for.

use super::options::{Options, option_methods};
use crate::{Error, Result, Strategy};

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
    pub(crate) strategy: Strategy,
    pub(crate) options: Options<'a>,
}

impl<'a> Query<'a> {
    /// Depths from `sources`, which may repeat. There must be at least one.
    pub fn new(sources: &'a [u32]) -> Self {
        Self {
            sources,
            targets: None,
            parents: false,
            nearest_sources: false,
            strategy: Strategy::Auto,
            options: Options::NONE,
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

    /// Stops once the first level that holds one of `targets` is complete. Implies
    /// [`parents`](Self::parents).
    pub fn targets(mut self, targets: &'a [u32]) -> Self {
        self.targets = Some(targets);
        self.parents()
    }

    /// Forces a strategy.
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.strategy = strategy;
        self
    }

    option_methods!('a);

    /// Checks the vertices that it names against a graph's size, and against each other.
    pub(crate) fn check(&self, vertex_count: u32) -> Result<()> {
        if self.sources.is_empty() {
            return Err(Error::NoSources);
        }
        let ends = [self.sources, self.targets.unwrap_or_default()];
        self.options.avoided.check(ends, vertex_count)
    }
}
