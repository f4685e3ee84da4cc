//! A graph's size, and the searcher's memory that follows from it.

use super::tuning::Tuning;
use crate::Direction;
use bfs_kernels::search::{self, Labels, Workspace};
use bfs_kernels::{Array, HubCount, HubQueue, WARP_SIZE};

/// The log holds at least this many vertices, so that the host can be sent that many at once.
pub(crate) const MIN_LOG_LEN: u64 = 4096;

/// The lists of a warp's 32 vertices that are not hubs must total less than 2^32.
pub(crate) const MAX_ORDINARY_DEGREE: u32 = 1 << 26;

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
    /// A list that was uploaded may repeat an arc, or hold a self-loop.
    pub may_repeat: bool,
    /// How many arcs at the end of the out-lists, and of the in-lists, stay in host memory.
    pub far_arcs: [u64; 2],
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
            may_repeat: false,
            far_arcs: [0; 2],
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

    pub fn mean_degree(&self) -> u64 {
        self.arcs.div_ceil(self.vertices.max(1))
    }

    pub fn high_degree(&self) -> u64 {
        u64::from(self.tuning.skew_factor) * self.mean_degree()
    }

    /// The lowest degree that is worth making hubs above, in lists of `arcs` entries.
    pub fn lowest_hub_degree(&self, arcs: u64) -> u32 {
        let mean = arcs.div_ceil(self.vertices.max(1));
        let degree =
            (u64::from(self.tuning.low_hub_factor) * mean).max(self.tuning.low_hub_degree.into());
        degree.clamp(1, self.hub_degree().max(1).into()) as u32
    }

    /// The most hubs that a level can have.
    pub fn hub_capacity(&self) -> u64 {
        let degree = u64::from(self.hub_degree());
        let possible = !self.is_grid || degree < self.mean_degree();
        self.vertices.min(self.arcs / (degree + 1)) * u64::from(possible)
    }

    /// There is room for all vertices above this degree to be hubs, whatever the graph.
    pub fn hub_degree(&self) -> u32 {
        // Wide offsets leave less of the 40 bytes a vertex for hubs.
        let factor = u64::from(self.tuning.hub_factor) * if self.wide_offsets { 4 } else { 1 };
        let countable = self.arcs / HubCount::MAX_HUBS;
        let degree = (factor * self.mean_degree())
            .max(self.tuning.hub_degree.into())
            .max(countable);
        degree.min(MAX_ORDINARY_DEGREE.into()) as u32
    }

    pub fn levels_per_launch(&self) -> u32 {
        let useful = self.vertices.min(self.tuning.levels_per_launch.into()) as u32;
        useful + search::MAX_BURST_LEVELS + 1
    }

    /// Lays out a searcher's memory from `address`. Also returns its size.
    pub fn searcher(&self, address: u64) -> (Workspace, Labels, u64) {
        let mut arena = Arena::at(address);
        let hub_capacity = self.hub_capacity();
        let log_len = (self.vertices / u64::from(self.tuning.vertices_per_log_entry.max(1)))
            .max(MIN_LOG_LEN)
            .min(self.vertices);
        let workspace = Workspace {
            control: arena.take(search::CONTROL_WORDS.into()),
            bitmaps: arena.take(u64::from(search::BITMAPS) * self.bitmap_words()),
            bitmap_words: self.bitmap_words(),
            queues: arena.take(2 * self.vertices),
            hubs: arena.take_hubs(2 * hub_capacity),
            hub_capacity,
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
}

/// Lays arrays out one after another.
pub(crate) struct Arena {
    address: u64,
    pub used: u64,
}

impl Arena {
    pub fn at(address: u64) -> Self {
        Self { address, used: 0 }
    }

    /// Every array starts on a cache line.
    pub fn take<T>(&mut self, len: u64) -> Array<T> {
        let array = Array::new(self.address + self.used, len);
        self.used += (len * size_of::<T>() as u64).next_multiple_of(128);
        array
    }

    pub fn take_hubs(&mut self, len: u64) -> HubQueue {
        HubQueue {
            ranks: self.take(len),
            records: self.take(len),
        }
    }
}
