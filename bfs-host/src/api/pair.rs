//! One pair of vertices: how far apart they are, and by which way.

use super::options::{Options, option_methods};
use super::planner::{Ends, Found, Planner};
use crate::engine::scouts::Errand;
use crate::support::host_memory;
use crate::{Backend, Query, Result, Searcher};
use getset::CopyGetters;
use std::ops::ControlFlow;
use std::slice::from_ref;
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

/// The answer for a [`Pair`].
#[derive(Clone, Debug, CopyGetters)]
pub struct Route {
    path: Option<Vec<u32>>,
    /// The number of vertices that the search reached from either end. It depends on the engine.
    #[getset(get_copy = "pub")]
    reached: u32,
    /// The time of the search. On a GPU, CUDA events take it.
    #[getset(get_copy = "pub")]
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
        let scope = self.prepare([&pair.ends, &[]], &pair.options)?;
        let (mut path, mut reached) = (Ok(Vec::new()), 0);
        let each = &mut |found: Found<'_>| {
            (path, reached) = (host_memory::copied(found.output), found.reached);
            ControlFlow::Continue(())
        };
        let (workspace, diagonals) = self.workspace_and_diagonals();
        let planner = Planner::new(Ends::List(from_ref(&pair.ends)), Errand::Path, scope, each);
        let on_device = planner.straightening(diagonals).run(workspace)?;
        Ok(Route {
            path: Some(path?).filter(|path| !path.is_empty()),
            reached,
            elapsed: match self.graph.backend() {
                Backend::Gpu => on_device,
                Backend::Cpu => started.elapsed(),
            },
        })
    }
}
