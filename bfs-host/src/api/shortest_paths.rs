//! Every shortest path of one pair.

use crate::engine::pairs::PathLayers;
use crate::{Error, Pair, Result, Searcher};
use num_bigint::BigUint;
use std::sync::Arc;

/// All the shortest paths of a [`Pair`]. However many there are, it holds only the vertices and
/// edges that lie on one. Paths that pass the same vertices count as one.
///
/// ```
/// use bfs_host::{Engine, Graph, Pair, Searcher};
///
/// let grid = Graph::generate("grid:40x40".parse()?, 1)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&grid)?)?;
/// let near = searcher.shortest_paths(&Pair::new(0, 41))?;
/// assert!(near.iter().eq([[0, 1, 41], [0, 40, 41]]));
/// let across = searcher.shortest_paths(&Pair::new(0, 1599))?;
/// assert_eq!(across.count(), "27217014869199032015600");
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ShortestPaths(Arc<PathLayers>);

impl ShortestPaths {
    /// The number of edges on each, or `None` if there is no path.
    pub fn depth(&self) -> Option<u32> {
        (self.0.layers.len() as u32).checked_sub(1)
    }

    /// How many there are, in decimal: the number may be too large for any integer type.
    pub fn count(&self) -> String {
        // The paths from the source to each vertex of one layer.
        let mut counts = vec![BigUint::from(!self.0.layers.is_empty())];
        for [layer, next] in self.0.layers.array_windows() {
            let mut next_counts = vec![BigUint::ZERO; next.len()];
            for (place, count) in layer.clone().zip(counts) {
                let Some((&first, others)) = self.0.successors_of(place).split_first() else {
                    continue;
                };
                for &successor in others {
                    next_counts[successor as usize - next.start] += &count;
                }
                let sum = &mut next_counts[first as usize - next.start];
                *sum = std::mem::take(sum) + count;
            }
            counts = next_counts;
        }
        counts[0].to_string()
    }

    /// The paths, each with its source first, in ascending order of their vertices' numbers. Each
    /// is made when it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Vec<u32>> + Send + Sync + use<> {
        let paths = Arc::clone(&self.0);
        // The current path, as places among the vertices.
        let mut places: Vec<u32> = paths.vertices.first().map(|_| 0).into_iter().collect();
        std::iter::from_fn(move || {
            while let Some(&next) = paths.successors_of(*places.last()? as usize).first() {
                places.push(next);
            }
            let path = places
                .iter()
                .map(|&place| paths.vertices[place as usize])
                .collect();
            while let (Some(taken), Some(&fork)) = (places.pop(), places.last()) {
                let choices = paths.successors_of(fork as usize);
                if let Some(&next) = choices.get(choices.partition_point(|&place| place <= taken)) {
                    places.push(next);
                    break;
                }
            }
            Some(path)
        })
    }
}

impl Searcher {
    /// Finds every shortest path for one pair.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search), and if the graph's in-edges were dropped.
    pub fn shortest_paths(&mut self, pair: &Pair<'_>) -> Result<ShortestPaths> {
        self.prepare([&pair.ends, &[]], pair.options.avoided)?;
        let request = pair.options.request(&self.graph, false)?;
        if !request.has_in_edges {
            return Err(Error::InEdgesDropped);
        }
        if request.reverse {
            return Err(Error::invalid_argument(
                "all shortest paths need the edges' own direction",
            ));
        }
        let layers = self.workspace.shortest_paths(&request, pair.ends)?;
        Ok(ShortestPaths(Arc::new(layers)))
    }
}
