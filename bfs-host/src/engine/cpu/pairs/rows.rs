//! Pairs by one ordinary search for each source, from which all its targets are read.

use crate::engine::backend::Request;
use crate::engine::cpu::traversal::Traversal;
use crate::engine::cpu::{CpuGraph, batch};
use crate::engine::pairs::{Found, PairRequest, PairSink};
use crate::{CancelToken, Result, UNREACHED};

/// `row` gives the source and the targets of each of `len` rows.
pub(super) fn run<'a>(
    graph: &CpuGraph,
    traversal: &mut Traversal,
    request: &PairRequest<'_>,
    len: usize,
    row: impl Fn(usize) -> (u32, &'a [u32]) + Sync,
    each: PairSink<'_>,
) -> Result<()> {
    let search = |lane: &mut Traversal, index| {
        let (source, targets) = row(index);
        reach_all(graph, lane, request, source, targets)
    };
    // Returns whether more is wanted.
    let mut report = |lane: &Traversal, index| {
        for &target in row(index).1 {
            let found = read(graph, lane, request, target)?;
            if each(found.depth, &found.path).is_break() {
                return Ok(false);
            }
        }
        Result::Ok(true)
    };

    let lanes = batch::lanes_for(graph, traversal.team.size(), len);
    let mut lanes: Vec<_> = lanes.into_iter().map(|lane| (lane, Ok(()))).collect();
    if lanes.is_empty() {
        for index in 0..len {
            search(traversal, index)?;
            if !report(traversal, index)? {
                break;
            }
        }
        return Ok(());
    }
    for first in (0..len).step_by(lanes.len()) {
        lanes.truncate(len - first);
        traversal
            .team
            .for_each(&mut lanes, |index, (lane, outcome)| {
                *outcome = search(lane, first + index)
            });
        for (index, (lane, outcome)) in lanes.iter_mut().enumerate() {
            std::mem::replace(outcome, Ok(()))?;
            if !report(lane, first + index)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Searches no farther than the last of `targets`.
pub(super) fn reach_all(
    graph: &CpuGraph,
    traversal: &mut Traversal,
    request: &PairRequest<'_>,
    source: u32,
    targets: &[u32],
) -> Result<()> {
    let mut course = traversal.begin(graph, &Request::for_pair(request, &source, None))?;
    for &target in targets {
        while !traversal.state.visited.contains(target) {
            if course.depth == request.max_depth || traversal.frontier_arcs() == 0 {
                return Ok(());
            }
            CancelToken::check(request.cancel)?;
            traversal.advance(&mut course);
        }
    }
    Ok(())
}

/// What the last search of `traversal` says of `target`.
pub(super) fn read(
    graph: &CpuGraph,
    traversal: &Traversal,
    request: &PairRequest<'_>,
    target: u32,
) -> Result<Found> {
    let (depth, mut path) = (traversal.state.depth(target), Vec::new());
    if request.paths && depth != UNREACHED {
        path = traversal.state.path(target, depth)?;
    }
    if let Some(grid) = request.diagonal_grid {
        traversal.straighten(graph, grid, &mut path)?;
    }
    Ok(Found {
        depth,
        path,
        reached: traversal.state.reached_count() as u32,
        elapsed: None,
    })
}
