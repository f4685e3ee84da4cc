//! Chooses how the next level is run: wide, from queue to queue, or in a burst.

use crate::abi::search::params::{LAYERS, MAX_BURST_DEGREE};
use crate::abi::search::progress::{Level, Progress, Step};
use crate::abi::search::rules::{BurstRules, Pulls, Rules, PULL_ALL, PULL_NONE};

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
    /// Pulling only pays if most of those who look find a parent soon. The frontier's size does not
    /// tell that: in a mesh or a web crawl it can be large, and most other vertices far from it.
    #[inline(always)]
    fn wide_cut(&self, rules: &Rules) -> Option<u32> {
        if rules.pulls == Pulls::Always {
            return Some(PULL_ALL);
        }
        let may_pull = rules.pulls == Pulls::WhereCheaper;
        let is_dense = self.storage.has_clear_layer && self.frontier.len >= rules.dense_frontier;
        if !self.storage.is_queued {
            let pulls = may_pull && self.layer_suits_pull(rules);
            return (pulls || is_dense).then_some(if pulls { PULL_ALL } else { PULL_NONE });
        }
        if self.frontier.arcs < rules.wide_arcs {
            return None;
        }
        let floods = may_pull && self.grew_by(rules.flood_arcs as f32, self.frontier.arcs as f32);
        let (len, arcs, unvisited) = (self.frontier.len, self.frontier.arcs, self.unvisited(rules));
        let is_ending = may_pull && unvisited * (rules.ending_arcs as u64) < arcs;
        let is_rich = arcs >= rules.pull_arcs || unvisited < len as u64 * rules.pull_ratio as u64;
        if is_ending || (floods && is_rich) {
            return Some(PULL_ALL);
        } else if floods && arcs >= rules.least_split_arcs && self.cut_for_arcs(rules) != PULL_NONE
        {
            return Some(self.cut_for_arcs(rules));
        }
        // A sweep does not look at its layer, so it is slow if many arcs lead to each vertex.
        let sweeps = self.storage.has_clear_layer
            && (rules.sweep_arcs..rules.vertex_count as u64).contains(&arcs)
            && self.grew_by(rules.sweep_growth as f32, 1.0);
        (sweeps || is_dense).then_some(PULL_NONE)
    }

    /// Whether the frontier is at least `times / over` the one before, in vertices or in arcs.
    #[inline(always)]
    fn grew_by(&self, times: f32, over: f32) -> bool {
        let (now, before) = (&self.frontier, &self.previous);
        now.len as f32 * over >= before.len as f32 * times
            || (before.arcs != 0 && now.arcs as f32 * over >= before.arcs as f32 * times)
    }

    #[inline(always)]
    fn unvisited(&self, rules: &Rules) -> u64 {
        rules.with_in_arcs.saturating_sub(self.reached) as u64
    }

    #[inline(always)]
    fn layer_suits_pull(&self, rules: &Rules) -> bool {
        let (len, previous_len) = (self.frontier.len, self.previous.len);
        let ratio = if len > previous_len {
            rules.growth_ratio
        } else {
            rules.pull_ratio
        };
        if self.wide.cut == PULL_NONE && len / 2 < previous_len {
            // A front that was pushed and hardly grew is far from most vertices.
            return false;
        }
        // A frontier that has just collapsed is probably the last, and not worth gathering.
        let weight = len.max(previous_len / 4) as u64;
        len as u64 >= rules.thin_frontier && self.unvisited(rules) < weight * ratio as u64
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
            && hubs.arcs() <= hubs.hubs() as u64 * MAX_BURST_DEGREE as u64
    }
}
