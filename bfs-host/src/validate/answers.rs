//! Checks all that each kind of question answers. A wrong answer is `Error::WrongResult`.

use super::avoiding::avoiding;
use super::oracle::{count_paths, validate_nearest_sources};
use super::{check_length, describe, reference_depths, validate, wrong};
use crate::api::avoided::Avoided;
use crate::support::hash::mix;
use crate::support::host_memory;
use crate::{Components, Graph, Pair, Query, Result, Search, Summary, UNREACHED};
use rayon::prelude::*;

/// [`validate`] for all that `search` reports: also its level sizes, nearest sources, target and path.
pub fn validate_search(graph: &Graph<'_>, query: &Query<'_>, search: &Search<'_>) -> Result<()> {
    let depths = search.depths()?;
    let parents = query.parents.then(|| search.parents()).transpose()?;
    validate(graph, query, &depths, parents.as_deref())?;
    check_level_sizes(search.level_sizes(), &depths)?;
    if query.nearest_sources {
        validate_nearest_sources(graph, query, &search.nearest_sources()?, parents.as_deref())?;
    }
    let Some(targets) = query.targets else {
        return Ok(());
    };
    let is_reached = |&&target: &&u32| depths[target as usize] != UNREACHED;
    match (targets.iter().filter(is_reached).min(), search.path()?) {
        (Some(&target), Some(path)) => {
            let open = avoiding(graph, query.options.avoided)?;
            check_path(&open, query.options.reverse, &depths, target, &path)
        }
        (None, None) => Ok(()),
        _ => wrong("the path and the depths disagree on whether a target was reached"),
    }
}

/// [`validate`] for one search of a batch that has depths, and for its level sizes. `query` has that
/// source, and the batch's options.
pub fn validate_summary(graph: &Graph<'_>, query: &Query<'_>, summary: &Summary<'_>) -> Result<()> {
    let depths = summary.depths().unwrap_or_default();
    validate(graph, query, depths, None)?;
    check_level_sizes(summary.level_sizes(), depths)
}

/// Checks that `depth` is the pair's distance, and that `path`, if given, is a path of that length.
pub fn validate_route(
    graph: &Graph<'_>,
    pair: &Pair<'_>,
    depth: Option<u32>,
    path: Option<&[u32]>,
) -> Result<()> {
    let [source, target] = pair.ends;
    let mut query = pair.query();
    query.check(graph.vertex_count())?;
    let graph = avoiding(graph, query.options.avoided)?;
    query.options.avoided = Avoided::NOTHING;
    let depths = reference_depths(&graph, &query)?;
    let (found, expected) = (depth.unwrap_or(UNREACHED), depths[target as usize]);
    if found != expected {
        let [found, expected] = [found, expected].map(|depth| describe("depth", depth));
        return wrong(format!(
            "the pair {source}, {target} has {found}, and should have {expected}"
        ));
    }
    let check = |path| check_path(&graph, pair.options.reverse, &depths, target, path);
    path.map_or(Ok(()), check)
}

/// Checks the [`count`](crate::ShortestPaths::count) of a pair's shortest paths, by a serial search.
pub fn validate_path_count(graph: &Graph<'_>, pair: &Pair<'_>, count: &str) -> Result<()> {
    let ([source, target], expected) = (pair.ends, count_paths(graph, pair)?.to_string());
    if count != expected {
        return wrong(format!(
            "the pair {source}, {target} has {count} shortest paths, and should have {expected}"
        ));
    }
    Ok(())
}

/// Checks that `path` leads down through `depths`, which are right, from a source to `target`.
fn check_path(
    graph: &Graph<'_>,
    reverse: bool,
    depths: &[u32],
    target: u32,
    path: &[u32],
) -> Result<()> {
    let is_at_depth = |(&at, depth)| depths.get(at as usize) == Some(&depth);
    let descends = path.iter().zip(0..).all(is_at_depth);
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

/// Checks the labels, their count and the largest size, by serial searches.
pub fn validate_components(graph: &Graph<'_>, components: &Components) -> Result<()> {
    check_length("labels", components.labels(), graph.vertex_count())?;
    let graph = graph.to_undirected()?;
    let mut labels = host_memory::filled(graph.vertex_count() as usize, UNREACHED)?;
    let mut queue = host_memory::with_capacity(labels.len())?;
    let (mut count, mut largest) = (0, 0);
    for first in graph.vertices() {
        if labels[first as usize] != UNREACHED {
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

/// A vertex's share of a fingerprint. Shares are added, so their order does not matter.
pub(super) fn mark(vertex: u32, depth: u32) -> u64 {
    mix(!(u64::from(vertex) << 32 | u64::from(depth)))
}

/// The wrapping sum of `term(vertex, depth)`.
pub(super) fn sum_over_reached(depths: &[u32], term: impl Fn(u32, u32) -> u64 + Sync) -> u64 {
    let vertices = depths.par_iter().enumerate();
    let reached = vertices.filter(|&(_, &depth)| depth != UNREACHED);
    let terms = reached.map(|(vertex, &depth)| term(vertex as u32, depth));
    terms.reduce(|| 0, u64::wrapping_add)
}

/// Compares hashes of the two multisets of depths, which spares a histogram for each thread.
pub(super) fn check_level_sizes(level_sizes: &[u32], depths: &[u32]) -> Result<()> {
    let levels = (0..).zip(level_sizes);
    let claimed = levels.map(|(depth, &size)| mark(0, depth).wrapping_mul(size.into()));
    let counted = sum_over_reached(depths, |_, depth| mark(0, depth));
    if level_sizes.contains(&0) || claimed.fold(0, u64::wrapping_add) != counted {
        return wrong("the level sizes are not those of the depths");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Direction;

    #[test]
    fn only_the_right_count_of_paths_passes() {
        // A diamond whose first arc is listed twice, and a longer way round.
        let (offsets, targets) = ([0u32, 4, 5, 6, 6, 7], [1, 2, 1, 4, 3, 3, 2]);
        let graph = Graph::from_csr(&offsets, &targets, Direction::Directed).unwrap();
        for (pair, right) in [
            (Pair::new(0, 3), "2"),
            (Pair::new(3, 0).reverse(), "2"),
            (Pair::new(0, 3).avoid(&[1]), "1"),
            (Pair::new(0, 3).max_depth(1), "0"),
            (Pair::new(3, 0), "0"),
            (Pair::new(0, 0), "1"),
        ] {
            for count in ["0", "1", "2", "3"] {
                let passes = validate_path_count(&graph, &pair, count).is_ok();
                assert_eq!(passes, count == right, "{pair:?}");
            }
        }
    }

    #[test]
    fn wrong_level_sizes_fail() {
        let depths = [0, 1, 1, 2, UNREACHED];
        check_level_sizes(&[1, 2, 1], &depths).unwrap();
        for sizes in [&[1, 1, 2][..], &[1, 2], &[1, 2, 1, 0], &[0, 2, 1]] {
            assert!(check_level_sizes(sizes, &depths).is_err(), "{sizes:?}");
        }
    }
}
