//! Chooses how each question about pairs is answered.
//!
//! A pair goes to a [`Scout`] first, and many pairs to one on each thread. One that outgrows its
//! share starts again, with the whole team at [`BothEnds`]. An ordinary search for each source
//! serves where it is cheaper, and where a path must be straightened, which takes all the depths.

mod both_ends;
mod layers;
mod rows;
mod scout;
#[cfg(test)]
mod tests;

use super::CpuGraph;
use super::traversal::Traversal;
use crate::engine::backend::Resident;
use crate::engine::pairs::{Found, PairRequest, PairSink, PathLayers};
use crate::{CancelToken, Error, Result};
use both_ends::BothEnds;
use scout::Scout;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

// Work is counted in arcs read.
/// A scout's share while other threads are idle: about half a millisecond.
const LONE_SHARE: u64 = 1 << 18;
/// Its share while they are not, which bounds its memory. It is also what each scout does before
/// the answers are reported.
const SHARE: u64 = 1 << 24;
/// The work of a pair besides its arcs.
const WORK_PER_PAIR: u64 = 256;
/// The pairs of a matrix that are tried, to see whether scouts are cheaper than whole searches.
const TRIED_PAIRS: usize = 8;

/// Working memory, which is made when it is first needed.
#[derive(Default)]
pub(super) struct PairFinder {
    scouts: Vec<Scout>,
    far: Option<Traversal>,
}

impl PairFinder {
    pub fn one(
        &mut self,
        graph: &CpuGraph,
        traversal: &mut Traversal,
        request: &PairRequest<'_>,
        ends: [u32; 2],
    ) -> Result<Found> {
        if request.diagonal_grid.is_some() {
            return from_source(graph, traversal, request, ends);
        }
        let share = if traversal.team.size() > 1 {
            LONE_SHARE
        } else {
            SHARE
        };
        match self.scouts(graph, 1)?[0].search(graph, request, ends, share)? {
            Some(found) => Ok(found),
            None => self.with_team(graph, traversal, request, ends),
        }
    }

    pub fn list(
        &mut self,
        graph: &CpuGraph,
        traversal: &mut Traversal,
        request: &PairRequest<'_>,
        pairs: &[[u32; 2]],
        each: PairSink<'_>,
    ) -> Result<()> {
        if request.diagonal_grid.is_some() {
            let row = |index: usize| (pairs[index][0], &pairs[index][1..]);
            return rows::run(graph, traversal, request, pairs.len(), row, each);
        }
        self.together(
            graph,
            traversal,
            request,
            pairs.len(),
            |index| pairs[index],
            each,
        )
    }

    pub fn matrix(
        &mut self,
        graph: &CpuGraph,
        traversal: &mut Traversal,
        request: &PairRequest<'_>,
        [sources, targets]: [&[u32]; 2],
        each: PairSink<'_>,
    ) -> Result<()> {
        if request.diagonal_grid.is_none() && self.suits_scouts(graph, request, sources, targets)? {
            let pair = |index: usize| {
                [
                    sources[index / targets.len()],
                    targets[index % targets.len()],
                ]
            };
            return self.together(
                graph,
                traversal,
                request,
                sources.len() * targets.len(),
                pair,
                each,
            );
        }
        let row = |index: usize| (sources[index], targets);
        rows::run(graph, traversal, request, sources.len(), row, each)
    }

    pub fn layers(
        &mut self,
        graph: &CpuGraph,
        traversal: &mut Traversal,
        request: &PairRequest<'_>,
        ends: [u32; 2],
    ) -> Result<PathLayers> {
        let mut searches = self.both_ends(graph, traversal)?;
        let middle = searches.meet(graph, request, ends)?;
        layers::trace(graph, &searches, middle, request.cancel)
    }

    /// Runs `len` pairs in waves, in which each scout takes the next pair until it has done its share.
    fn together(
        &mut self,
        graph: &CpuGraph,
        traversal: &mut Traversal,
        request: &PairRequest<'_>,
        len: usize,
        pair: impl Fn(usize) -> [u32; 2] + Sync,
        each: PairSink<'_>,
    ) -> Result<()> {
        let (next, threads) = (AtomicUsize::new(0), traversal.team.size());
        let share = if len < threads { LONE_SHARE } else { SHARE };
        while next.load(Relaxed) < len {
            let scouts = self.scouts(graph, threads.min(len))?.iter_mut();
            let mut lanes: Vec<_> = scouts.map(|scout| (scout, Vec::new())).collect();
            traversal.team.for_each(&mut lanes, |_, (scout, kept)| {
                let (mut work, mut answers) = (0, Vec::new());
                while work < SHARE && CancelToken::check(request.cancel).is_ok() {
                    let index = next.fetch_add(1, Relaxed);
                    if index >= len {
                        break;
                    }
                    answers.push((index, scout.search(graph, request, pair(index), share)));
                    work += scout.work + WORK_PER_PAIR;
                }
                *kept = answers;
            });
            CancelToken::check(request.cancel)?;
            let mut answers: Vec<_> = lanes.into_iter().flat_map(|(_, answers)| answers).collect();
            answers.sort_by_key(|&(index, _)| index);
            for (index, answer) in answers {
                let found = match answer? {
                    Some(found) => found,
                    None => self.with_team(graph, traversal, request, pair(index))?,
                };
                if each(found.depth, &found.path).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Whether a few pairs take less work than their part of a whole search for each source.
    fn suits_scouts(
        &mut self,
        graph: &CpuGraph,
        request: &PairRequest<'_>,
        sources: &[u32],
        targets: &[u32],
    ) -> Result<bool> {
        // Bottom-up steps spare a whole search most of its arcs.
        let whole_search = 2 * u64::from(graph.vertex_count()) + graph.arc_count() / 8;
        let per_pair = (whole_search / targets.len() as u64).saturating_sub(WORK_PER_PAIR);
        let tried = TRIED_PAIRS.min(sources.len().saturating_mul(targets.len()));
        let mut budget = per_pair.min(SHARE) * tried as u64;
        let scout = &mut self.scouts(graph, 1)?[0];
        for trial in 0..tried {
            let ends = [sources, targets].map(|ends| ends[trial * ends.len() / tried]);
            if scout
                .search(graph, request, ends, budget.min(SHARE))?
                .is_none()
                || scout.work >= budget
            {
                return Ok(false);
            }
            budget -= scout.work;
        }
        Ok(true)
    }

    fn with_team(
        &mut self,
        graph: &CpuGraph,
        traversal: &mut Traversal,
        request: &PairRequest<'_>,
        ends: [u32; 2],
    ) -> Result<Found> {
        let attempt = self.both_ends(graph, traversal).and_then(|mut searches| {
            let middle = searches.meet(graph, request, ends)?;
            searches.found(graph, &middle, request.paths)
        });
        if let Err(Error::OutOfHostMemory { .. }) = attempt {
            self.far = None;
            return from_source(graph, traversal, request, ends);
        }
        attempt
    }

    fn scouts(&mut self, graph: &CpuGraph, count: usize) -> Result<&mut [Scout]> {
        while self.scouts.len() < count {
            self.scouts.push(Scout::new(graph.vertex_count())?);
        }
        Ok(&mut self.scouts[..count])
    }

    fn both_ends<'a>(
        &'a mut self,
        graph: &CpuGraph,
        near: &'a mut Traversal,
    ) -> Result<BothEnds<'a>> {
        let far = match &mut self.far {
            Some(far) => far,
            none => none.insert(Traversal::new(graph.vertex_count(), 1)?),
        };
        Ok(BothEnds { near, far })
    }
}

fn from_source(
    graph: &CpuGraph,
    traversal: &mut Traversal,
    request: &PairRequest<'_>,
    [source, target]: [u32; 2],
) -> Result<Found> {
    rows::reach_all(graph, traversal, request, source, &[target])?;
    rows::read(graph, traversal, request, target)
}
