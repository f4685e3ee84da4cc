//! What the host gives a search. Bitmaps are padded to whole tiles, with the padding clear.

use super::progress::Progress;
use super::rules::Rules;
use crate::{Array, Avoiding, Csr, HubQueue, Quad, WARP_SIZE};

/// Vertices that a warp handles at once when it walks a bitmap: a word a lane.
pub const TILE_VERTICES: u32 = WARP_SIZE * WARP_SIZE;
/// The most bitmap words that a warp takes at a time in a bottom-up step.
pub const MAX_CHUNK_WORDS: u32 = 4 * WARP_SIZE;
/// Wide levels whose vertices can wait as bitmaps before their depths must be written.
pub const LAYERS: u32 = 6;
/// The most levels that one burst may run.
pub const MAX_BURST_LEVELS: u32 = 127;
/// A vertex with more arcs ends a burst: its few lanes would take too long over them.
pub const MAX_BURST_DEGREE: u32 = 256;
/// Bitmaps of a workspace: two of visited vertices, the targets, the old parents, the layers, and
/// two for avoiding.
pub const BITMAPS: u32 = LAYERS + 6;
/// Words of a workspace's `control`, which must be zero when `Progress::phase` is.
pub const CONTROL_WORDS: u32 = 192;

/// What speeds up bottom-up and split levels. Each part is optional, and made by [`crate::index`].
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PullArrays {
    /// A bitmap of the vertices that have an in-arc.
    pub with_in_arcs: Array<u32>,
    /// Each vertex's first in-neighbour, with room for a multiple of four.
    pub first: Array<u32>,
    /// Its next ones, four to a group: `group_count` arrays with room for a group a vertex.
    pub groups: Array<Quad>,
    pub group_count: u64,
    /// A bitmap of the vertices that have groups.
    pub with_groups: Array<u32>,
    /// For each cut, a bitmap of the vertices above it.
    pub above_cut: Array<u32>,
    /// For each vertex and cut, how many 256ths of its out-list lead only above the cut.
    pub cut_shares: Array<u8>,
}

impl PullArrays {
    pub const NONE: Self = Self {
        with_in_arcs: Array::ABSENT,
        first: Array::ABSENT,
        groups: Array::ABSENT,
        group_count: 0,
        with_groups: Array::ABSENT,
        above_cut: Array::ABSENT,
        cut_shares: Array::ABSENT,
    };
}

/// The result, an entry a vertex. `depths` and `parents` are aligned to 16 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Labels {
    pub depths: Array<u32>,
    /// Optional.
    pub parents: Array<u32>,
    /// Optional: the lowest of each vertex's nearest sources.
    pub nearest: Array<u32>,
}

/// A searcher's device memory.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Workspace {
    pub control: Array<u32>,
    pub bitmaps: Array<u32>,
    pub bitmap_words: u64,
    /// This level's vertices and the next's: two halves with room for every vertex.
    pub queues: Array<u32>,
    /// The hubs among them: two halves of `hub_capacity`. A wide level uses the idle one for the
    /// long lists that it leaves over.
    pub hubs: HubQueue,
    pub hub_capacity: u64,
    /// The vertices reached, for as long as they fit and no level is wide.
    pub log: Array<u32>,
    /// The sizes of this launch's levels.
    pub level_sizes: Array<u32>,
}

impl Workspace {
    #[inline(always)]
    fn bitmap(&self, index: u32) -> Array<u32> {
        self.bitmaps
            .slice(index as u64 * self.bitmap_words, self.bitmap_words)
    }

    #[inline(always)]
    pub fn visited(&self, side: u32) -> Array<u32> {
        self.bitmap(side)
    }

    /// The targets. The host clears it before a search that has any.
    #[inline(always)]
    pub fn goals(&self) -> Array<u32> {
        self.bitmap(2)
    }

    /// The vertices that may still have a parent from an earlier search.
    #[inline(always)]
    pub fn old_parents(&self) -> Array<u32> {
        self.bitmap(3)
    }

    #[inline(always)]
    pub fn layer(&self, index: u32) -> Array<u32> {
        self.bitmap(4 + index)
    }

    /// The layers after the first, of which a search expects nothing when it starts.
    pub fn spare_words(&self) -> Array<u32> {
        let first = self.layer(1);
        Array::new(first.address, first.len * (LAYERS - 1) as u64)
    }

    /// Room for the bitmaps of a [`AvoidBits`](crate::AvoidBits).
    pub fn avoid_bitmaps(&self) -> [Array<u32>; 2] {
        [self.bitmap(4 + LAYERS), self.bitmap(5 + LAYERS)]
    }

    #[inline(always)]
    pub fn queue(&self, side: u32) -> Array<u32> {
        let capacity = self.queues.len / 2;
        self.queues.slice(side as u64 * capacity, capacity)
    }

    #[inline(always)]
    pub fn hub_queue(&self, side: u32) -> HubQueue {
        self.hubs
            .slice(side as u64 * self.hub_capacity, self.hub_capacity)
    }
}

/// Host memory that a launch writes before it ends.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Report {
    /// A [`Progress`].
    pub progress: Array<u32>,
    pub level_sizes: Array<u32>,
    /// Optional: vertex, depth, parent and nearest source of the first vertices in the log.
    pub visits: Array<Quad>,
}

/// Where a search starts and stops, and what the last one left behind. The host puts several
/// distinct sources in queue 0, and distinct targets in queue 1.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub source_count: u32,
    /// The source, if there is just one.
    pub only_source: u32,
    pub target_count: u32,
    /// If not zero, only this many vertices, all in the log, have labels.
    pub logged: u32,
    /// If not zero, only visited vertices have parents.
    pub parents_follow_visited: u32,
    /// Which bitmap holds the vertices visited last time.
    pub visited_side: u32,
}

impl Start {
    /// Whether `Seed` can do the reset too, as the two then touch nothing in common but one bit.
    #[inline(always)]
    pub fn seeds_at_once(&self) -> bool {
        self.source_count == 1 && self.target_count == 0 && self.logged == 0
    }
}

/// A search, whatever the graph. It needs a cooperative launch with [`shared_bytes`](super::shared_bytes).
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SearchParams {
    pub progress: Progress,
    pub rules: Rules,
    pub start: Start,
    pub index: PullArrays,
    pub labels: Labels,
    pub workspace: Workspace,
    pub report: Report,
}

impl SearchParams {
    /// Whether the first bottom-up step gives unvisited vertices their first in-neighbour as parent.
    #[inline(always)]
    pub fn guesses_parents(&self) -> bool {
        self.labels.parents.is_present() && self.index.first.is_present()
    }
}

/// Adjacency lists, in each form that a search reads.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ListViews {
    pub forward: Csr,
    /// Not read if the rules never pull.
    pub backward: Csr,
    /// `forward` again, or the same lists as [`Pack`](crate::index::Pack)s.
    pub queued: Csr,
    /// Optional: the balls of `forward`.
    pub balls: Array<u32>,
}

impl ListViews {
    #[inline(always)]
    pub fn is_packed(&self) -> bool {
        self.queued.targets.address != self.forward.targets.address
    }
}

/// A search of adjacency lists.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SearchLists {
    pub search: SearchParams,
    pub lists: ListViews,
}

/// A search of an occupancy grid, or one of lists that avoids something. Other searches of lists
/// pay nothing for that. Packs and balls would lead past what is avoided, and so would `index.first` for an arc.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SearchAvoiding<G> {
    pub search: SearchParams,
    pub forward: Avoiding<G>,
    /// Not read if the rules never pull.
    pub backward: Avoiding<G>,
}

/// Fills `path` with the ancestors of `from`, parent first. One thread does it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct WalkParents {
    pub parents: Array<u32>,
    pub path: Array<u32>,
    pub from: u64,
}
