//! Which indexes a graph gets, and the memory that the graph takes with them.

use super::layout::DeviceLayout;
use crate::{Direction, MemoryPlan};
use bfs_kernels::WARP_SIZE;
use bfs_kernels::index::{BALL_SLOTS, CUTS, MAX_INDEXED_VERTICES};

/// What is prepared for bottom-up steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PullKind {
    None,
    /// The beginning of each list, in dense arrays.
    Beginnings,
    /// That, after sorting the lists by degree.
    Sorted,
}

/// What is prepared for top-down steps along the out-lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PushKind {
    None,
    /// The lists again, as this many packs.
    Packs(u64),
    Balls,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Indexes {
    pub pull: PullKind,
    pub push: PushKind,
}

impl Indexes {
    pub const NONE: Self = Self {
        pull: PullKind::None,
        push: PushKind::None,
    };

    /// These, and then ever less to settle for.
    pub fn or_smaller(self) -> [Self; 3] {
        let push = PushKind::None;
        let least = match self.pull {
            PullKind::Sorted => PullKind::Beginnings,
            pull => pull,
        };
        [self, Self { push, ..self }, Self { pull: least, push }]
    }
}

impl DeviceLayout {
    /// The best indexes for out-lists of which those above [`Self::high_degree`] have `high_arcs`.
    /// The packs are only counted if that matters.
    pub fn best_indexes<E>(
        &self,
        high_arcs: u64,
        count_packs: impl FnOnce() -> Result<u64, E>,
    ) -> Result<Indexes, E> {
        let pull = self.best_pull(high_arcs);
        if pull == PullKind::None {
            return Ok(Indexes::NONE);
        }
        let push = if self.may_have_balls() && !self.is_skewed(high_arcs) {
            PushKind::Balls
        } else if let Some(most) = self.most_packs() {
            let packs = Some(count_packs()?).filter(|&packs| packs <= most);
            packs.map_or(PushKind::None, PushKind::Packs)
        } else {
            PushKind::None
        };
        Ok(Indexes { pull, push })
    }

    pub fn best_pull(&self, high_arcs: u64) -> PullKind {
        if self.is_grid || self.tuning.index == 0 {
            PullKind::None
        } else if self.is_skewed(high_arcs) {
            PullKind::Sorted
        } else {
            PullKind::Beginnings
        }
    }

    pub fn is_skewed(&self, high_arcs: u64) -> bool {
        high_arcs * 100 >= self.arcs * u64::from(self.tuning.skew_percent)
    }

    fn is_indexable(&self) -> bool {
        self.vertices <= MAX_INDEXED_VERTICES.into() && (1..=u32::MAX.into()).contains(&self.arcs)
    }

    pub fn may_have_balls(&self) -> bool {
        let degrees = self.vertices..=self.vertices * u64::from(self.tuning.ball_degree);
        self.is_indexable() && degrees.contains(&self.arcs)
    }

    /// The most packs that are worth keeping, if any are.
    pub fn most_packs(&self) -> Option<u64> {
        let most = self.arcs * u64::from(self.tuning.pack_percent) / 100;
        (self.is_indexable() && most != 0).then_some(most.min(self.arcs))
    }

    /// How many groups of four in-neighbours follow the first in the index.
    pub fn groups(&self, pull: PullKind) -> u64 {
        let useful = match pull {
            PullKind::Sorted => 1,
            _ => self.mean_degree() / 8,
        };
        useful.max(1).min(self.tuning.groups.into())
    }

    /// The words of the bitmap of arcs that packing needs.
    pub fn pack_start_words(&self) -> u64 {
        self.arcs / u64::from(WARP_SIZE) + 1
    }

    /// How many arcs are sorted at a time, where not all are. They take the searcher's room.
    pub fn window_arcs(&self) -> u64 {
        self.arcs.min(4 * self.vertices)
    }

    /// The window, if the lists are far.
    pub fn sort_window(&self) -> Option<u64> {
        (self.far_arcs != [0; 2]).then_some(self.window_arcs())
    }

    /// The memory for a graph with or without its in-edges, its indexes and one searcher.
    pub fn plan(&self, keeps_in_edges: bool, indexes: Indexes) -> MemoryPlan {
        let transposes = keeps_in_edges && self.direction == Direction::Directed;
        let graph_bytes = match (self.is_grid, self.is_borrowed) {
            (true, _) => 4 * self.vertices.div_ceil(WARP_SIZE.into()),
            (false, true) => 0,
            (false, false) => self.lists_bytes(),
        };
        let in_edge_bytes = if transposes { self.lists_bytes() } else { 0 };
        let [far_out, far_in] = self.far_arcs.map(|arcs| 4 * arcs);
        let (graph_bytes, in_edge_bytes) = (graph_bytes - far_out, in_edge_bytes - far_in);
        let (push, building_push) = self.push_bytes(indexes.push);
        let (pull, building_pull) = self.pull_bytes(indexes.pull, transposes);
        let searcher_bytes = self.searcher(0).2;
        let on_top = building_push.max(building_pull).max(pull + searcher_bytes);
        MemoryPlan {
            graph_bytes,
            in_edge_bytes,
            index_bytes: push + pull,
            searcher_bytes,
            host_bytes: far_out + far_in,
            building_bytes: 0,
            peak_bytes: graph_bytes + in_edge_bytes + push + on_top,
        }
    }

    /// What is kept, and what more is needed while it is built, which is first.
    fn push_bytes(&self, kind: PushKind) -> (u64, u64) {
        match kind {
            PushKind::None => (0, 0),
            // A word of starts has a rank, and a scan keeps a sum for every 1,024 ranks.
            PushKind::Packs(packs) => (
                4 * (self.vertices + 1 + packs),
                13 * self.pack_start_words(),
            ),
            PushKind::Balls => (4 * u64::from(BALL_SLOTS) * self.vertices, 0),
        }
    }

    /// What is kept, and the most that is needed before then.
    fn pull_bytes(&self, kind: PullKind, transposes: bool) -> (u64, u64) {
        let directions = 1 + u64::from(transposes);
        let (bitmap, targets) = (4 * self.bitmap_words(), 4 * self.arcs);
        let firsts = 4 * self.vertices.next_multiple_of(4);
        let beginnings =
            directions * (2 * bitmap + firsts + 16 * self.groups(kind) * self.vertices);
        match kind {
            PullKind::None => (0, 0),
            PullKind::Beginnings => (beginnings, 0),
            PullKind::Sorted => {
                let own_copy = if self.is_borrowed { targets } else { 0 };
                let sorted = u64::from(CUTS) * (bitmap + directions * self.vertices) + own_copy;
                // Sorting needs each vertex's class, and a second copy of one direction's targets.
                let replaces_own = transposes || !self.is_borrowed;
                let spare_copy = if replaces_own { targets } else { 0 };
                let spare = self.sort_window().map_or(spare_copy, |arcs| 4 * arcs);
                (beginnings + sorted, sorted + self.vertices + spare)
            }
        }
    }
}
