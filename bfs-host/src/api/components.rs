//! The connected components of a graph.

use super::options::Options;
use crate::engine::backend::Labelling;
use crate::{Result, Searcher};
use std::time::{Duration, Instant};

/// The parts of a graph that no edge joins. Directions are ignored, so those of a directed graph
/// are its weak components. They are numbered from 0, in the order of their lowest vertices.
///
/// ```
/// use bfs_host::{Direction, Engine, Graph, Searcher};
///
/// let graph = Graph::from_edges(6, [(3, 0), (2, 4), (5, 4)], Direction::Directed)?;
/// let components = Searcher::new(&Engine::auto(0).upload(&graph)?)?.components()?;
/// assert_eq!(components.labels(), [0, 1, 2, 0, 2, 2]);
/// assert_eq!((components.count(), components.largest()), (3, 3));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Components {
    found: Labelling,
    elapsed: Duration,
}

impl Components {
    /// How many there are. A vertex with no edge is one, and a grid's blocked cell is not.
    pub fn count(&self) -> u32 {
        self.found.count
    }

    /// The number of vertices in the largest, or 0 if there is none.
    pub fn largest(&self) -> u32 {
        self.found.largest
    }

    /// The component of every vertex, or [`UNREACHED`](crate::UNREACHED) for a grid's blocked cell.
    pub fn labels(&self) -> &[u32] {
        &self.found.labels
    }

    /// As [`labels`](Self::labels), with no copy.
    pub fn into_labels(self) -> Vec<u32> {
        self.found.labels
    }

    /// The time that it took to find them.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

impl Searcher {
    /// Finds the graph's components.
    ///
    /// # Errors
    ///
    /// If memory runs out, or the driver fails.
    pub fn components(&mut self) -> Result<Components> {
        let started = Instant::now();
        self.prepare([&[], &[]], &Options::NONE)?;
        let found = self.workspace.components()?;
        Ok(Components {
            found,
            elapsed: started.elapsed(),
        })
    }
}
