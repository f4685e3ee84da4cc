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
    /// From this many it is swept if it has multiplied, and from the next however it has grown.
    pub sweep_arcs: u64,
    pub heavy_arcs: u64,
    /// From this many arcs, a flooding level is tried wholly bottom-up.
    pub pull_arcs: u64,
    /// From this many, it is split at cut 1. Each further cut takes 5/8 as many, down to the least.
    pub split_arcs: u64,
    pub least_split_arcs: u64,
    /// The arcs of a swept layer are estimated from a row of the in-lists every so many entries.
    pub sample_stride: u64,
    /// From this many arcs, a push reads the visited set before it tries to add to it.
    pub look_arcs: u64,
    pub burst: BurstRules,
    pub costs: Costs,
    /// A frontier floods the graph if the next, at its rate of growth, has this many arcs.
    pub flood_arcs: f32,
    pub highest_in_degree: u32,
    /// The most arcs that a wide level can touch.
    pub wide_work: f32,
    /// A launch ends after touching about this many.
    pub work_per_launch: f32,
    /// The arcs of an average vertex.
    pub mean_arcs: f32,
    /// How many rows are sampled, and how many arcs each entry stands for.
    pub sample_rows: u32,
    pub sample_weight: u32,
    pub vertex_count: u32,
    /// Vertices that have an in-arc.
    pub with_in_arcs: u32,
    pub max_depth: u32,
    pub pulls: Pulls,
    /// A frontier has multiplied if it is this many times the one before.
    pub sweep_growth: u32,
    /// From this many vertices a level is swept, and its frontier need not be queued.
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
    /// The same for the in-arcs of a vertex that a pull leaves over, and for a vertex in a layer.
    pub long_list: u32,
    pub long_list_in_layer: u32,
    /// The rounds that a warp may spend on the lists of the vertices that it pulls at once, and how
    /// many more it gets for every 128 of them.
    pub pull_rounds: u32,
    pub more_pull_rounds: u32,
    /// If not zero there are no hubs, and each vertex is taken to have this many arcs.
    pub even_degree: u32,
    /// From this many arcs, a block's warps reserve the last slots of a step together.
    pub shared_slot_arcs: u32,
    /// Whether each warp of a push remembers what it has tried to claim.
    pub drops_repeats: bool,
    /// Whether every arc has its reverse.
    pub is_symmetric: bool,
    /// Whether a bitmap fits in a block's shared memory.
    pub sweeps_in_shared: bool,
    pub padding: u8,
}

/// What the parts of a level take, as multiples of the time to push along one arc on the card.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub pushed_arc: f32,
    /// Finding a list.
    pub pushed_vertex: f32,
    /// Looking for a vertex's parent among its first in-neighbours.
    pub pulled_vertex: f32,
    /// Reading an in-arc beyond those.
    pub pulled_arc: f32,
    /// All the in-arcs of an average vertex.
    pub pulled_list: f32,
    /// What a pull with nothing to do takes more than a push.
    pub idle_pull: f32,
    /// A step of its own.
    pub step: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BurstRules {
    /// Up to this many arcs, a level is narrow.
    pub narrow_arcs: u32,
    /// A frontier with more than this many for each vertex is too rich for a burst, unless it is tiny.
    pub degree: u32,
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
    /// That of all vertices.
    pub highest_degree: u32,
}
