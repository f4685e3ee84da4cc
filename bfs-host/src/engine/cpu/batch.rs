//! Batches: one search to a thread on small graphs, and all threads to a search on large ones.

use super::state::State;
use super::traversal::Traversal;
use super::{CpuGraph, listing};
use crate::Result;
use crate::engine::backend::{BatchRequest, BatchSink, Reached, Resident};
use crate::support::host_memory;

/// A lane holds the results of this many vertices at most. It also caps the graphs that get lanes:
/// on larger ones a single search keeps all threads busy, and needs less memory.
const LANE_VERTICES: u32 = 1 << 22;
/// The searches that a lane runs between reports, at most.
const LANE_SEARCHES: u32 = 64;

/// What a batch reports of each search besides its level sizes.
#[derive(Clone, Copy)]
pub(super) enum Kept {
    Depths,
    /// The reached vertices, level after level.
    Levels,
}

/// A traversal for each of `threads`, or none if the threads had better share one.
pub(super) fn lanes_for(graph: &CpuGraph, threads: usize, searches: usize) -> Vec<Traversal> {
    let vertex_count = graph.vertex_count();
    if vertex_count > LANE_VERTICES || threads == 1 || searches < threads {
        return Vec::new();
    }
    // If memory is short, there are fewer lanes.
    let lanes = (0..threads).map_while(|_| Traversal::new(vertex_count, 1).ok());
    lanes.collect()
}

pub(super) fn run(
    graph: &CpuGraph,
    traversal: &mut Traversal,
    request: &BatchRequest<'_>,
    kept: Option<Kept>,
    each: BatchSink<'_>,
) -> Result<()> {
    let mut helpers = lanes_for(graph, traversal.team.size(), request.sources.len());
    if helpers.is_empty() {
        let mut lane = Lane::new(traversal);
        for source in request.sources.chunks(1) {
            lane.search(graph, request, kept, source);
            if !lane.report(each)? {
                break;
            }
        }
        return Ok(());
    }

    let mut lanes: Vec<_> = helpers.iter_mut().map(Lane::new).collect();
    let lane_count = lanes.len();
    let per_lane = (LANE_VERTICES / graph.vertex_count()).min(LANE_SEARCHES) as usize;
    for wave in request.sources.chunks(lane_count * per_lane) {
        traversal.team.for_each(&mut lanes, |index, lane| {
            let share = super::frontier::equal_share(wave.len(), index, lane_count);
            lane.search(graph, request, kept, &wave[share]);
        });
        for lane in &mut lanes {
            if !lane.report(each)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Runs searches one after another, and keeps their results until they are reported.
struct Lane<'a> {
    traversal: &'a mut Traversal,
    answers: Vec<Result<Answer>>,
}

struct Answer {
    level_sizes: Vec<u32>,
    kept: Option<Vec<u32>>,
}

impl<'a> Lane<'a> {
    fn new(traversal: &'a mut Traversal) -> Self {
        Self {
            traversal,
            answers: Vec::new(),
        }
    }

    fn search(
        &mut self,
        graph: &CpuGraph,
        batch: &BatchRequest<'_>,
        kept: Option<Kept>,
        sources: &[u32],
    ) {
        self.answers.extend(sources.iter().map(|source| {
            let request = batch.search_from(source, graph.has_in_edges());
            let level_sizes = self.traversal.search(graph, &request)?.level_sizes;
            let copy = |kept| copy_out(graph, &self.traversal.state, &level_sizes, kept);
            Ok(Answer {
                kept: kept.map(copy).transpose()?,
                level_sizes,
            })
        }));
    }

    /// Returns whether more results are wanted.
    fn report(&mut self, each: BatchSink<'_>) -> Result<bool> {
        for answer in self.answers.drain(..) {
            let answer = answer?;
            if each(&answer.level_sizes, answer.kept.as_deref()).is_break() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn copy_out(graph: &CpuGraph, state: &State, level_sizes: &[u32], kept: Kept) -> Result<Vec<u32>> {
    match kept {
        Kept::Depths => {
            let mut depths = host_memory::zeroed(graph.vertex_count() as usize)?;
            for (depth, vertex) in depths.iter_mut().zip(0..) {
                *depth = state.depth(vertex);
            }
            Ok(depths)
        }
        Kept::Levels => {
            let mut reached = host_memory::zeroed(state.reached_count())?;
            let (vertices, labels) = (&mut reached[..], &mut []);
            listing::list_reached(state, level_sizes, Reached { vertices, labels });
            Ok(reached)
        }
    }
}
