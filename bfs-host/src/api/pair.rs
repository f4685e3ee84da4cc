//! One pair of vertices: how far apart they are, and by which way.

use super::options::{Options, option_methods};
use crate::engine::pairs::PairRequest;
use crate::{CancelToken, DeviceGraph, Query, Result, Searcher, UNREACHED};
use std::time::{Duration, Instant};

/// A source and a target, for [`Searcher::pair`] and [`Searcher::shortest_paths`].
///
/// ```
/// use bfs_host::{Direction, Engine, Graph, Pair, Searcher};
///
/// let ring = Graph::from_edges(5, (0..5).map(|v| (v, (v + 1) % 5)), Direction::Undirected)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&ring)?)?;
/// assert_eq!(searcher.pair(&Pair::new(0, 2))?.path(), Some(&[0, 1, 2][..]));
/// assert_eq!(searcher.pair(&Pair::new(0, 2).avoid(&[1]))?.depth(), Some(3));
/// assert_eq!(searcher.pair(&Pair::new(0, 2).avoid(&[1, 4]))?.depth(), None);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Pair<'a> {
    pub(crate) ends: [u32; 2],
    pub(crate) options: Options<'a>,
}

impl<'a> Pair<'a> {
    /// The way from `source` to `target`. They may be the same vertex.
    pub fn new(source: u32, target: u32) -> Self {
        Self {
            ends: [source, target],
            options: Options::NONE,
        }
    }

    option_methods!('a);

    /// The search from the source that stops at the target.
    pub(crate) fn query(&self) -> Query<'_> {
        Query {
            options: self.options.clone(),
            ..Query::new(&self.ends[..1]).targets(&self.ends[1..])
        }
    }
}

impl Options<'_> {
    pub(super) fn request<'a>(
        &'a self,
        graph: &'a DeviceGraph,
        paths: bool,
    ) -> Result<PairRequest<'a>> {
        CancelToken::check(self.cancel.as_ref())?;
        Ok(PairRequest {
            paths,
            max_depth: self.max_depth,
            reverse: graph.follows_in_edges(self.reverse)?,
            has_in_edges: graph.has_in_edges(),
            diagonal_grid: graph.diagonal_grid().filter(|_| paths),
            cancel: self.cancel.as_ref(),
            memory_limit: graph.memory_limit,
        })
    }
}

/// The answer for a [`Pair`].
#[derive(Clone, Debug)]
pub struct Route {
    path: Option<Vec<u32>>,
    reached: u32,
    elapsed: Duration,
}

impl Route {
    /// The number of edges on a shortest path, or `None` if there is none.
    pub fn depth(&self) -> Option<u32> {
        self.path().map(|path| path.len() as u32 - 1)
    }

    /// A shortest path, source first. Which of several it is can differ from run to run.
    pub fn path(&self) -> Option<&[u32]> {
        self.path.as_deref()
    }

    /// The number of vertices that the search reached from either end. It depends on the engine.
    pub fn reached(&self) -> u32 {
        self.reached
    }

    /// The time of the search. On a GPU, CUDA events take it.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

impl Searcher {
    /// Finds a shortest path for one pair. It searches from both ends, which on most
    /// graphs reaches a small part of what a [`Query`](crate::Query) with a target does.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search).
    pub fn pair(&mut self, pair: &Pair<'_>) -> Result<Route> {
        let started = Instant::now();
        self.prepare([&pair.ends, &[]], pair.options.avoided)?;
        let request = pair.options.request(&self.graph, true)?;
        let found = self.workspace.pair(&request, pair.ends)?;
        Ok(Route {
            path: (found.depth != UNREACHED).then_some(found.path),
            reached: found.reached,
            elapsed: found.elapsed.unwrap_or_else(|| started.elapsed()),
        })
    }
}
