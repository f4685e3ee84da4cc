//! The level loop: which way each level is found, and by how many threads.

use super::avoiding::Avoiding;
use super::frontier::{Frontier, equal_share};
use super::state::State;
use super::step::{Claim, Findings, Step};
use super::team::Team;
use super::{CpuGraph, CpuLists};
use crate::engine::backend::{Outcome, Request};
use crate::engine::direction::DirectionRule;
use crate::support::host_memory;
use crate::{CancelToken, Result, Strategy, UNREACHED};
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

/// A search that is under way.
pub(super) struct Course<'a> {
    request: Request<'a>,
    ahead: &'a CpuLists,
    behind: Option<&'a CpuLists>,
    avoiding: Avoiding<'a>,
    rule: DirectionRule,
    /// Of the frontier, or of the level that is being found.
    pub depth: u32,
}

impl Traversal {
    pub fn new(vertex_count: u32) -> Result<Self> {
        Ok(Self {
            state: State::new(vertex_count)?,
            team: Team::new(1),
            frontier: Frontier::default(),
            findings: Vec::new(),
        })
    }

    pub fn search(&mut self, graph: &CpuGraph, request: &Request<'_>) -> Result<Outcome> {
        let started = Instant::now();
        let mut course = self.begin(graph, request)?;
        let (mut level_sizes, mut awaited) = (Vec::new(), request.awaited);
        let target = loop {
            CancelToken::check(request.cancel)?;
            host_memory::reserve(&mut level_sizes, 1)?;
            level_sizes.push(self.frontier.len() as u32);
            let target = self.find_target(request.targets, course.depth);
            while let [first, rest @ ..] = awaited
                && self.state.depth(*first) != UNREACHED
            {
                awaited = rest;
            }
            let has_all = awaited.is_empty() && !request.awaited.is_empty();
            if target.is_some() || has_all || course.depth == request.max_depth {
                break target;
            }
            self.advance(&mut course);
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

    /// Forgets the last search, and makes the sources the frontier.
    pub fn begin<'a>(&mut self, graph: &'a CpuGraph, request: &Request<'a>) -> Result<Course<'a>> {
        let (ahead, behind) = graph.sides(request.reverse)?;
        let arc_count = ahead.lists.arc_count();
        let course = Course {
            request: *request,
            ahead,
            behind,
            avoiding: graph.avoiding(request.reverse),
            rule: DirectionRule::new(request.strategy, graph.vertex_count(), arc_count),
            depth: 0,
        };
        self.state.reset(&mut self.team, request)?;
        self.frontier.places = 0..0;
        self.find_level(&course, 1, |step, _, _, findings| {
            step.seed(request.sources, request.nearest_sources, findings);
        });
        Ok(course)
    }

    /// Makes the next level the frontier.
    #[inline]
    pub fn advance(&mut self, course: &mut Course<'_>) {
        course.depth += 1;
        // For nearest sources a bottom-up step reads whole lists, so it is only taken if forced.
        let bottom_up = course.rule.next_is_bottom_up(self.frontier.arcs)
            && (!course.request.nearest_sources || course.request.strategy == Strategy::BottomUp);
        match course.behind.filter(|_| bottom_up) {
            Some(behind) => self.bottom_up(course, behind),
            None => self.top_down(course),
        }
    }

    pub fn frontier(&self) -> impl ExactSizeIterator<Item = u32> {
        let frontier = self.state.queued(self.frontier.places.clone());
        frontier.iter().map(|vertex| vertex.load(Relaxed))
    }

    pub fn frontier_arcs(&self) -> u64 {
        self.frontier.arcs
    }

    fn top_down(&mut self, course: &Course<'_>) {
        let (vertices, arcs) = (self.frontier.len(), self.frontier.arcs);
        let parts = self.part_count(arcs);
        let vertex_count = course.ahead.lists.vertex_count();
        let claim = match parts {
            _ if course.request.nearest_sources => Claim::ByOrigin,
            1 => Claim::Alone,
            _ if arcs > u64::from(vertex_count) / SWEPT_VERTICES_PER_ARC => Claim::ByLabel,
            _ => Claim::Racing,
        };
        let shares_lists = parts == 1
            || vertices < parts * MIN_PART_VERTICES
                && arcs >= (vertices * parts) as u64 * MIN_PIECE_ARCS;
        self.find_level(course, parts, |step, frontier, part, findings| {
            let mut expand =
                |places, piece| step.top_down(step.state.queued(places), piece, claim, findings);
            if shares_lists {
                expand(frontier.places.clone(), [part, parts]);
            } else {
                let share = frontier.share(part, parts);
                share.for_each(|places| expand(places, [0, 1]));
            }
        });
        if let Claim::ByLabel = claim {
            // Nothing is queued so far.
            let words = vertex_count.div_ceil(64) as usize;
            self.find_level(course, parts, |step, _, part, findings| {
                step.gather(equal_share(words, part, parts), findings);
            });
        }
    }

    fn bottom_up(&mut self, course: &Course<'_>, behind: &CpuLists) {
        let words = behind.lists.vertex_count().div_ceil(64) as usize;
        let arcs = course.rule.unexplored_arcs() + words as u64;
        let (parts, by_origin) = (
            self.part_count(arcs).min(words),
            course.request.nearest_sources,
        );
        self.find_level(course, parts, |step, _, part, findings| {
            let words = equal_share(words, part, parts);
            match by_origin {
                true => step.pull_origins(&behind.lists, &behind.has_list, words, findings),
                false => step.bottom_up(&behind.lists, &behind.has_list, words, findings),
            }
        });
        if !by_origin {
            std::mem::swap(&mut self.state.visited, &mut self.state.next_visited);
        }
    }

    /// Runs `work` for each of `parts` parts, and makes what they find the frontier.
    #[inline]
    fn find_level(
        &mut self,
        course: &Course<'_>,
        parts: usize,
        work: impl Fn(Step<'_>, &Frontier, usize, &mut Findings) + Sync,
    ) {
        if self.findings.len() < parts {
            self.findings.resize_with(parts, Findings::default);
        }
        let (frontier, findings) = (&self.frontier, &mut self.findings[..parts]);
        let step = Step {
            state: &self.state,
            graph: &course.ahead.lists,
            avoiding: &course.avoiding,
            depth: course.depth,
            parents: course.request.parents,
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
            let is_there = |&target: &u32| self.state.depth(target) == depth;
            return targets.iter().copied().find(is_there);
        }
        let is_target = |vertex: &u32| targets.binary_search(vertex).is_ok();
        self.frontier().filter(is_target).min()
    }
}
