//! What benchmarks and tests ask of a graph, beyond the public API.

use super::{Adjacency, Csr, Direction, Form, Graph, Offsets, Storage, with_adjacency};
use crate::support::host_memory;
use crate::{Result, UNREACHED};
use rayon::prelude::*;

/// The edges with both ends reached, an undirected edge once. `depths` must be a valid result.
pub fn edges_among_reached(graph: &Graph<'_>, depths: &[u32]) -> u64 {
    let undirected = graph.direction() == Direction::Undirected;
    let is_reached = |vertex: &u32| {
        depths
            .get(*vertex as usize)
            .is_some_and(|&at| at != UNREACHED)
    };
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

/// The same graph with 64-bit offsets, so that the wide path can be tested at a small size. A grid
/// has no offsets, and stays as it is.
pub fn with_wide_offsets<'a>(graph: &Graph<'a>) -> Result<Graph<'a>> {
    let Form::Csr(csr) = graph.form() else {
        return Ok(graph.clone());
    };
    let mut offsets = host_memory::zeroed(csr.offsets.len())?;
    let places = offsets.par_iter_mut().enumerate();
    places.for_each(|(index, offset)| *offset = csr.offsets.get(index));
    let wide = Csr {
        offsets: Offsets::Wide(Storage::shared(offsets)),
        ..csr.clone()
    };
    Ok(Graph::from_valid_csr(wide, graph.direction()))
}
