//! Batches: one search to a thread on small graphs, and all threads to a search on large ones.

use super::CpuGraph;
use super::traversal::Traversal;
use crate::Result;
use crate::engine::backend::{BatchRequest, BatchSink, Resident};
use crate::support::host_memory;

/// A lane holds the results of this many vertices at most. It also caps the graphs that get lanes:
/// on larger ones a single search keeps all threads busy, and needs less memory.
const LANE_VERTICES: u32 = 1 << 22;
/// The searches that a lane runs between reports, at most.
const LANE_SEARCHES: u32 = 64;

pub(super) fn run(
    graph: &CpuGraph,
    traversal: &mut Traversal,
    request: &BatchRequest<'_>,
    each: BatchSink<'_>,
) -> Result<()> {
    let (vertex_count, threads) = (graph.forward.lists.vertex_count(), traversal.team.size());
    let mut helpers = Vec::new();
    if vertex_count <= LANE_VERTICES && threads > 1 && request.sources.len() >= threads {
        // If memory is short, there are fewer lanes.
        helpers.extend((0..threads).map_while(|_| Traversal::new(vertex_count, 1).ok()));
    }
    if helpers.is_empty() {
        let mut lane = Lane::new(traversal);
        for source in request.sources.chunks(1) {
            lane.search(graph, request, source);
            if !lane.report(each)? {
                break;
            }
        }
        return Ok(());
    }

    let mut lanes: Vec<_> = helpers.iter_mut().map(Lane::new).collect();
    let lane_count = lanes.len();
    let per_lane = (LANE_VERTICES / vertex_count).min(LANE_SEARCHES) as usize;
    for wave in request.sources.chunks(lane_count * per_lane) {
        traversal.team.for_each(&mut lanes, |index, lane| {
            let share = super::frontier::equal_share(wave.len(), index, lane_count);
            lane.search(graph, request, &wave[share]);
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
    depths: Option<Vec<u32>>,
}

impl<'a> Lane<'a> {
    fn new(traversal: &'a mut Traversal) -> Self {
        Self {
            traversal,
            answers: Vec::new(),
        }
    }

    fn search(&mut self, graph: &CpuGraph, batch: &BatchRequest<'_>, sources: &[u32]) {
        self.answers.extend(sources.iter().map(|source| {
            let request = batch.search_from(source, graph.has_in_edges());
            let level_sizes = self.traversal.search(graph, &request)?.level_sizes;
            let copy_depths = || {
                let mut depths = host_memory::zeroed(graph.forward.lists.vertex_count() as usize)?;
                for (depth, vertex) in depths.iter_mut().zip(0..) {
                    *depth = self.traversal.state.depth(vertex);
                }
                Result::Ok(depths)
            };
            let depths = batch.depths.then(copy_depths).transpose()?;
            Ok(Answer {
                level_sizes,
                depths,
            })
        }));
    }

    /// Returns whether more results are wanted.
    fn report(&mut self, each: BatchSink<'_>) -> Result<bool> {
        for answer in self.answers.drain(..) {
            let answer = answer?;
            if each(&answer.level_sizes, answer.depths.as_deref()).is_break() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
