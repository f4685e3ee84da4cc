//! What benchmarks and betweenness ask of a graph, beyond the public API.

use super::{Adjacency, Direction, Graph, with_adjacency};
use crate::support::host_memory;
use crate::{Result, UNREACHED};
use rayon::prelude::*;

/// The edges with both ends reached, an undirected edge once. `depths` must be a valid result.
pub fn edges_among_reached(graph: &Graph<'_>, depths: &[u32]) -> u64 {
    let undirected = graph.direction() == Direction::Undirected;
    let is_reached = |&vertex: &u32| depths[vertex as usize] != UNREACHED;
    let last_depth = depths.par_iter().filter(|&&depth| depth != UNREACHED).max();
    let arcs: u64 = with_adjacency!(graph, |graph| {
        let count = |vertex: u32| {
            // In an undirected graph, only the last level can have unreached neighbours.
            if undirected && depths.get(vertex as usize) != last_depth {
                graph.degree(vertex).into()
            } else {
                graph.neighbors(vertex).filter(is_reached).count() as u64
            }
        };
        let vertices = (0..graph.vertex_count()).into_par_iter();
        vertices.filter(is_reached).map(count).sum()
    });
    if undirected { arcs / 2 } else { arcs }
}

/// The edges of `graph`, an undirected one once. They ascend if its lists do.
pub fn edge_list(graph: &Graph<'_>) -> Result<Vec<[u32; 2]>> {
    let is_directed = graph.direction() == Direction::Directed;
    let edges = (0..graph.vertex_count()).flat_map(|from| {
        let is_listed = move |&to: &u32| is_directed || from < to;
        let heads = graph.neighbors(from).filter(is_listed);
        heads.map(move |to| [from, to])
    });
    let count = graph.arc_count() >> u32::from(!is_directed);
    host_memory::collect(count as usize, edges)
}
