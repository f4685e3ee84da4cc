//! The size of everything that the GPU engine allocates, worked out before it does.

use super::tuning::Tuning;
use crate::{Direction, MemoryPlan};
use bfs_kernels::index::CUTS;
use bfs_kernels::search::{self, Labels, Workspace};
use bfs_kernels::{Array, HubCount, HubQueue, WARP_SIZE};

/// The log holds at least this many vertices, so that the host can be sent that many at once.
pub(crate) const MIN_LOG_LEN: u64 = 4096;
/// Beyond one vertex in this many, a sequential pass over all labels beats using the log.
const VERTICES_PER_LOG_ENTRY: u64 = 32;
/// Degrees above this many times the mean count towards a graph's skew.
const HIGH_DEGREE_FACTOR: u64 = 4;

/// How much is prepared for speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndexKind {
    None,
    /// The beginning of each list, in dense arrays.
    Beginnings,
    /// That, after sorting the lists by degree.
    Sorted,
}

/// A graph's size, and how it is to be searched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeviceLayout {
    pub vertices: u64,
    /// For an occupancy grid, every move of every cell.
    pub arcs: u64,
    pub direction: Direction,
    pub wide_offsets: bool,
    pub is_grid: bool,
    /// The out-lists are the caller's.
    pub is_borrowed: bool,
    pub tuning: Tuning,
}

impl DeviceLayout {
    pub fn of_lists(vertices: u32, arcs: u64, direction: Direction, tuning: Tuning) -> Self {
        Self {
            vertices: vertices.into(),
            arcs,
            direction,
            wide_offsets: arcs > u32::MAX.into() || tuning.wide_offsets != 0,
            is_grid: false,
            is_borrowed: false,
            tuning,
        }
    }

    pub fn of_grid(cells: u32, moves: u32, tuning: Tuning) -> Self {
        let arcs = u64::from(cells) * u64::from(moves);
        Self {
            is_grid: true,
            ..Self::of_lists(cells, arcs, Direction::Undirected, tuning)
        }
    }

    pub fn bitmap_words(&self) -> u64 {
        self.vertices.next_multiple_of(search::TILE_VERTICES.into()) / u64::from(WARP_SIZE)
    }

    fn mean_degree(&self) -> u64 {
        self.arcs.div_ceil(self.vertices.max(1))
    }

    pub fn high_degree(&self) -> u64 {
        HIGH_DEGREE_FACTOR * self.mean_degree()
    }

    /// The best index, given the arcs of the vertices above [`Self::high_degree`].
    pub fn best_index(&self, high_arcs: u64) -> IndexKind {
        if self.is_grid || self.tuning.index == 0 {
            IndexKind::None
        } else if high_arcs * 100 >= self.arcs * u64::from(self.tuning.skew_percent) {
            IndexKind::Sorted
        } else {
            IndexKind::Beginnings
        }
    }

    /// How many groups of four in-neighbours follow the first in the index.
    pub fn groups(&self, index: IndexKind) -> u64 {
        let useful = if index == IndexKind::Sorted {
            1
        } else {
            self.mean_degree() / 8
        };
        useful.min(self.tuning.groups.into()).max(1)
    }

    pub fn hub_degree(&self) -> u32 {
        // Wide offsets leave less of the 40 bytes a vertex for hubs.
        let factor = u64::from(self.tuning.hub_factor) * if self.wide_offsets { 4 } else { 1 };
        let countable = self.arcs / HubCount::MAX_HUBS;
        let degree = (factor * self.mean_degree())
            .max(self.tuning.hub_degree.into())
            .max(countable);
        // The lists of a warp's 32 ordinary vertices must total less than 2^32.
        degree.min(1 << 26) as u32
    }

    pub fn long_list(&self) -> u32 {
        self.tuning.long_list.max(self.hub_degree() * 16)
    }

    /// The most vertices that can have more than `degree` arcs.
    fn most_above(&self, degree: u32) -> u64 {
        let possible = !self.is_grid || u64::from(degree) < self.mean_degree();
        self.vertices.min(self.arcs / (u64::from(degree) + 1)) * u64::from(possible)
    }

    pub fn levels_per_launch(&self) -> u32 {
        let useful = self.vertices.min(self.tuning.levels_per_launch.into()) as u32;
        useful + search::MAX_BURST_LEVELS + 1
    }

    /// Lays out a searcher's memory from `address`. Also returns its size.
    pub fn searcher(&self, address: u64) -> (Workspace, Labels, u64) {
        let mut arena = Arena { address, used: 0 };
        let hub_capacity = self.most_above(self.hub_degree());
        let log_len = (self.vertices / VERTICES_PER_LOG_ENTRY)
            .max(MIN_LOG_LEN)
            .min(self.vertices);
        let workspace = Workspace {
            control: arena.take(search::CONTROL_WORDS.into()),
            bitmaps: arena.take(u64::from(search::BITMAPS) * self.bitmap_words()),
            bitmap_words: self.bitmap_words(),
            queues: arena.take(2 * self.vertices),
            hubs: arena.take_hubs(2 * hub_capacity),
            hub_capacity,
            long_lists: arena.take_hubs(self.most_above(self.long_list())),
            log: arena.take(log_len),
            level_sizes: arena.take(self.levels_per_launch().into()),
        };
        let labels = Labels {
            depths: arena.take(self.vertices),
            parents: arena.take(self.vertices),
            nearest: arena.take(self.vertices),
        };
        (workspace, labels, arena.used)
    }

    pub fn lists_bytes(&self) -> u64 {
        (self.vertices + 1) * if self.wide_offsets { 8 } else { 4 } + 4 * self.arcs
    }

    /// The memory for a graph with or without its in-edges, an index and one searcher.
    pub fn plan(&self, keeps_in_edges: bool, index: IndexKind) -> MemoryPlan {
        let transposes = keeps_in_edges && self.direction == Direction::Directed;
        let directions = 1 + u64::from(transposes);
        let (bitmap, targets) = (4 * self.bitmap_words(), 4 * self.arcs);
        let beginnings = bitmap
            + 4 * self.vertices.next_multiple_of(4)
            + 16 * self.groups(index) * self.vertices;
        let cuts = u64::from(CUTS) * (bitmap + directions * self.vertices);
        let own_copy = if self.is_borrowed { targets } else { 0 };
        let mut plan = MemoryPlan {
            graph_bytes: match (self.is_grid, self.is_borrowed) {
                (true, _) => 4 * self.vertices.div_ceil(WARP_SIZE.into()),
                (false, true) => 0,
                (false, false) => self.lists_bytes(),
            },
            in_edge_bytes: if transposes { self.lists_bytes() } else { 0 },
            index_bytes: match index {
                IndexKind::None => 0,
                IndexKind::Beginnings => directions * beginnings,
                IndexKind::Sorted => directions * beginnings + cuts + own_copy,
            },
            searcher_bytes: self.searcher(0).2,
            peak_bytes: 0,
        };
        // Sorting needs each vertex's class, and a second copy of one direction's targets.
        let replaces_own = transposes || !self.is_borrowed;
        let spare_copy = if replaces_own { targets } else { 0 };
        let sorting =
            plan.graph_bytes + plan.in_edge_bytes + cuts + own_copy + self.vertices + spare_copy;
        plan.peak_bytes = plan.total_bytes().max(if index == IndexKind::Sorted {
            sorting
        } else {
            0
        });
        plan
    }
}

struct Arena {
    address: u64,
    used: u64,
}

impl Arena {
    /// Every array starts on a cache line.
    fn take<T>(&mut self, len: u64) -> Array<T> {
        let array = Array::new(self.address + self.used, len);
        self.used += (len * size_of::<T>() as u64).next_multiple_of(128);
        array
    }

    fn take_hubs(&mut self, len: u64) -> HubQueue {
        HubQueue {
            ranks: self.take(len),
            records: self.take(len),
        }
    }
}
