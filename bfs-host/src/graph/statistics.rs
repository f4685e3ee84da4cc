//! A graph's out-degrees, summarised.

use crate::support::host_memory;
use crate::{Graph, Result};
use rayon::prelude::*;
use std::cmp::Reverse;

/// Out-degrees over all vertices. The blocked cells of a grid are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Degrees {
    pub min: u32,
    pub median: u32,
    pub mean: f64,
    pub max: u32,
    /// How many vertices have no out-edge.
    pub zero: u32,
}

/// Every vertex that can be a source, in order: all but the blocked cells of a grid.
pub fn all_sources(graph: &Graph<'_>) -> Result<Vec<u32>> {
    vertices_where(graph.vertex_count(), |vertex| is_usable(graph, vertex))
}

/// The vertices below `vertex_count` that pass `test`, in order.
pub fn vertices_where(vertex_count: u32, test: impl Fn(u32) -> bool) -> Result<Vec<u32>> {
    let mut vertices = host_memory::zeroed(vertex_count as usize)?;
    vertices.clear();
    vertices.extend((0..vertex_count).filter(|&vertex| test(vertex)));
    Ok(vertices)
}

fn is_usable(graph: &Graph<'_>, vertex: u32) -> bool {
    let grid = graph.grid();
    grid.is_none_or(|grid| grid.cell(vertex).is_some_and(|cell| grid.is_open(cell)))
}

fn usable_vertices(graph: &Graph<'_>) -> impl ParallelIterator<Item = u32> {
    let vertices = (0..graph.vertex_count()).into_par_iter();
    vertices.filter(|&vertex| is_usable(graph, vertex))
}

/// The lowest-numbered vertex of highest out-degree, if there is a vertex.
pub fn hub(graph: &Graph<'_>) -> Option<u32> {
    let rank = |&vertex: &u32| (Reverse(graph.out_degree(vertex)), vertex);
    let unbeatable = graph.grid().and_then(|grid| {
        let cells = usable_vertices(graph);
        cells.find_first(|&cell| graph.out_degree(cell) == grid.degree_bound())
    });
    unbeatable.or_else(|| usable_vertices(graph).min_by_key(rank))
}

/// All zero for a graph with no vertex.
pub fn degrees(graph: &Graph<'_>) -> Degrees {
    let degrees = || usable_vertices(graph).map(|vertex| graph.out_degree(vertex));
    let count_up_to = |limit: u32| degrees().filter(|&degree| degree <= limit).count();
    let (Some(min), Some(max)) = (degrees().min(), degrees().max()) else {
        return Degrees::default();
    };
    let count = degrees().count();

    // Bisecting for the median needs no copy of the degrees. It is at most twice the mean.
    let mean = graph.arc_count() as f64 / count as f64;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Connectivity, Direction, Grid};

    #[test]
    fn a_directed_graph_with_tied_hubs() {
        let edges = [(1, 0), (1, 2), (1, 3), (3, 0), (3, 1), (3, 2), (2, 0)];
        let graph = Graph::from_edges(5, edges, Direction::Directed).unwrap();
        assert_eq!(hub(&graph), Some(1));
        let Degrees {
            min,
            median,
            mean,
            max,
            zero,
        } = degrees(&graph);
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
                    (graph.arc_count(), hub(&graph)),
                    (lists.arc_count(), hub(&lists))
                );
            }
        }
    }

    #[test]
    fn blocked_cells_are_left_out() {
        let grid = Grid::new([4, 1, 1], Connectivity::Faces, |[x, ..]| x % 2 == 1).unwrap();
        let graph = Graph::from_grid(grid);
        assert_eq!(all_sources(&graph).unwrap(), [1, 3]);
        assert_eq!((hub(&graph), degrees(&graph).zero), (Some(1), 2));
    }
}
