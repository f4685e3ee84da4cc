//! The connected components of a graph.

use crate::support::host_memory;
use crate::{Grid, Result, Searcher, UNREACHED};
use std::time::{Duration, Instant};

/// The parts of a graph that no edge joins. Directions are ignored, so those of a directed graph
/// are its weak components. They are numbered from 0, in the order of their lowest vertices.
///
/// ```
/// use bfs_host::{Direction, Engine, Graph, Searcher};
///
/// let graph = Graph::from_edges(6, [(3, 0), (2, 4), (5, 4)], Direction::Directed)?;
/// let components = Searcher::new(&Engine::cpu().upload(&graph)?)?.components()?;
/// assert_eq!(components.labels(), [0, 1, 2, 0, 2, 2]);
/// assert_eq!((components.count(), components.largest()), (3, 3));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Components {
    labels: Vec<u32>,
    count: u32,
    largest: u32,
    /// The first component of that size.
    pub(super) largest_label: Option<u32>,
    elapsed: Duration,
}

impl Components {
    /// How many there are. A vertex with no edge is one, and a grid's blocked cell is not.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The number of vertices in the largest, or 0 if there is none.
    pub fn largest(&self) -> u32 {
        self.largest
    }

    /// The component of every vertex, or [`UNREACHED`] for a grid's blocked cell.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// As [`labels`](Self::labels), with no copy.
    pub fn into_labels(self) -> Vec<u32> {
        self.labels
    }

    /// The time that it took to find them.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

impl Searcher {
    /// Finds the graph's components. It needs the CPU engine.
    ///
    /// # Errors
    ///
    /// On a GPU, and if memory runs out.
    pub fn components(&mut self) -> Result<Components> {
        let started = Instant::now();
        let mut labels = self.workspace.link_components()?;
        let sizes = number(&mut labels, self.graph.grid.as_ref())?;
        let largest = sizes.iter().copied().max().unwrap_or(0);
        Ok(Components {
            labels,
            count: sizes.len() as u32,
            largest,
            largest_label: sizes
                .iter()
                .position(|&size| size == largest)
                .map(|at| at as u32),
            elapsed: started.elapsed(),
        })
    }
}

/// Replaces each vertex's link to a lower one by its component's number. Returns their sizes.
fn number(links: &mut [u32], grid: Option<&Grid>) -> Result<Vec<u32>> {
    let mut sizes = Vec::new();
    for vertex in 0..links.len() {
        let link = links[vertex] as usize;
        if link != vertex {
            links[vertex] = links[link];
            sizes[links[link] as usize] += 1;
        } else if grid.is_some_and(|grid| !grid.bit(vertex as u32)) {
            links[vertex] = UNREACHED;
        } else {
            links[vertex] = sizes.len() as u32;
            host_memory::reserve(&mut sizes, 1)?;
            sizes.push(1);
        }
    }
    Ok(sizes)
}
