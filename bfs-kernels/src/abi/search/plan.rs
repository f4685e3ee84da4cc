//! Chooses each step of a search from what the last one found. This is pure logic: one thread of
//! every block runs it on the same totals, so all blocks agree without talking.

use super::params::{Start, Workspace, LAYERS, MAX_BURST_LEVELS};
use crate::{HubCount, NONE};

/// The work between two grid barriers.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Forgets the last search.
    Reset,
    /// Queues the sources.
    Seed,
    /// A top-down level, from queue to queue.
    Push,
    /// Gives each new vertex the lowest nearest source among its possible parents.
    Inherit,
    /// Gives each new vertex a parent that has the same nearest source.
    Adopt,
    /// Several narrow levels with no grid barrier.
    Burst,
    /// Keeps the levels of a burst that every block completed.
    Commit,
    /// Starts a wide level: bottom-up, for the vertices above the cut.
    Pull,
    /// Finishes the long lists that `Pull` left.
    PullLong,
    /// Top-down, for the vertices below the cut.
    Sweep,
    /// Counts a wide level that `Pull` did not complete alone.
    Merge,
    /// Turns the last layer into a queue.
    Gather,
    /// Turns layers into depths.
    Settle,
    /// Ends the launch, for the host to start another.
    Pause,
    /// Ends the search.
    Finish,
}

/// The cut of a wide level that is wholly bottom-up.
pub const PULL_ALL: u32 = 0;
/// The cut of a wide level that is wholly top-down.
pub const PULL_NONE: u32 = NONE;

/// The thresholds for one graph and query. "Arcs" are those of the frontier.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// From this many arcs, a level is wide.
    pub wide_arcs: u64,
    /// From this many, a wide level is wholly bottom-up.
    pub pull_arcs: u64,
    /// From this many, a wide level is split at cut 1. Each further cut takes 5/8 as many.
    pub split_arcs: u64,
    /// Up to this many arcs, a level is narrow enough for a burst.
    pub burst_arcs: u64,
    /// A frontier of fewer vertices is gathered, however few are unvisited.
    pub thin_frontier: u64,
    /// The most arcs that a wide level can touch.
    pub wide_work: u64,
    /// A launch ends after touching about this many.
    pub work_per_launch: u64,
    pub vertex_count: u32,
    /// Vertices that have an in-arc.
    pub enterable_count: u32,
    pub max_depth: u32,
    /// Go bottom-up when at most this many vertices are unvisited for each in the frontier.
    /// Zero never does, and `NONE` always.
    pub pull_ratio: u32,
    /// The same for a growing frontier whose arcs have not been counted.
    pub growth_ratio: u32,
    /// The cuts on offer are `1..=cut_count`.
    pub cut_count: u32,
    /// Narrow levels in a row before a burst is tried.
    pub burst_patience: u32,
    pub burst_levels: u32,
    /// More than [`MAX_BURST_LEVELS`].
    pub levels_per_launch: u32,
    /// 0, 1 to follow each push with `Inherit`, or 2 to add `Adopt`.
    pub nearest_passes: u32,
    /// The largest frontier that a burst can take in.
    pub burst_vertices: u32,
    /// Bitmap words that a warp takes at a time in a bottom-up step.
    pub stretch_words: u32,
}

/// What all blocks found in one step. Every field starts at zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The vertices of the new frontier.
    pub found: u32,
    /// The vertices of all levels that a burst kept.
    pub committed: u32,
    /// The complement of the lowest target found.
    pub goal: u32,
    /// How many levels short of its aim a burst fell.
    pub shortfall: u32,
    /// The arcs of the new frontier, hubs aside.
    pub arcs: u64,
    pub hubs: HubCount,
    pub long_lists: HubCount,
    pub padding: u64,
}

/// Where a search stands. The host carries it from one launch to the next.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub step: Step,
    /// Grid barriers passed, in all searches of this workspace.
    pub phase: u32,
    /// The frontier's depth.
    pub depth: u32,
    pub frontier_len: u32,

    pub frontier_arcs: u64,
    pub hubs: HubCount,

    /// The hubs that this step expands, if not the frontier's own.
    pub other_hubs: HubCount,
    pub long_lists: HubCount,

    pub queue_side: u32,
    pub visited_side: u32,
    /// Layers that hold vertices whose depths are not yet written.
    pub layers: u32,
    pub cut: u32,

    pub reached: u32,
    /// The depth of the first level that this launch reports.
    pub first_depth: u32,
    /// The levels that the next burst aims at, or that `Commit` keeps.
    pub burst_levels: u32,
    pub previous_len: u32,

    pub work: u64,
    /// The nearest target, or `NONE`.
    pub goal: u32,
    /// Narrow levels to go before a burst.
    pub burst_wait: u32,

    /// Whether the frontier is in a queue, rather than in the last layer.
    pub queued: u32,
    /// Whether every unreached vertex is labelled so.
    pub filled: u32,
    /// Whether no level was wide, so that the log has all vertices that fit.
    pub logged: u16,
    /// Whether a bottom-up step has run since the last `Settle`.
    pub pulled: u16,
    /// How long to wait after the next burst that gets nowhere.
    pub burst_backoff: u32,
}

impl Progress {
    /// A search about to start.
    pub fn new(rules: &Rules, start: &Start, phase: u32) -> Self {
        Self {
            step: if start.seeds_at_once() {
                Step::Seed
            } else {
                Step::Reset
            },
            phase,
            depth: 0,
            frontier_len: 0,
            frontier_arcs: 0,
            hubs: HubCount(0),
            other_hubs: HubCount(0),
            long_lists: HubCount(0),
            queue_side: 0,
            visited_side: 0,
            layers: 0,
            cut: PULL_NONE,
            reached: 0,
            first_depth: 0,
            burst_levels: rules.burst_levels,
            previous_len: 0,
            work: 0,
            goal: NONE,
            burst_wait: rules.burst_patience,
            queued: 1,
            filled: (start.logged != 0) as u32,
            logged: 1,
            pulled: 0,
            burst_backoff: rules.burst_patience,
        }
    }

    /// How many levels this launch has completed. The last ones may be empty.
    #[inline(always)]
    pub fn level_count(&self) -> u32 {
        self.depth + 1 - self.first_depth
    }

    /// Whether some labels are still missing or left over from the last search.
    #[inline(always)]
    pub fn is_unsettled(&self) -> bool {
        self.filled == 0 || self.layers != 0
    }

    /// Whether the log lists every vertex reached.
    #[inline(always)]
    pub fn is_logged(&self, workspace: &Workspace) -> bool {
        self.logged != 0 && self.reached as u64 <= workspace.log.len
    }

    /// Prepares a paused search for its next launch.
    pub fn resume(&mut self, rules: &Rules) {
        self.first_depth = self.depth + 1;
        self.work = 0;
        self.step = self.next_level(rules);
    }

    /// Moves past the current step. Returns whether it ended a level of `frontier_len` vertices
    /// that the step has not itself recorded.
    #[inline(always)]
    pub fn advance(&mut self, rules: &Rules, tally: &Tally) -> bool {
        let mut ended_level = false;
        self.phase = self.phase.wrapping_add(1);
        let follow_up = match self.step {
            Step::Reset => Some(Step::Seed),
            Step::Seed | Step::Push => {
                let pushed = self.step == Step::Push;
                self.other_hubs = self.hubs;
                self.work += self.frontier_arcs;
                self.end_level(pushed as u32, tally.found, tally);
                self.take_queue(tally);
                self.burst_wait = if self.frontier_arcs <= rules.burst_arcs {
                    self.burst_wait.saturating_sub(1)
                } else {
                    self.burst_backoff
                };
                ended_level = true;
                (pushed && rules.nearest_passes > 0).then_some(Step::Inherit)
            }
            Step::Inherit => (rules.nearest_passes > 1).then_some(Step::Adopt),
            Step::Burst => {
                self.burst_levels -= tally.shortfall;
                Some(Step::Commit)
            }
            Step::Commit => {
                self.end_level(self.burst_levels, tally.committed, tally);
                self.take_queue(tally);
                self.review_burst(rules);
                None
            }
            Step::Pull if tally.long_lists.hubs() != 0 || self.cut != PULL_ALL => {
                self.other_hubs = if self.cut == PULL_NONE {
                    self.hubs
                } else {
                    tally.hubs
                };
                self.long_lists = tally.long_lists;
                Some(if self.long_lists.hubs() != 0 {
                    Step::PullLong
                } else {
                    Step::Sweep
                })
            }
            Step::PullLong if self.cut != PULL_ALL => Some(Step::Sweep),
            Step::PullLong | Step::Sweep => Some(Step::Merge),
            Step::Pull | Step::Merge => {
                self.end_level(1, tally.found, tally);
                self.work += rules.wide_work;
                self.visited_side ^= 1;
                self.layers += 1;
                (self.queued, self.logged) = (0, 0);
                self.pulled |= (self.cut != PULL_NONE) as u16;
                self.burst_wait = self.burst_backoff;
                ended_level = true;
                None
            }
            Step::Gather => {
                self.take_queue(tally);
                None
            }
            Step::Settle => {
                (self.layers, self.pulled, self.filled) = (0, 0, 1);
                None
            }
            Step::Adopt | Step::Pause | Step::Finish => None,
        };
        self.step = match follow_up {
            Some(step) => step,
            None => self.next_level(rules),
        };
        ended_level
    }

    #[inline(always)]
    fn end_level(&mut self, levels: u32, reached: u32, tally: &Tally) {
        self.depth += levels;
        self.reached += reached;
        (self.previous_len, self.frontier_len) = (self.frontier_len, tally.found);
        self.goal = !tally.goal;
    }

    #[inline(always)]
    fn take_queue(&mut self, tally: &Tally) {
        self.queue_side ^= 1;
        self.queued = 1;
        self.hubs = tally.hubs;
        self.frontier_arcs = tally.arcs + tally.hubs.arcs();
    }

    /// Aims the next burst a little beyond what this one achieved, and backs off from bursts that
    /// cost more barriers than they save.
    #[inline(always)]
    fn review_burst(&mut self, rules: &Rules) {
        let achieved = self.burst_levels;
        self.burst_levels = (achieved + achieved / 4 + 2).min(rules.burst_levels);
        if achieved < rules.burst_levels.min(3) {
            self.burst_wait = self.burst_backoff.max(1);
            self.burst_backoff = (self.burst_wait * 2).min(MAX_BURST_LEVELS);
        } else {
            self.burst_backoff = rules.burst_patience;
        }
    }

    /// The first step of the next level.
    #[inline(always)]
    fn next_level(&mut self, rules: &Rules) -> Step {
        let exhausted = self.frontier_len == 0 || self.reached == rules.vertex_count;
        if exhausted || self.goal != NONE || self.depth == rules.max_depth {
            return Step::Finish;
        }
        if self.work >= rules.work_per_launch
            || self.level_count() + MAX_BURST_LEVELS > rules.levels_per_launch
        {
            return Step::Pause;
        }
        let wide = self.queued == 0 || self.frontier_arcs >= rules.wide_arcs;
        if rules.pull_ratio == NONE || (wide && self.few_are_unvisited(rules)) {
            self.wide_level(PULL_ALL)
        } else if self.queued == 0 {
            Step::Gather
        } else if wide {
            self.wide_level(self.choose_cut(rules))
        } else if !self.suits_burst(rules) {
            Step::Push
        } else if self.is_unsettled() {
            // A burst claims vertices through their depths, so those must all be written.
            Step::Settle
        } else {
            self.burst_levels = self.burst_levels.min(rules.max_depth - self.depth);
            Step::Burst
        }
    }

    #[inline(always)]
    fn wide_level(&mut self, cut: u32) -> Step {
        self.cut = cut;
        if self.layers == LAYERS {
            Step::Settle
        } else {
            Step::Pull
        }
    }

    #[inline(always)]
    fn few_are_unvisited(&self, rules: &Rules) -> bool {
        let unvisited = rules.enterable_count.saturating_sub(self.reached) as u64;
        // A frontier that has just collapsed is probably the last, and not worth gathering.
        let frontier_len = self.frontier_len.max(self.previous_len / 4);
        let ratio = if self.queued == 0 && self.frontier_len > self.previous_len {
            rules.growth_ratio
        } else {
            rules.pull_ratio
        };
        let is_thin = self.queued == 0 && (self.frontier_len as u64) < rules.thin_frontier;
        !is_thin && unvisited < frontier_len as u64 * ratio as u64
    }

    /// A vertex is worth pulling when it is likely to have an in-neighbour in the frontier: the
    /// more arcs the frontier has, the lower the degree from which that holds.
    #[inline(always)]
    fn choose_cut(&self, rules: &Rules) -> u32 {
        if self.frontier_arcs >= rules.pull_arcs {
            return PULL_ALL;
        }
        let (mut cut, mut least_arcs) = (1, rules.split_arcs);
        while cut <= rules.cut_count {
            if self.frontier_arcs >= least_arcs {
                return cut;
            }
            (cut, least_arcs) = (cut + 1, least_arcs * 5 / 8);
        }
        PULL_NONE
    }

    #[inline(always)]
    fn suits_burst(&self, rules: &Rules) -> bool {
        self.burst_wait == 0
            && self.hubs.hubs() == 0
            && self.frontier_arcs <= rules.burst_arcs
            && self.frontier_len <= rules.burst_vertices
    }
}

#[cfg(test)]
mod tests;
