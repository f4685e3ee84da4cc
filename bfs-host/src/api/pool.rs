//! Searchers that threads take turns with.

use crate::{DeviceGraph, Error, Searcher};
use std::sync::{Mutex, PoisonError};

/// Lends each caller an idle [`Searcher`], or a new one. So it holds as many as were ever in use at
/// once.
///
/// ```
/// use bfs_host::{Engine, Graph, SearcherPool};
///
/// let chain = Graph::generate("chain:3".parse()?, 1)?;
/// let pool = SearcherPool::new(&Engine::auto(0).upload(&chain)?);
/// std::thread::scope(|scope| {
///     scope.spawn(|| assert_eq!(pool.with(|searcher| searcher.run(0)).unwrap(), [0, 1, 2]));
///     scope.spawn(|| assert_eq!(pool.with(|searcher| searcher.run(2)).unwrap(), [2, 1, 0]));
/// });
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Debug)]
pub struct SearcherPool {
    idle: Mutex<Vec<Searcher>>,
    graph: DeviceGraph,
}

impl SearcherPool {
    /// A pool that has no searcher yet.
    pub fn new(graph: &DeviceGraph) -> Self {
        Self {
            idle: Mutex::default(),
            graph: graph.clone(),
        }
    }

    /// What its searchers search.
    pub fn graph(&self) -> &DeviceGraph {
        &self.graph
    }

    /// Runs `work` with a searcher that nobody else has meanwhile.
    ///
    /// # Errors
    ///
    /// Those of `work`, and of [`Searcher::new`].
    pub fn with<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&mut Searcher) -> Result<T, E>,
    ) -> Result<T, E> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let searcher = idle().pop();
        let mut searcher = searcher.map_or_else(|| Searcher::new(&self.graph), Ok)?;
        let outcome = work(&mut searcher);
        idle().push(searcher);
        outcome
    }
}
