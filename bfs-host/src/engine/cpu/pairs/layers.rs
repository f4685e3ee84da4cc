//! All the shortest paths of a pair, traced outwards from where its two searches met.

use super::both_ends::BothEnds;
use crate::engine::cpu::CpuGraph;
use crate::engine::cpu::state::State;
use crate::engine::pairs::PathLayers;
use crate::graph::{Adjacency, with_adjacency};
use crate::support::host_memory::{self, reserve};
use crate::{CancelToken, Result};

/// `middle` is what `searches.meet` returned for a forward search.
pub(super) fn trace(
    graph: &CpuGraph,
    searches: &BothEnds<'_>,
    mut middle: Vec<u32>,
    cancel: Option<&CancelToken>,
) -> Result<PathLayers> {
    if middle.is_empty() {
        return Ok(PathLayers::default());
    }
    middle.sort_unstable();
    let mut paths = PathLayers {
        layers: std::iter::once(0..middle.len()).collect(),
        vertices: middle,
        ..PathLayers::default()
    };
    descend(&mut paths, graph, true, &searches.near.state, cancel)?;
    turn_round(&mut paths);
    descend(&mut paths, graph, false, &searches.far.state, cancel)?;
    connect(&mut paths, graph, cancel)?;
    Ok(paths)
}

/// Adds the layers that lead from the last one to where `search` began, against its direction.
fn descend(
    paths: &mut PathLayers,
    graph: &CpuGraph,
    reverse: bool,
    search: &State,
    cancel: Option<&CancelToken>,
) -> Result<()> {
    let (lists, gate) = (&graph.sides(reverse)?.0.lists, graph.gate(reverse));
    let (mut layer, mut next) = (paths.layers[paths.layers.len() - 1].clone(), Vec::new());
    for depth in (0..search.depth(paths.vertices[layer.start])).rev() {
        CancelToken::check(cancel)?;
        with_adjacency!(lists, |lists| for &from in &paths.vertices[layer.clone()] {
            reserve(&mut next, lists.degree(from) as usize)?;
            let is_next = |&to: &u32| search.depth(to) == depth && gate.allows(from, to);
            next.extend(lists.neighbors(from).filter(is_next));
        });
        next.sort_unstable();
        next.dedup();
        layer = layer.end..layer.end + next.len();
        reserve(&mut paths.vertices, next.len())?;
        reserve(&mut paths.layers, 1)?;
        paths.vertices.append(&mut next);
        paths.layers.push(layer.clone());
    }
    Ok(())
}

/// Reverses the order of the layers. Each stays ascending.
fn turn_round(paths: &mut PathLayers) {
    let len = paths.vertices.len();
    paths.vertices.reverse();
    paths.layers.reverse();
    for layer in &mut paths.layers {
        *layer = len - layer.end..len - layer.start;
        paths.vertices[layer.clone()].reverse();
    }
}

/// Finds the arcs from each layer to the next. A list may be in any order, and have repeats.
fn connect(paths: &mut PathLayers, graph: &CpuGraph, cancel: Option<&CancelToken>) -> Result<()> {
    let (gate, mut places) = (graph.gate(false), Vec::new());
    paths.successor_starts = host_memory::with_capacity(paths.vertices.len() + 1)?;
    for [layer, next] in paths.layers.array_windows() {
        CancelToken::check(cancel)?;
        let place_of = |to| paths.vertices[next.clone()].binary_search(&to).ok();
        with_adjacency!(
            graph.forward.lists,
            |lists| for &from in &paths.vertices[layer.clone()] {
                reserve(&mut places, lists.degree(from) as usize)?;
                let allowed = lists.neighbors(from).filter(|&to| gate.allows(from, to));
                places.extend(
                    allowed
                        .filter_map(place_of)
                        .map(|place| (next.start + place) as u32),
                );
                places.sort_unstable();
                places.dedup();
                paths.successor_starts.push(paths.successors.len());
                reserve(&mut paths.successors, places.len())?;
                paths.successors.append(&mut places);
            }
        );
    }
    // The target has none.
    paths.successor_starts.extend([paths.successors.len(); 2]);
    Ok(())
}
