//! Which way each level is found, on the CPU and across MPI ranks. The GPU's kernel has its own rule.

use crate::Strategy;

/// Bottom-up stops at a vertex's first parent, so it wins once the frontier has one arc for this
/// many that are unexplored (Beamer et al., 2012) ...
const UNEXPLORED_ARCS_PER_ARC: u64 = 14;
/// ... and one more for this many vertices, which pays for its passes over bitmaps.
const VERTICES_PER_ARC: u64 = 32;

/// Follows one search, level by level.
pub struct DirectionRule {
    strategy: Strategy,
    sweep_cost: u64,
    unexplored_arcs: u64,
}

impl DirectionRule {
    /// For a search that has not begun.
    pub fn new(strategy: Strategy, vertex_count: u32, arc_count: u64) -> Self {
        Self {
            strategy,
            sweep_cost: u64::from(vertex_count) / VERTICES_PER_ARC,
            unexplored_arcs: arc_count,
        }
    }

    /// Takes the out-arcs of the next frontier, and says whether to step from it bottom-up.
    pub fn next_is_bottom_up(&mut self, frontier_arcs: u64) -> bool {
        self.unexplored_arcs -= frontier_arcs;
        match self.strategy {
            Strategy::Auto => {
                frontier_arcs > self.unexplored_arcs / UNEXPLORED_ARCS_PER_ARC + self.sweep_cost
            }
            Strategy::TopDown => false,
            Strategy::BottomUp => true,
        }
    }

    /// The out-arcs of the vertices that have been in no frontier yet.
    pub fn unexplored_arcs(&self) -> u64 {
        self.unexplored_arcs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_wide_levels_go_bottom_up_unless_a_way_is_forced() {
        let steps = |strategy| {
            let mut rule = DirectionRule::new(strategy, 3_200, 100_000);
            [10, 5_000, 80_000, 14_900, 90].map(|arcs| rule.next_is_bottom_up(arcs))
        };
        assert_eq!(steps(Strategy::Auto), [false, false, true, true, false]);
        assert_eq!(steps(Strategy::TopDown), [false; 5]);
        assert_eq!(steps(Strategy::BottomUp), [true; 5]);
    }
}
