//! The plain serial search that the engines are tested against.

use super::avoiding::avoiding;
use super::{describe, wrong};
use crate::graph::{Adjacency, with_adjacency};
use crate::support::host_memory;
use crate::{CancelToken, Graph, Pair, Query, Result, UNREACHED};
use num_bigint::BigUint;
use std::mem::{replace, take};

/// The depths that `query` must give, from a textbook search on one thread.
///
/// [`validate`](crate::validate) is just as exact, and much faster on a large graph.
///
/// ```
/// use bfs_host::{Graph, Query, UNREACHED, reference_depths};
///
/// let chain = Graph::generate("chain:4".parse()?, 1)?;
/// let depths = reference_depths(&chain, &Query::new(&[0]).max_depth(2))?;
/// assert_eq!(depths, [0, 1, 2, UNREACHED]);
/// # Ok::<(), bfs_host::Error>(())
/// ```
///
/// # Errors
///
/// If there is no source, a source or target is not a vertex, the query is cancelled, or memory
/// runs out.
pub fn reference_depths(graph: &Graph<'_>, query: &Query<'_>) -> Result<Vec<u32>> {
    search(graph, query, |_, _| {})
}

/// Calls `on_arc(from, to)` for every arc that leads one level down, level by level.
fn search(
    graph: &Graph<'_>,
    query: &Query<'_>,
    mut on_arc: impl FnMut(usize, usize),
) -> Result<Vec<u32>> {
    query.check(graph.vertex_count())?;
    let mut graph = avoiding(graph, query.options.avoided)?;
    if query.options.reverse {
        graph = graph.transposed()?;
    }
    let vertex_count = graph.vertex_count() as usize;
    let mut depths = host_memory::filled(vertex_count, UNREACHED)?;
    let mut is_target: Vec<bool> = host_memory::zeroed(vertex_count)?;
    for &target in query.targets.unwrap_or_default() {
        is_target[target as usize] = true;
    }
    let mut queue = host_memory::with_capacity(vertex_count)?;
    let mut last_depth = query.options.max_depth;
    let mut reach = |vertex: u32, depth: u32, depths: &mut [u32], queue: &mut Vec<u32>| {
        if depths[vertex as usize] == UNREACHED && depth <= last_depth {
            depths[vertex as usize] = depth;
            queue.push(vertex);
            if is_target[vertex as usize] {
                last_depth = depth;
            }
        }
    };

    for &source in query.sources {
        reach(source, 0, &mut depths, &mut queue);
    }
    let mut head = 0;
    while let Some(&from) = queue.get(head) {
        CancelToken::check(query.options.cancel.as_ref())?;
        let depth = depths[from as usize] + 1;
        with_adjacency!(graph, |graph| for to in graph.neighbors(from) {
            reach(to, depth, &mut depths, &mut queue);
            if depths[to as usize] == depth {
                on_arc(from as usize, to as usize);
            }
        });
        head += 1;
    }
    Ok(depths)
}

/// The number of the pair's shortest paths.
pub(super) fn count_paths(graph: &Graph<'_>, pair: &Pair<'_>) -> Result<BigUint> {
    let (query, [source, target]) = (pair.query(), pair.ends.map(|end| end as usize));
    query.check(graph.vertex_count())?;
    // The paths to each vertex, and the last vertex that added to them: a list may have repeats.
    let mut counts = host_memory::with_capacity(graph.vertex_count() as usize)?;
    counts.resize(graph.vertex_count() as usize, (BigUint::ZERO, usize::MAX));
    counts[source].0 += 1u32;
    let (mut tail, mut to_tail) = (usize::MAX, BigUint::ZERO);
    search(graph, &query, |from, to| {
        if from != tail {
            (tail, to_tail) = (from, take(&mut counts[from].0));
        }
        if replace(&mut counts[to].1, from) != from {
            counts[to].0 += &to_tail;
        }
    })?;
    Ok(take(&mut counts[target].0))
}

/// Checks that each vertex belongs to the lowest-numbered of its nearest sources, and to the same
/// one as its parent. It runs a serial search. The query and the lengths have been checked.
pub(super) fn validate_nearest_sources(
    graph: &Graph<'_>,
    query: &Query<'_>,
    nearest_sources: &[u32],
    parents: Option<&[u32]>,
) -> Result<()> {
    let mut expected = host_memory::filled(nearest_sources.len(), UNREACHED)?;
    for &source in query.sources {
        expected[source as usize] = source;
    }
    search(graph, query, |from, to| {
        expected[to] = expected[to].min(expected[from])
    })?;

    for (vertex, (&found, &source)) in nearest_sources.iter().zip(&expected).enumerate() {
        if found != source {
            let [found, source] = [found, source].map(|label| describe("nearest source", label));
            return wrong(format!(
                "vertex {vertex} has {found}, and should have {source}"
            ));
        }
        let parent = parents.map_or(vertex, |parents| parents[vertex] as usize);
        if source != UNREACHED && expected.get(parent) != Some(&source) {
            return wrong(format!(
                "vertex {vertex} belongs to source {source}, and its parent {parent} does not"
            ));
        }
    }
    Ok(())
}
