//! The thresholds that the host sets for one graph and query. "Arcs" are those of the frontier, and
//! where lists are packed a pack counts as one.

use crate::NONE;

/// The cut of a wide level that is wholly bottom-up.
pub const PULL_ALL: u32 = 0;
/// The cut of a wide level that is wholly top-down.
pub const PULL_NONE: u32 = NONE;

/// Which levels run bottom-up.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pulls {
    Never,
    WhereCheaper,
    Always,
}

/// What follows each level in a search for nearest sources.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NearestPasses {
    None,
    Inherit,
    InheritAndAdopt,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// A level with fewer arcs is never wide.
    pub wide_arcs: u64,
    /// Nor is it swept for its growth with fewer than this, or split with fewer than the next.
    pub sweep_arcs: u64,
    pub least_split_arcs: u64,
    /// A frontier floods the graph if the next, at its rate of growth, has this many arcs.
    pub flood_arcs: u64,
    /// From this many arcs, a flooding level is wholly bottom-up.
    pub pull_arcs: u64,
    /// From this many, it is split at cut 1. Each further cut takes 5/8 as many.
    pub split_arcs: u64,
    /// A layer of fewer vertices is gathered, however few are unvisited.
    pub thin_frontier: u64,
    /// The most arcs that a wide level can touch.
    pub wide_work: u64,
    /// A launch ends after touching about this many.
    pub work_per_launch: u64,
    /// From this many arcs, a push reads the visited set before it tries to add to it.
    pub look_arcs: u64,
    pub burst: BurstRules,
    pub vertex_count: u32,
    /// Vertices that have an in-arc.
    pub with_in_arcs: u32,
    pub max_depth: u32,
    pub pulls: Pulls,
    /// Go bottom-up when fewer than this many vertices are unvisited for each in the frontier.
    pub pull_ratio: u32,
    /// The same for a growing layer, whose arcs have not been counted.
    pub growth_ratio: u32,
    /// A queue that does not flood the graph needs this many arcs for each unvisited vertex.
    pub ending_arcs: u32,
    /// A top-down level is wide if its frontier is this many times the one before.
    pub sweep_growth: u32,
    /// It also is from this many vertices, and its frontier then need not be queued.
    pub dense_frontier: u32,
    /// The cuts on offer are `1..=cut_count`.
    pub cut_count: u32,
    /// More than [`MAX_BURST_LEVELS`](super::MAX_BURST_LEVELS).
    pub levels_per_launch: u32,
    pub nearest_passes: NearestPasses,
    /// Bitmap words that a warp takes at a time in a bottom-up step.
    pub chunk_words: u32,
    /// A vertex with more out-arcs goes to the virtual queue.
    pub hub_degree: u32,
    /// A bottom-up step may leave a vertex with more in-arcs to the whole grid.
    pub long_list: u32,
    /// If not zero there are no hubs, and each vertex is taken to have this many arcs.
    pub even_degree: u32,
    /// From this many arcs, a block's warps reserve the last slots of a step together.
    pub shared_slot_arcs: u32,
    /// Whether each warp of a push remembers what it has tried to claim.
    pub drops_repeats: bool,
    /// Whether a level with hubs gives its other vertices to half of the warps, if they are few.
    pub spares_warps: bool,
    /// Whether every arc has its reverse.
    pub is_symmetric: bool,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BurstRules {
    /// Up to this many arcs, a level is narrow.
    pub narrow_arcs: u32,
    /// The largest frontier that a burst can take in: at most one vertex a thread.
    pub vertices: u32,
    /// Narrow levels in a row before a burst is tried.
    pub patience: u32,
    /// From `tail_depth` on, a frontier does not wait for them if this many vertices have been
    /// reached for each of its arcs.
    pub tail_ratio: u32,
    pub tail_depth: u32,
    pub first_levels: u32,
    /// At most [`MAX_BURST_LEVELS`](super::MAX_BURST_LEVELS).
    pub most_levels: u32,
    /// A block is crowded when its share of the frontier has doubled and grown by this many more.
    pub growth: u32,
    /// It ends the burst at this many times that size.
    pub overflow: u32,
    /// At most 2^this lanes share one list.
    pub lane_bits: u32,
}
