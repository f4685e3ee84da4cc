//! Chooses each step of a search from what the last one found. This is pure logic: one thread of
//! every block runs it on the same totals, so all blocks agree without talking.

mod level;

use super::params::{Start, MAX_BURST_LEVELS};
use super::progress::{BurstPace, Level, Progress, Step, Storage, Tally, WideLevel};
use super::rules::{BurstRules, NearestPasses, Rules, PULL_ALL, PULL_NONE};
use crate::{HubCount, NONE, WARP_SIZE};

/// A burst that keeps fewer levels is slower than pushing them.
const MIN_WORTHWHILE_LEVELS: u32 = 4;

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
            reached: 0,
            frontier: Level::EMPTY,
            previous: Level::EMPTY,
            storage: Storage {
                queue_side: 0,
                visited_side: 0,
                layers: 0,
                is_queued: true,
                has_pulled: false,
                is_filled: start.logged != 0,
                is_logged: true,
            },
            wide: WideLevel {
                cut: PULL_NONE,
                left: 0,
                hubs: HubCount(0),
                padding: 0,
            },
            burst: BurstPace {
                levels: rules.burst.first_levels,
                wait: rules.burst.patience as u8,
                backoff: rules.burst.patience as u8,
                crowded: false,
                padding: 0,
            },
            work: 0.0,
            list_cost: rules.costs.pulled_list,
            first_depth: 0,
            has_inherited: true,
            must_push: false,
            padding: 0,
        }
    }

    /// Prepares a paused search for its next launch.
    pub fn resume(&mut self, rules: &Rules) {
        self.first_depth = self.depth + 1;
        self.work = 0.0;
        self.step = self.between_levels(rules);
    }

    /// Moves past the current step. Returns whether it ended a level whose size the step has not
    /// itself recorded.
    #[inline(always)]
    pub fn advance(&mut self, rules: &Rules, tally: &Tally) -> bool {
        let mut ended_level = false;
        self.phase = self.phase.wrapping_add(1);
        self.wide.hubs = tally.hubs;
        let follow_up = match self.step {
            Step::Reset => Some(Step::Seed),
            Step::Seed | Step::Push => {
                self.work += self.frontier.arcs as f32;
                self.end_levels((self.step == Step::Push) as u32, tally.found, tally);
                self.take_queue(tally);
                self.count_down_to_burst(&rules.burst);
                ended_level = true;
                None
            }
            Step::Inherit => {
                self.has_inherited = true;
                (rules.nearest_passes == NearestPasses::InheritAndAdopt).then_some(Step::Adopt)
            }
            Step::Burst => {
                self.burst.levels -= tally.shortfall;
                if tally.shortfall != 0 {
                    self.burst.wait = (rules.burst.patience as u8 + 3) / 4;
                }
                self.burst.crowded = tally.crowded != 0;
                Some(Step::Commit)
            }
            Step::Commit => {
                self.end_levels(self.burst.levels, tally.committed, tally);
                self.take_queue(tally);
                // The last level's growth is not known, and so counts as none.
                self.previous = self.frontier;
                self.burst.review(&rules.burst);
                None
            }
            Step::Pull => {
                self.work += rules.wide_work;
                let follow_up = self.review_pull(rules, tally);
                ended_level = follow_up.is_none() && !self.must_push;
                if ended_level {
                    self.take_layer(rules, tally);
                }
                follow_up
            }
            Step::PullRest if self.wide.cut != PULL_ALL => Some(Step::Trim),
            Step::Trim => Some(Step::Sweep),
            Step::Sweep if tally.hubs.hubs() != 0 => Some(Step::SweepRest),
            Step::PullRest | Step::Sweep | Step::SweepRest => Some(Step::Merge),
            Step::Merge => {
                self.work += rules.wide_work;
                self.take_layer(rules, tally);
                ended_level = true;
                None
            }
            Step::Gather => {
                self.take_queue(tally);
                self.count_down_to_burst(&rules.burst);
                None
            }
            Step::Settle => {
                let storage = &mut self.storage;
                (storage.layers, storage.has_pulled, storage.is_filled) = (0, false, true);
                None
            }
            Step::Adopt | Step::Pause | Step::Finish => None,
        };
        self.step = match follow_up {
            Some(step) => step,
            None => self.between_levels(rules),
        };
        ended_level
    }

    #[inline(always)]
    fn end_levels(&mut self, levels: u32, reached: u32, tally: &Tally) {
        self.depth += levels;
        self.reached += reached;
        (self.has_inherited, self.must_push) = (self.depth == 0, false);
        self.previous = self.frontier;
        self.frontier = Level {
            len: tally.found,
            goal: !tally.goal,
            ..Level::EMPTY
        };
    }

    #[inline(always)]
    fn take_queue(&mut self, tally: &Tally) {
        self.storage.queue_side ^= 1;
        self.storage.is_queued = true;
        self.frontier.hubs = tally.hubs;
        self.frontier.arcs = tally.arcs + tally.hubs.arcs();
    }

    #[inline(always)]
    fn take_layer(&mut self, rules: &Rules, tally: &Tally) {
        self.end_levels(1, tally.found, tally);
        self.frontier.arcs = match tally.arcs {
            0 => (tally.found as f32 * rules.mean_arcs) as u64,
            sampled => sampled,
        };
        let storage = &mut self.storage;
        storage.visited_side ^= 1;
        storage.layers += 1;
        (storage.is_queued, storage.is_logged) = (false, false);
        self.burst.wait = self.burst.backoff;
    }

    #[inline(always)]
    fn count_down_to_burst(&mut self, rules: &BurstRules) {
        let (arcs, wait) = (self.frontier.arcs, self.burst.wait);
        self.burst.wait = if arcs > rules.narrow_arcs as u64 {
            self.burst.backoff
        } else if self.depth >= rules.tail_depth
            && arcs * rules.tail_ratio as u64 <= self.reached as u64
        {
            wait.saturating_sub(2 * rules.patience.max(1) as u8)
        } else {
            // A frontier that multiplies would swamp a burst within a few levels.
            let multiplies = self.frontier.len / 2 > self.previous.len.max(WARP_SIZE);
            wait.saturating_sub(1).max(multiplies as u8)
        };
    }

    /// What follows a level: the passes that it still needs, the end, or the next level.
    #[inline(always)]
    fn between_levels(&mut self, rules: &Rules) -> Step {
        if rules.nearest_passes != NearestPasses::None {
            // `Inherit` reads both queues, and the labels of their neighbours.
            if !self.storage.is_queued {
                return Step::Gather;
            } else if self.storage.is_unsettled() {
                return Step::Settle;
            } else if !self.has_inherited {
                return Step::Inherit;
            }
        }
        let exhausted = self.frontier.len == 0 || self.reached == rules.vertex_count;
        if exhausted || self.frontier.goal != NONE || self.depth == rules.max_depth {
            Step::Finish
        } else if self.work >= rules.work_per_launch
            || self.level_count() + MAX_BURST_LEVELS > rules.levels_per_launch
        {
            Step::Pause
        } else {
            self.start_level(rules)
        }
    }
}

impl BurstPace {
    /// Aims the next burst a little beyond what this one achieved, or short of it if a block was
    /// crowded. Backs off from bursts that cost more barriers than they save.
    #[inline(always)]
    fn review(&mut self, rules: &BurstRules) {
        let (achieved, least) = (self.levels, rules.first_levels.min(MIN_WORTHWHILE_LEVELS));
        let aim = if self.crowded {
            achieved - achieved / 8
        } else {
            achieved + achieved / 4 + 1
        };
        if achieved < least {
            self.levels = rules.first_levels;
            self.wait = self.backoff.max(1);
            self.backoff = (self.wait * 2).min(MAX_BURST_LEVELS as u8);
        } else {
            self.levels = aim.min(rules.most_levels);
            self.backoff = rules.patience as u8;
        }
    }
}

#[cfg(test)]
mod tests;
