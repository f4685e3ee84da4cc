//! Chooses how the next level is run: wide, from queue to queue, or in a burst.

use crate::abi::search::params::{LAYERS, MAX_BURST_DEGREE};
use crate::abi::search::progress::{Level, Progress, Step, Tally};
use crate::abi::search::rules::{BurstRules, Pulls, Rules, PULL_ALL, PULL_NONE};

/// So few vertices may be on a thin tail, whatever the graph's degree.
const TINY_FRONTIER: u32 = 128;

impl Progress {
    #[inline(always)]
    pub(super) fn start_level(&mut self, rules: &Rules) -> Step {
        if let Some(cut) = self.wide_cut(rules) {
            self.wide.cut = cut;
            if self.storage.layers == LAYERS {
                Step::Settle
            } else if cut == PULL_NONE {
                Step::Sweep
            } else {
                Step::Pull
            }
        } else if !self.storage.is_queued {
            Step::Gather
        } else if !self.suits_burst(&rules.burst) {
            Step::Push
        } else if self.storage.is_unsettled() {
            // A burst claims vertices through their depths, so those must all be written.
            Step::Settle
        } else {
            self.burst.levels = self.burst.levels.min(rules.max_depth - self.depth);
            Step::Burst
        }
    }

    /// The cut of the next level, if it is to be wide.
    ///
    /// A level is pulled if that is cheaper even with the failures that the last pull met. A frontier
    /// that floods the graph is pulled in the hope that most vertices find a parent at once. If that
    /// is wrong, `review_pull` soon sees it.
    #[inline(always)]
    fn wide_cut(&self, rules: &Rules) -> Option<u32> {
        let (Level { len, arcs, .. }, is_queued) = (self.frontier, self.storage.is_queued);
        if rules.pulls == Pulls::Always {
            return Some(PULL_ALL);
        } else if is_queued && arcs < rules.wide_arcs {
            return None;
        }
        if rules.pulls == Pulls::WhereCheaper && !self.must_push {
            let floods = self.grew_by(rules.flood_arcs, arcs as f32);
            if self.pull_cost(rules) < self.push_cost(rules) || (floods && arcs >= rules.pull_arcs)
            {
                return Some(PULL_ALL);
            } else if floods && arcs >= rules.least_split_arcs {
                let cut = self.cut_for_arcs(rules);
                if cut != PULL_NONE {
                    return is_queued.then_some(cut);
                }
            }
        }
        let multiplies = arcs >= rules.sweep_arcs && self.grew_by(rules.sweep_growth as f32, 1.0);
        let suits_sweep = is_queued && (multiplies || arcs >= rules.heavy_arcs);
        (suits_sweep || len >= rules.dense_frontier).then_some(PULL_NONE)
    }

    /// Learns from what a pull left over, and gives the level's next step. There is none if the
    /// level is complete, or if pushing it is cheaper than the rest.
    #[inline(always)]
    pub(super) fn review_pull(&mut self, rules: &Rules, tally: &Tally) -> Option<Step> {
        (self.storage.has_pulled, self.storage.is_logged) = (true, false);
        self.wide.left = tally.left;
        let rest = (tally.arcs + tally.hubs.arcs()) as f32 * rules.costs.pulled_arc
            + tally.left as f32 * rules.costs.pulled_vertex;
        if self.wide.cut == PULL_ALL {
            self.list_cost = rest / (self.unvisited(rules) - tally.found as f32).max(1.0);
        }
        if tally.left == 0 {
            return (self.wide.cut != PULL_ALL).then_some(Step::Trim);
        }
        self.must_push = rules.pulls != Pulls::Always && rest > self.push_cost(rules);
        (!self.must_push).then_some(Step::PullRest)
    }

    #[inline(always)]
    fn pull_cost(&self, rules: &Rules) -> f32 {
        let costs = &rules.costs;
        // Leaving the queue means gathering later, and the first pull leaves the most over.
        let turning = self.storage.is_queued as u32 as f32 * 2.0 * costs.step;
        costs.idle_pull + turning + self.unvisited(rules) * (costs.pulled_vertex + self.list_cost)
    }

    #[inline(always)]
    fn push_cost(&self, rules: &Rules) -> f32 {
        let (Level { len, arcs, .. }, costs) = (self.frontier, &rules.costs);
        // Gathering serves all the levels to come, of which a deeper search is likely to have more.
        let gathering = match self.storage.is_queued {
            true => 0.0,
            false => costs.step / self.depth as f32,
        };
        arcs as f32 * costs.pushed_arc + len as f32 * costs.pushed_vertex + gathering
    }

    /// Whether the frontier is at least `times / over` the one before, in vertices or in arcs.
    #[inline(always)]
    fn grew_by(&self, times: f32, over: f32) -> bool {
        let (now, before) = (&self.frontier, &self.previous);
        now.len as f32 * over >= before.len as f32 * times
            || now.arcs as f32 * over >= before.arcs as f32 * times
    }

    #[inline(always)]
    fn unvisited(&self, rules: &Rules) -> f32 {
        rules.with_in_arcs.saturating_sub(self.reached) as f32
    }

    /// A vertex is worth pulling when it is likely to have an in-neighbour in the frontier: the
    /// more arcs the frontier has, the lower the degree from which that holds.
    #[inline(always)]
    fn cut_for_arcs(&self, rules: &Rules) -> u32 {
        let (mut cut, mut least_arcs) = (1, rules.split_arcs);
        while cut <= rules.cut_count {
            if self.frontier.arcs >= least_arcs {
                return cut;
            }
            (cut, least_arcs) = (cut + 1, least_arcs * 5 / 8);
        }
        PULL_NONE
    }

    #[inline(always)]
    fn suits_burst(&self, rules: &BurstRules) -> bool {
        let Level {
            len, arcs, hubs, ..
        } = self.frontier;
        self.burst.wait == 0
            && arcs <= rules.narrow_arcs as u64
            && len <= rules.vertices
            && arcs <= len.max(TINY_FRONTIER) as u64 * rules.degree as u64
            && hubs.arcs() <= hubs.hubs() as u64 * MAX_BURST_DEGREE as u64
    }
}
