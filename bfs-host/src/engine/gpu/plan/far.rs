//! Shares out a card that is too small for a graph's lists. Their ends are then *far*: they stay in
//! page-locked host memory, and kernels read them across the bus.

use super::indexes::{Indexes, PullKind, PushKind};
use super::layout::DeviceLayout;
use crate::{Direction, MemoryPlan};

impl DeviceLayout {
    /// The least device memory: the offsets and a searcher, with every arc far.
    pub fn plan_all_far(&self) -> MemoryPlan {
        self.all_far().plan(true, Indexes::NONE)
    }

    /// What goes into `budget` bytes beside that least, out of the `best` indexes and the lists.
    /// The near part of a side is a multiple of `granule` bytes. With none, it is all or nothing.
    pub fn share_out(&self, best: Indexes, budget: u64, granule: Option<u64>) -> (Self, Indexes) {
        let fits = |(layout, indexes): &(Self, Indexes)| {
            layout.plan(true, *indexes).peak_bytes() <= budget
        };
        let chosen = self.choices(best).into_iter().find(fits);
        let (mut layout, indexes) = chosen.unwrap_or((self.all_far(), Indexes::NONE));
        for side in 0..2 {
            let room = budget.saturating_sub(layout.plan(true, indexes).peak_bytes());
            let far_bytes = 4 * layout.far_arcs[side];
            layout.far_arcs[side] -= match granule {
                _ if room >= far_bytes => far_bytes,
                Some(granule) => room / granule * granule,
                None => 0,
            } / 4;
        }
        (layout, indexes)
    }

    fn all_far(&self) -> Self {
        let in_arcs = self.arcs * u64::from(self.direction == Direction::Directed);
        Self {
            far_arcs: [self.arcs, in_arcs],
            ..*self
        }
    }

    /// The best first. Where most levels run top-down, that is to have what they read on the card.
    /// Otherwise the first in-neighbours spare the bus more than lists of their size would.
    fn choices(&self, best: Indexes) -> Vec<(Self, Indexes)> {
        let (far, none) = (self.all_far(), Indexes::NONE);
        let push = Indexes {
            push: best.push,
            ..none
        };
        let out_lists = Self {
            far_arcs: [0, far.far_arcs[1]],
            ..far
        };
        let has_packs = matches!(best.push, PushKind::Packs(_));
        let mut for_pushes = vec![(out_lists, push), (out_lists, none)];
        for_pushes.extend(has_packs.then_some((far, push)));

        let mut for_pulls = Vec::new();
        if self.mean_degree() >= self.tuning.far_index_degree.into() && best.pull != PullKind::None
        {
            for pull in [best.pull, PullKind::Beginnings] {
                for_pulls.extend((0..=self.groups(pull) as u32).rev().map(|groups| {
                    let mut layout = far;
                    layout.tuning.groups = groups;
                    (layout, Indexes { pull, ..none })
                }));
            }
        }
        // A skewed graph whose ids are not local is flooded in a few wide levels.
        match best.pull == PullKind::Sorted && !has_packs {
            true => [for_pulls, for_pushes].concat(),
            false => [for_pushes, for_pulls].concat(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::plan::tuning::Tuning;

    const GRANULE: u64 = 2 << 20;
    const VERTICES: u64 = 1 << 24;

    fn layout(degree: u64, direction: Direction) -> DeviceLayout {
        DeviceLayout::of_lists(
            VERTICES as u32,
            degree * VERTICES,
            direction,
            Tuning::default(),
        )
    }

    /// What `spare` bytes for each vertex buy: the indexes, their groups, and the near arcs a vertex.
    fn bought(layout: DeviceLayout, best: Indexes, spare: u64) -> (Indexes, u64, u64) {
        let budget = layout.plan_all_far().total_bytes() + spare * VERTICES;
        let (shared, indexes) = layout.share_out(best, budget, Some(GRANULE));
        let plan = shared.plan(true, indexes);
        assert!((budget - GRANULE..=budget).contains(&plan.peak_bytes()));
        let near_arcs = layout.arcs - shared.far_arcs[0];
        assert_eq!(4 * near_arcs % GRANULE, 0);
        let groups = shared.groups(indexes.pull) * u64::from(indexes.pull != PullKind::None);
        (indexes, groups, near_arcs / VERTICES)
    }

    fn indexes(pull: PullKind, push: PushKind) -> Indexes {
        Indexes { pull, push }
    }

    #[test]
    fn the_first_in_neighbours_come_before_the_lists() {
        let (layout, none) = (layout(32, Direction::Undirected), Indexes::NONE);
        let [sorted, unsorted] =
            [PullKind::Sorted, PullKind::Beginnings].map(|pull| indexes(pull, PushKind::None));
        assert_eq!(bought(layout, sorted, 70), (sorted, 1, 10));
        assert_eq!(bought(layout, sorted, 20), (sorted, 0, 1));
        assert_eq!(bought(layout, sorted, 5), (unsorted, 0, 0));
        assert_eq!(bought(layout, sorted, 4), (none, 0, 1));
        assert_eq!(bought(layout, unsorted, 45), (unsorted, 2, 2));
    }

    #[test]
    fn short_lists_get_no_index() {
        let best = indexes(PullKind::Beginnings, PushKind::Balls);
        let bought = bought(layout(6, Direction::Undirected), best, 21);
        assert_eq!(bought, (Indexes::NONE, 0, 5));
    }

    #[test]
    fn with_local_ids_whole_out_lists_or_packs_come_first() {
        let layout = layout(20, Direction::Directed);
        let packs = PushKind::Packs(4 * VERTICES);
        let (best, only_packs) = (
            indexes(PullKind::Sorted, packs),
            indexes(PullKind::None, packs),
        );
        assert_eq!(bought(layout, best, 110), (only_packs, 0, 20));
        assert_eq!(bought(layout, best, 90), (Indexes::NONE, 0, 20));
        assert_eq!(bought(layout, best, 62), (only_packs, 0, 10));
        let scattered = indexes(PullKind::Sorted, PushKind::None);
        assert_eq!(bought(layout, scattered, 90), (scattered, 1, 8));
    }

    #[test]
    fn with_no_granule_a_side_lies_in_one_place() {
        let layout = layout(4, Direction::Directed);
        for (spare, far_arcs) in [(15, [layout.arcs; 2]), (31, [0, layout.arcs])] {
            let budget = layout.plan_all_far().total_bytes() + spare * VERTICES;
            assert_eq!(
                layout.share_out(Indexes::NONE, budget, None).0.far_arcs,
                far_arcs
            );
        }
    }
}
