//! One pair of vertices: how far apart they are, and by which way.

use crate::engine::avoided::Avoided;
use crate::engine::pairs::PairRequest;
use crate::{CancelToken, DeviceGraph, Result, Searcher, UNREACHED};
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
    pub(crate) options: PairOptions<'a>,
}

impl<'a> Pair<'a> {
    /// The way from `source` to `target`. They may be the same vertex.
    pub fn new(source: u32, target: u32) -> Self {
        Self {
            ends: [source, target],
            options: PairOptions::NONE,
        }
    }

    /// Ignores paths of more than `depth` edges.
    pub fn max_depth(mut self, depth: u32) -> Self {
        self.options.max_depth = depth;
        self
    }

    /// As [`Query::avoid`](crate::Query::avoid).
    pub fn avoid(mut self, vertices: &'a [u32]) -> Self {
        self.options.avoided.vertices = vertices;
        self
    }

    /// As [`Query::avoid_edges`](crate::Query::avoid_edges).
    pub fn avoid_edges(mut self, edges: &'a [[u32; 2]]) -> Self {
        self.options.avoided.edges = edges;
        self
    }

    /// Ends the search with [`Error::Cancelled`](crate::Error::Cancelled) once `token` is cancelled.
    pub fn cancel_with(mut self, token: &CancelToken) -> Self {
        self.options.cancel = Some(token.clone());
        self
    }
}

/// What one pair and many have in common.
#[derive(Clone, Debug)]
pub(crate) struct PairOptions<'a> {
    pub max_depth: u32,
    pub avoided: Avoided<'a>,
    pub cancel: Option<CancelToken>,
}

impl PairOptions<'_> {
    pub const NONE: Self = Self {
        max_depth: u32::MAX,
        avoided: Avoided::NOTHING,
        cancel: None,
    };

    pub(super) fn request<'a>(
        &'a self,
        graph: &'a DeviceGraph,
        paths: bool,
    ) -> Result<PairRequest<'a>> {
        CancelToken::check(self.cancel.as_ref())?;
        Ok(PairRequest {
            paths,
            max_depth: self.max_depth,
            reverse: false,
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
