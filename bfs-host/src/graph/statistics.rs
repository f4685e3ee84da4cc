//! A graph's out-degrees, summarised.

use crate::Graph;
use rayon::prelude::*;
use std::cmp::Reverse;

/// A summary of the out-degrees of a graph's [vertices](Graph::vertices).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Degrees {
    /// The lowest.
    pub min: u32,
    /// The middle one, or the lower of two.
    pub median: u32,
    /// The arcs for each vertex.
    pub mean: f64,
    /// The highest.
    pub max: u32,
    /// How many vertices have no out-edge.
    pub zero: u32,
}

impl Graph<'_> {
    /// Every vertex that a search can start from, in order: all but the blocked cells of a grid.
    pub fn vertices(&self) -> impl Iterator<Item = u32> {
        (0..self.vertex_count()).filter(|&vertex| self.is_open(vertex))
    }

    /// The lowest-numbered vertex of highest out-degree, if there is a vertex.
    pub fn hub(&self) -> Option<u32> {
        let rank = |&vertex: &u32| (Reverse(self.out_degree(vertex)), vertex);
        let unbeatable = self.grid().and_then(|grid| {
            (self.par_vertices()).find_first(|&cell| self.out_degree(cell) == grid.degree_bound())
        });
        unbeatable.or_else(|| self.par_vertices().min_by_key(rank))
    }

    /// Its out-degrees, summarised. All are zero for a graph with no vertex.
    pub fn degrees(&self) -> Degrees {
        let degrees = || self.par_vertices().map(|vertex| self.out_degree(vertex));
        let count_up_to = |limit: u32| degrees().filter(|&degree| degree <= limit).count();
        let (Some(min), Some(max)) = (degrees().min(), degrees().max()) else {
            return Degrees::default();
        };
        let count = degrees().count();

        // Bisecting for the median needs no copy of the degrees. It is at most twice the mean.
        let mean = self.arc_count() as f64 / count as f64;
        let (mut median, mut high) = (min, max.min((2.0 * mean) as u32));
        while median < high {
            let middle = median.midpoint(high);
            if 2 * count_up_to(middle) >= count {
                high = middle;
            } else {
                median = middle + 1;
            }
        }
        Degrees {
            min,
            median,
            mean,
            max,
            zero: count_up_to(0) as u32,
        }
    }

    fn is_open(&self, vertex: u32) -> bool {
        self.grid().is_none_or(|grid| grid.bit(vertex))
    }

    fn par_vertices(&self) -> impl ParallelIterator<Item = u32> {
        let vertices = (0..self.vertex_count()).into_par_iter();
        vertices.filter(|&vertex| self.is_open(vertex))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Connectivity, Direction, Grid};

    #[test]
    fn a_directed_graph_with_tied_hubs() {
        let edges = [(1, 0), (1, 2), (1, 3), (3, 0), (3, 1), (3, 2), (2, 0)];
        let graph = Graph::from_edges(5, edges, Direction::Directed).unwrap();
        assert_eq!(graph.hub(), Some(1));
        let Degrees {
            min,
            median,
            mean,
            max,
            zero,
        } = graph.degrees();
        assert_eq!((min, median, mean, max, zero), (0, 1, 1.4, 3, 2));
    }

    #[test]
    fn a_grid_with_no_obstacle_agrees_with_its_lists() {
        for size in [
            [1, 1, 1],
            [7, 1, 1],
            [2, 16, 1],
            [5, 7, 1],
            [3, 2, 4],
            [4, 3, 5],
        ] {
            for connectivity in [Connectivity::Faces, Connectivity::All] {
                let grid = Grid::all_open(size, connectivity).unwrap();
                assert_eq!(grid, Grid::new(size, connectivity, |_| true).unwrap());
                let graph = Graph::from_grid(grid);
                let arcs = (0..graph.vertex_count())
                    .flat_map(|from| graph.neighbors(from).map(move |to| (from, to)));
                let lists = Graph::from_edges(graph.vertex_count(), arcs, Direction::Directed);
                let lists = lists.unwrap();
                assert_eq!(
                    (graph.arc_count(), graph.hub()),
                    (lists.arc_count(), lists.hub())
                );
            }
        }
    }

    #[test]
    fn blocked_cells_are_left_out() {
        let grid = Grid::new([4, 1, 1], Connectivity::Faces, |[x, ..]| x % 2 == 1).unwrap();
        let graph = Graph::from_grid(grid);
        assert!(graph.vertices().eq([1, 3]));
        assert_eq!((graph.hub(), graph.degrees().zero), (Some(1), 2));
    }
}
