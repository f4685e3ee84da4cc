//! Stops a search from another thread.

use crate::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Stops searches and batches from another thread. Clones share one flag, which is never cleared.
///
/// ```
/// use bfs_host::{CancelToken, Direction, Engine, Error, Graph, Query, Searcher};
///
/// let graph = Graph::from_edges(2, [(0, 1)], Direction::Directed)?;
/// let mut searcher = Searcher::new(&Engine::cpu().upload(&graph)?)?;
/// let token = CancelToken::new();
/// token.cancel();
/// let outcome = searcher.search(&Query::new(&[0]).cancel_with(&token));
/// assert!(matches!(outcome, Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes all work that has this token end soon, with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn check(token: Option<&Self>) -> Result<()> {
        if token.is_some_and(Self::is_cancelled) {
            return Err(Error::Cancelled);
        }
        Ok(())
    }
}
