//! Checks a pair's answer, and components, against serial searches.

use super::without::without;
use super::{check_length, describe, wrong};
use crate::support::host_memory;
use crate::{Components, Graph, Pair, Query, Result, UNREACHED, reference_depths};

/// Checks that `depth` is the pair's distance, and that `path`, if given, is a path of that length.
pub fn validate_route(
    graph: &Graph<'_>,
    pair: &Pair<'_>,
    depth: Option<u32>,
    path: Option<&[u32]>,
) -> Result<()> {
    let [source, target] = pair.ends;
    pair.options
        .avoided
        .check([&pair.ends, &[]], graph.vertex_count())?;
    let graph = without(graph, pair.options.avoided)?;
    let query = Query::new(&pair.ends[..1]).targets(&pair.ends[1..]);
    let depths = reference_depths(&graph, &query.max_depth(pair.options.max_depth))?;
    let (found, expected) = (depth.unwrap_or(UNREACHED), depths[target as usize]);
    if found != expected {
        let [found, expected] = [found, expected].map(|depth| describe("depth", depth));
        return wrong(format!(
            "the pair {source}, {target} has {found}, and should have {expected}"
        ));
    }
    match path {
        Some(path) => check_path(&graph, false, &depths, target, path),
        None => Ok(()),
    }
}

/// Checks that `path` leads down through `depths`, which are right, from a source to `target`.
pub(super) fn check_path(
    graph: &Graph<'_>,
    reverse: bool,
    depths: &[u32],
    target: u32,
    path: &[u32],
) -> Result<()> {
    let descends = path
        .iter()
        .zip(0..)
        .all(|(&at, depth)| depths.get(at as usize) == Some(&depth));
    if !descends || path.last() != Some(&target) {
        return wrong(format!("the path to vertex {target} is not a shortest one"));
    }
    for &[from, to] in path.array_windows() {
        let (tail, head) = if reverse { (to, from) } else { (from, to) };
        if !graph.neighbors(tail).any(|other| other == head) {
            return wrong(format!(
                "the path has no edge from vertex {from} to vertex {to}"
            ));
        }
    }
    Ok(())
}

/// Checks the labels, their count and the largest size.
pub fn validate_components(graph: &Graph<'_>, components: &Components) -> Result<()> {
    check_length("labels", components.labels(), graph.vertex_count())?;
    let graph = graph.to_undirected()?;
    let mut labels = host_memory::filled(graph.vertex_count() as usize, UNREACHED)?;
    let mut queue = host_memory::with_capacity(labels.len())?;
    let (mut count, mut largest) = (0, 0);
    for first in 0..graph.vertex_count() {
        if labels[first as usize] != UNREACHED || graph.grid().is_some_and(|grid| !grid.bit(first))
        {
            continue;
        }
        labels[first as usize] = count;
        queue.push(first);
        let mut size = 0;
        while let Some(from) = queue.pop() {
            size += 1;
            for to in graph.neighbors(from) {
                if std::mem::replace(&mut labels[to as usize], count) == UNREACHED {
                    queue.push(to);
                }
            }
        }
        (count, largest) = (count + 1, largest.max(size));
    }
    let mut compared = components.labels().iter().zip(&labels);
    if let Some(vertex) = compared.position(|(found, expected)| found != expected) {
        let expected = describe("component", labels[vertex]);
        return wrong(format!("vertex {vertex} should have {expected}"));
    }
    if (components.count(), components.largest()) != (count, largest) {
        return wrong(format!(
            "there should be {count} components, the largest of size {largest}"
        ));
    }
    Ok(())
}
