//! The level loop: which way each level is found, and by how many threads.

use super::frontier::{Frontier, equal_share};
use super::state::State;
use super::step::{Claim, Findings, Step};
use super::team::Team;
use super::{CpuGraph, CpuLists};
use crate::engine::backend::{Outcome, Request};
use crate::engine::direction::DirectionRule;
use crate::support::host_memory;
use crate::{CancelToken, Result};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// Atomic claims make the bitmap's cache lines travel between cores. A sweep of the depths costs
/// less once the frontier has an arc for this many vertices.
const SWEPT_VERTICES_PER_ARC: u64 = 32;
/// A level with fewer arcs is over before other threads could join in.
const MIN_SHARED_ARCS: u64 = 1024;
/// The least that is worth a thread.
const MIN_PART_ARCS: u64 = 128;
/// Past this, a thread's share is cut into several parts, which others can take over.
const BALANCED_PART_ARCS: u64 = 8192;
const MAX_PARTS_PER_THREAD: usize = 32;
/// With fewer frontier vertices for each part, and long lists, the lists are what is shared out.
const MIN_PART_VERTICES: usize = 4;
const MIN_PIECE_ARCS: u64 = 16;

/// Runs one search after another.
pub(super) struct Traversal {
    pub state: State,
    pub team: Team,
    frontier: Frontier,
    findings: Vec<Findings>,
}

impl Traversal {
    pub fn new(vertex_count: u32, threads: usize) -> Result<Self> {
        Ok(Self {
            state: State::new(vertex_count)?,
            team: Team::new(threads),
            frontier: Frontier::default(),
            findings: Vec::new(),
        })
    }

    pub fn search(&mut self, graph: &CpuGraph, request: &Request<'_>) -> Result<Outcome> {
        let started = Instant::now();
        let (ahead, behind) = graph.sides(request.reverse)?;
        let (vertices, arcs) = (ahead.lists.vertex_count(), ahead.lists.arc_count());
        let mut rule = DirectionRule::new(request.strategy, vertices, arcs);
        let mut level_sizes = Vec::new();
        self.state.reset(&mut self.team, request)?;
        self.seed(ahead, request);

        let target = loop {
            CancelToken::check(request.cancel)?;
            let depth = level_sizes.len() as u32;
            host_memory::reserve(&mut level_sizes, 1)?;
            level_sizes.push(self.frontier.len() as u32);
            let target = self.find_target(request.targets, depth);
            if target.is_some() || depth == request.max_depth {
                break target;
            }

            let bottom_up = !request.nearest_sources && rule.next_is_bottom_up(self.frontier.arcs);
            match behind.filter(|_| bottom_up) {
                Some(behind) => {
                    self.bottom_up(ahead, behind, request, depth + 1, rule.unexplored_arcs())
                }
                None => self.top_down(ahead, request, depth + 1),
            }
            if self.frontier.len() == 0 {
                break None;
            }
        };
        Ok(Outcome {
            level_sizes,
            target,
            elapsed: started.elapsed(),
        })
    }

    fn seed(&mut self, ahead: &CpuLists, request: &Request<'_>) {
        self.frontier.places = 0..0;
        self.find_level(ahead, request, 0, 1, |step, _, _, findings| {
            step.seed(request.sources, request.nearest_sources, findings);
        });
    }

    fn top_down(&mut self, ahead: &CpuLists, request: &Request<'_>, depth: u32) {
        let (vertices, arcs) = (self.frontier.len(), self.frontier.arcs);
        let parts = self.part_count(arcs);
        let vertex_count = ahead.lists.vertex_count();
        let claim = match parts {
            _ if request.nearest_sources => Claim::ByOrigin,
            1 => Claim::Alone,
            _ if arcs > u64::from(vertex_count) / SWEPT_VERTICES_PER_ARC => Claim::ByLabel,
            _ => Claim::Racing,
        };
        let shares_lists = parts == 1
            || vertices < parts * MIN_PART_VERTICES
                && arcs >= (vertices * parts) as u64 * MIN_PIECE_ARCS;
        self.find_level(
            ahead,
            request,
            depth,
            parts,
            |step, frontier, part, findings| {
                let mut expand = |places, piece| {
                    step.top_down(step.state.queued(places), piece, claim, findings)
                };
                if shares_lists {
                    expand(frontier.places.clone(), [part, parts]);
                } else {
                    frontier
                        .share(part, parts)
                        .for_each(|places| expand(places, [0, 1]));
                }
            },
        );
        if let Claim::ByLabel = claim {
            // Nothing is queued so far.
            let words = vertex_count.div_ceil(64) as usize;
            self.find_level(ahead, request, depth, parts, |step, _, part, findings| {
                step.gather(equal_share(words, part, parts), findings);
            });
        }
    }

    fn bottom_up(
        &mut self,
        ahead: &CpuLists,
        behind: &CpuLists,
        request: &Request<'_>,
        depth: u32,
        unexplored_arcs: u64,
    ) {
        let words = ahead.lists.vertex_count().div_ceil(64) as usize;
        let parts = self.part_count(unexplored_arcs + words as u64).min(words);
        self.find_level(ahead, request, depth, parts, |step, _, part, findings| {
            let words = equal_share(words, part, parts);
            step.bottom_up(&behind.lists, &behind.has_list, words, findings);
        });
        std::mem::swap(&mut self.state.visited, &mut self.state.next_visited);
    }

    /// Runs `work` for each of `parts` parts, and makes what they find the frontier.
    #[inline]
    fn find_level(
        &mut self,
        ahead: &CpuLists,
        request: &Request<'_>,
        depth: u32,
        parts: usize,
        work: impl Fn(Step<'_>, &Frontier, usize, &mut Findings) + Sync,
    ) {
        if self.findings.len() < parts {
            self.findings.resize_with(parts, Findings::default);
        }
        let (frontier, findings) = (&self.frontier, &mut self.findings[..parts]);
        let step = Step {
            state: &self.state,
            graph: &ahead.lists,
            depth,
            parents: request.parents,
        };
        self.team.for_each(findings, move |part, findings| {
            step.run(findings, |findings| work(step, frontier, part, findings));
        });
        self.frontier.advance(findings, self.state.reached_count());
    }

    fn part_count(&self, arcs: u64) -> usize {
        let threads = self.team.size();
        if arcs < MIN_SHARED_ARCS || threads == 1 {
            return 1;
        }
        let per_thread = (arcs / BALANCED_PART_ARCS / threads as u64) as usize;
        (threads * per_thread.clamp(1, MAX_PARTS_PER_THREAD)).min((arcs / MIN_PART_ARCS) as usize)
    }

    /// The lowest of the ascending `targets` in the frontier, by a scan of whichever is shorter.
    fn find_target(&self, targets: &[u32], depth: u32) -> Option<u32> {
        if targets.len() <= self.frontier.len() {
            return targets
                .iter()
                .copied()
                .find(|&target| self.state.depth(target) == depth);
        }
        let frontier = self.state.queued(self.frontier.places.clone()).iter();
        let vertices = frontier.map(|vertex| vertex.load(Relaxed));
        vertices
            .filter(|vertex| targets.binary_search(vertex).is_ok())
            .min()
    }
}
