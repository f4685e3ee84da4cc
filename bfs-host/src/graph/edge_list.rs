//! Graphs as lists of edges in host memory, for timing what is built from them.

use super::generate::EdgeDraws;
use crate::support::host_memory;
use crate::{Direction, Generator, Graph, Result};

/// All of a generator's draws, with their self-loops and repeats.
pub fn drawn_edges(generator: Generator, seed: u64) -> Result<Vec<[u32; 2]>> {
    let draws = EdgeDraws::new(generator, seed)?;
    draws.to_vec(0..draws.count())
}

/// The edges of `graph`, an undirected one once.
pub fn edge_list(graph: &Graph<'_>) -> Result<Vec<[u32; 2]>> {
    let is_directed = graph.direction() == Direction::Directed;
    let mut edges = Vec::new();
    host_memory::reserve(
        &mut edges,
        (graph.arc_count() >> u32::from(!is_directed)) as usize,
    )?;
    for from in 0..graph.vertex_count() {
        let heads = graph.neighbors(from).filter(|&to| is_directed || from < to);
        edges.extend(heads.map(|to| [from, to]));
    }
    Ok(edges)
}
