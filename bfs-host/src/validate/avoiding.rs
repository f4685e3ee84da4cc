//! The graph that is left when a query's avoided vertices and edges are really taken out.

use crate::api::avoided::Avoided;
use crate::support::bitmap::Bitmap;
use crate::{Direction, Graph, Grid, Result};
use std::collections::HashSet;

/// `avoided` has been checked against the graph.
pub(super) fn avoiding<'g>(graph: &Graph<'g>, avoided: Avoided<'_>) -> Result<Graph<'g>> {
    if avoided.is_empty() {
        return Ok(graph.clone());
    }
    let vertices = Bitmap::new(graph.vertex_count())?;
    for &vertex in avoided.vertices {
        vertices.insert(vertex);
    }
    let edges: HashSet<[u32; 2]> = avoided.edges.iter().copied().collect();
    let both_ways = graph.direction() == Direction::Undirected;
    let keep = |from, to| {
        let is_avoided = edges.contains(&[from, to]) || both_ways && edges.contains(&[to, from]);
        !(is_avoided || vertices.contains(from) || vertices.contains(to))
    };
    let Some(grid) = graph.grid() else {
        return graph.filtered(keep);
    };
    let is_open =
        |cell| grid.is_open(cell) && grid.vertex(cell).is_some_and(|at| !vertices.contains(at));
    Graph::from_grid(Grid::new(grid.size(), grid.connectivity(), is_open)?).filtered(keep)
}
