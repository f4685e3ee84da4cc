//! Many searches: one to a thread on small graphs, and all threads to each on large ones.

use super::CpuGraph;
use super::frontier::equal_share;
use super::state::State;
use super::team::Team;
use super::traversal::Traversal;
use crate::Result;
use crate::engine::backend::{BatchRequest, BatchSink, Kept, Requests, Results, SearchSink};
use crate::support::host_memory;

/// A lane holds the results of this many vertices at most. It also caps the graphs that get lanes:
/// on larger ones a single search keeps all threads busy, and needs less memory.
const LANE_VERTICES: u32 = 1 << 22;
/// The searches that a lane runs between reports, at most.
const LANE_SEARCHES: u32 = 64;

/// A traversal for each of `threads`, or none if the threads had better share one.
/// Each comes with a place for its answers.
fn lanes_for<T: Default>(graph: &CpuGraph, threads: usize, searches: usize) -> Vec<(Traversal, T)> {
    let vertex_count = graph.vertex_count();
    if vertex_count > LANE_VERTICES || threads == 1 || searches < threads {
        return Vec::new();
    }
    // If memory is short, there are fewer lanes.
    let lanes = (0..threads).map_while(|_| Traversal::new(vertex_count).ok());
    lanes.map(|lane| (lane, T::default())).collect()
}

/// As `Workspace::search_each`.
pub(super) fn search_each(
    graph: &CpuGraph,
    traversal: &mut Traversal,
    len: usize,
    request: Requests<'_>,
    each: SearchSink<'_>,
) -> Result<()> {
    let mut lanes = lanes_for::<Option<_>>(graph, traversal.team.size(), len);
    for number in 0..len {
        let (outcome, searched) = match number.checked_rem(lanes.len()) {
            None => (traversal.search(graph, &request(number)), &*traversal),
            Some(place) => {
                if place == 0 {
                    let count = lanes.len().min(len - number);
                    (traversal.team).for_each(&mut lanes[..count], |place, (lane, outcome)| {
                        *outcome = Some(lane.search(graph, &request(number + place)));
                    });
                }
                let (lane, outcome) = &mut lanes[place];
                (outcome.take().expect("its round has run"), &*lane)
            }
        };
        if each(number, &outcome?, &&searched.state)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// As `Workspace::batch`. Each lane runs several searches between reports, and copies out their
/// results.
pub(super) fn run<'a>(
    graph: &CpuGraph,
    team: &mut Team,
    request: &BatchRequest<'a>,
    each: BatchSink<'_>,
) -> Result<&'a [u32]> {
    let mut lanes = lanes_for::<Vec<_>>(graph, team.size(), request.sources.len());
    let lane_count = lanes.len();
    if lane_count == 0 {
        return Ok(request.sources);
    }
    let per_lane = (LANE_VERTICES / graph.vertex_count()).min(LANE_SEARCHES) as usize;
    for wave in request.sources.chunks(lane_count * per_lane) {
        team.for_each(&mut lanes, |index, (lane, answers)| {
            let sources = &wave[equal_share(wave.len(), index, lane_count)];
            let search = |source| {
                let single = request.scope.search_from(source);
                let sizes = lane.search(graph, &single)?.level_sizes;
                let copy = |kept| copy_out(graph, &lane.state, &sizes, kept);
                Result::Ok((request.kept.map(copy).transpose()?, sizes))
            };
            *answers = sources.iter().map(search).collect();
        });
        for answer in lanes.iter_mut().flat_map(|(_, answers)| answers.drain(..)) {
            let (kept, level_sizes) = answer?;
            if each(&level_sizes, kept.as_deref()).is_break() {
                return Ok(&[]);
            }
        }
    }
    Ok(&[])
}

fn copy_out(graph: &CpuGraph, state: &State, level_sizes: &[u32], kept: Kept) -> Result<Vec<u32>> {
    match kept {
        Kept::Depths => {
            let depths = (0..graph.vertex_count()).map(|vertex| state.depth(vertex));
            host_memory::collect(depths.len(), depths)
        }
        Kept::Levels => {
            let mut reached = host_memory::zeroed(state.reached_count())?;
            state.list(level_sizes, &mut reached, &mut [])?;
            Ok(reached)
        }
    }
}
