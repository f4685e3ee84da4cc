//! The thresholds of searches and batches that `--tune` can change, each with its reason. Sizes that
//! the kernels' code depends on, and those of uploads and downloads, are constants beside that code.
//!
//! The defaults were chosen on an H100, with the graphs of docs/performance.md. None changes a result.

use crate::{Error, Result};

macro_rules! tuning {
    ($($(#[$reason:meta])* $name:ident = $default:expr,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Tuning {
            $($(#[$reason])* pub $name: u32,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Tuning {
            fn value_mut(&mut self, name: &str) -> Option<&mut u32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

tuning! {
    /// The largest block. One large block on each multiprocessor keeps the grid barrier short.
    block_threads = 1024,
    /// A graph gets a block for this many vertices and arcs, until the card is full. More blocks
    /// would only lengthen a small graph's barriers.
    work_per_block = 4096,

    /// The virtual queue has room for every vertex with more arcs than this, and than
    /// `hub_factor` times the mean degree.
    hub_degree = 128,
    hub_factor = 8,
    /// As far as that room allows, hubs start from these lower values. A level lasts as long as its
    /// slowest warp, and only the arcs of hubs are shared out exactly.
    low_hub_degree = 16,
    low_hub_factor = 2,
    /// From this many arcs, a push reads the visited set before its atomics, at the price of a
    /// round trip.
    look_arcs = 2048,
    /// From this many arcs, the warps of a block reserve their last slots in the queue together.
    /// Below it, two block barriers cost more than their atomics on one counter.
    shared_slot_arcs = 65_536,
    /// Where no degree is higher than this, as in a mesh, a warp's vertices have many neighbours in
    /// common, and it pays to remember them. In a web crawl it costs more than it saves.
    repeat_degree = 128,

    /// A level is wide from one arc for this many vertices: then passes over bitmaps cost less
    /// than claiming and queueing.
    vertices_per_wide_arc = 192,
    /// It also needs this many arcs, to pay for two more barriers.
    wide_arcs = 65_536,
    /// Below this mean degree, the level after a wide top-down one is seldom pulled, and has to be
    /// gathered. It then needs `sweep_arcs`.
    sweep_degree = 8,
    sweep_arcs = 1_000_000,
    /// From this many arcs for each thread, a level is worth two more steps. It is swept however it
    /// has grown, and a pull is worth trying.
    heavy_arcs = 24,
    /// Whether a graph whose bitmap fits in shared memory is swept there, and from how many tenths
    /// of an arc for each thread.
    shared_sweeps = 1,
    shared_sweep_tenths = 25,
    /// A top-down level is only wide if the frontier has grown this many times. Otherwise most arcs
    /// lead to visited vertices, and the next level will want a queue anyway.
    sweep_growth = 8,
    /// It also is if the frontier has one vertex in this many, and at least `dense_vertices`. It then
    /// stays a bitmap, so lists are read and depths written in order.
    vertices_per_dense = 32,
    dense_vertices = 262_144,
    /// A longer list is then left to a step of its own.
    dense_degree = 4096,
    /// A pull that may fail is only tried if, at its rate of growth, the next level has this many
    /// hundredths of all arcs. Otherwise most vertices would read their whole lists for nothing.
    flood_percent = 50,
    /// A vertex is pulled if at least this many tenths of an in-arc are expected to come from the
    /// frontier. Fewer, and it too often reads its whole list for nothing.
    pull_tenths = 20,
    /// It also needs this many arcs for each thread, as fewer are pushed in one round. A small
    /// graph is pulled in one round too, so there it needs them for every second vertex.
    least_pull_arcs = 3,
    /// A sorted graph's level is wholly bottom-up once its frontier has this many hundredths of
    /// all arcs.
    unsplit_percent = 28,
    /// Below that it is split, at the lowest cut from this many hundredths.
    split_percent = 16,
    /// The same two with parents, whose scattered stores make an arc pushed six times dearer.
    parents_unsplit_percent = 14,
    parents_split_percent = 7,
    /// A split's further steps cost as much as it saves on this many arcs for each thread.
    split_cost = 128,
    /// A layer's arcs are estimated from a row of 32 for this many threads, to within a few hundredths
    /// of all arcs.
    threads_per_sample = 128,
    /// Finding a list, or sieving a vertex, takes as long as pushing along this many arcs.
    vertex_cost = 6,
    /// A step takes as long as this many for each thread.
    step_cost = 4,
    /// A warp may read lists for this many rounds in a pull, which last about as long as the two steps
    /// that finish what it leaves over. It gets more for every 128 vertices that it starts with.
    pull_rounds = 3,
    more_pull_rounds = 1,
    /// The same where lists have no index or are in host memory.
    far_pull_rounds = 32,

    /// Whether to build indexes, where they fit.
    index = 1,
    /// The most groups of four in-neighbours kept after the first, at 16 bytes a vertex each.
    /// Sorted or short lists get just one, as more would rarely be read.
    groups = 3,
    /// Lists are sorted by degree if vertices of over `skew_factor` times the mean degree have at
    /// least this many hundredths of the arcs. Otherwise no order is better than another.
    skew_percent = 10,
    skew_factor = 4,
    /// Levels of a sorted graph may be split from this mean degree. Below it, pulling saves too little.
    split_degree = 8,
    /// Lists are packed if that leaves at most this many hundredths of their entries. An entry then
    /// costs about a tenth more.
    pack_percent = 66,
    /// The highest mean degree at which balls are built. Above it, few reach past the neighbours.
    ball_degree = 6,
    /// Their largest radius.
    ball_radius = 16,

    /// Where lists are in host memory, the first in-neighbours get their room from this mean
    /// degree. Below it they are most of each list, and serve only bottom-up steps.
    far_index_degree = 8,
    /// A short list is taken to cost this many times as much across the bus. Launches then touch
    /// fewer arcs.
    far_list_cost = 64,
    /// The same for an arc of a long list.
    far_arc_cost = 8,
    /// `unsplit_percent` and `split_percent` for such lists, with or without parents. A pull that
    /// fails on the first in-neighbours is dear, so the cuts are higher.
    far_unsplit_percent = 24,
    far_split_percent = 24,
    /// Whether one direction's lists may lie partly on the card, where the system allows that.
    partly_far = 1,

    /// A level is narrow with up to this many arcs for every hundred threads.
    narrow_percent = 200,
    /// Above this degree a block labels too many vertices twice, and a burst is slower than pushing.
    rich_degree = 48,
    /// The most levels in a burst, or 0 for no bursts.
    burst_levels = 127,
    /// What the first aims at. Blocks run on in vain when another has had to stop.
    first_burst_levels = 16,
    /// Bursts get shorter when a block's share of the frontier has doubled and grown by this many
    /// more arcs, as the other blocks then wait for it. A vertex counts as at least `burst_degree`.
    burst_growth = 768,
    burst_degree = 8,
    /// At this many times that size the block ends the burst, and the work of others is lost. Among
    /// hubs a frontier grows too fast to wait for that.
    burst_overflow = 3,
    /// Narrow levels in a row before the first burst. A shallow graph has fewer, and so never pays
    /// for clearing its depths beforehand.
    burst_patience = 5,
    /// The same where some vertices have too many arcs for a burst, and so would soon end it.
    hub_patience = 24,
    /// From `tail_depth` on, a search that has reached this many vertices for each arc of its
    /// frontier is in its tail, and does not wait.
    tail_ratio = 16,
    tail_depth = 8,

    /// Levels in one launch, whose sizes the device has to hold.
    levels_per_launch = 8192,
    /// Millions of arcs that a launch may touch for each multiprocessor: under a second on the
    /// slowest card, which a display's watchdog allows.
    launch_megaarcs = 64,
    /// Whether a search clears just what the last one reached, if that was little.
    sparse_reset = 1,
    /// Little is one vertex in this many. Beyond that, a sequential pass over all labels is faster.
    vertices_per_log_entry = 32,
    /// Whether to use 64-bit offsets where 32 bits would do. For tests.
    wide_offsets = 0,
    /// Ids are numbered in rounds of at least this many. Each round's sort takes about as long as
    /// the next one's copy, and far longer than its launches.
    round_ids = 1 << 25,
    /// A download comes in chunks of this size. Each takes far longer on the bus than the calls
    /// that start it, and the cores get the first one soon.
    stage_bytes = 2 << 20,

    /// A batch with fewer sources runs them one after another, as no other method could pay for
    /// allocating its memory.
    batch_min_sources = 6,
    /// The forecasts of bit-parallel searches and of those in blocks count this many hundredths.
    /// With 0 the method is used wherever it can be.
    batch_bits_percent = 100,
    batch_blocks_percent = 100,
    /// From this many sources, they are sorted by their distances to a few landmarks. Each of those
    /// costs a search.
    batch_sort_from = 2048,
    batch_landmarks = 4,
    /// The most that are sorted together, and the most level sizes that wait to be reported.
    batch_sorted_sources = 1 << 19,
    batch_held_levels = 1 << 25,
    /// Pushing along an arc costs this many tenths of pulling along it, and three times that while
    /// the frontier multiplies.
    batch_push_tenths = 12,
    /// One thread walks at most 2^this arcs of a list. Shorter pieces keep a warp's lanes in step,
    /// and each costs as much as three arcs to start.
    batch_piece_shift = 5,
    /// The smallest block that runs a search by itself: about one level of a road network.
    batch_block_threads = 128,
    /// Such searches keep their bitmaps in shared memory if a multiprocessor holds this many, or
    /// never if this is 0. Fewer blocks could not hide each other's waits.
    batch_shared_bitmaps = 4,
    /// Their queues, which hold two levels. A block would take too long over larger ones.
    batch_queue_vertices = 1 << 20,
    /// Their levels in one launch, all of which are downloaded whether they were used or not.
    batch_window = 2048,
    /// The arcs of a bit-parallel launch, or of one multiprocessor's searches in a launch. Either
    /// is well within a display's watchdog.
    batch_launch_arcs = 1 << 27,
    /// The most device memory for a batch: enough for full rows on 2^24 vertices.
    batch_megabytes = 8192,
    /// The most for depths or paths that wait to be streamed. Where few searches' depths fit in it,
    /// the download takes longer than searching one source after another.
    batch_depth_megabytes = 128,

    /// The steps that a scout may take while the rest of the card is idle. They last about as long
    /// as an ordinary search of a shallow graph.
    scout_steps = 48,
    /// Fewer questions than this go to a lone scout, which needs no memory of its own.
    squad_questions = 32,
    /// In a squad a scout may take `scout_steps` for each scout there, and at most this many, which
    /// keeps a launch within a display's watchdog.
    squad_steps = 16_384,
    /// The most for a pair that can be finished together with others, at less cost than a search.
    listed_pair_steps = 1024,
    /// The block of a scout in a squad. Most of its steps have fewer arcs than four for each thread.
    scout_threads = 256,
    /// The most vertices that it may reach from one end, at 32 bytes each.
    scout_vertices = 1 << 18,
    /// Its part of the room for paths or neighbourhoods. An ordinary search, whose result is sorted
    /// on the device, lists a larger neighbourhood sooner.
    scout_output_words = 1 << 15,
    /// The most questions in one launch.
    scout_questions = 1 << 18,
    /// The search for the core of the components stops at this depth. It has covered the giant
    /// component of a shallow graph by then, and on a deep one joining trees is the quicker.
    core_levels = 32,

    /// Betweenness runs in lanes if the mean distance to and from the graph's centre is below this.
    /// Each of their levels passes over every vertex.
    betweenness_mean_depth = 32,
    /// Sources that go deeper than this are left to blocks.
    betweenness_levels = 1024,
    /// Groups of 128 sources run at once until they have this many vertices in all. More share each
    /// launch, and their memory takes longer to free.
    betweenness_rows = 1 << 20,
    /// A warp takes about 2^this arcs at a time, less a thirtieth of that for each vertex.
    betweenness_chunk_shift = 8,
    /// In blocks, a vertex gets a lane for this many arcs of the mean degree.
    betweenness_lane_arcs = 16,
    /// A block has up to this many threads for every hundred that a typical level could use.
    betweenness_block_percent = 130,
    /// The base from which a block clears its stamps. For tests.
    betweenness_last_base = u32::MAX,
}

impl Tuning {
    /// Applies changes written as `name=value,name=value`.
    #[cfg_attr(not(feature = "internals"), allow(dead_code))]
    pub fn with(mut self, changes: &str) -> Result<Self> {
        for change in changes.split(',').filter(|change| !change.is_empty()) {
            let parsed = change
                .split_once('=')
                .and_then(|(name, value)| Some((self.value_mut(name)?, value.parse().ok()?)));
            let (slot, value) = parsed.ok_or_else(|| {
                Error::invalid_argument(format!("`{change}` does not set a tuning value"))
            })?;
            *slot = value;
        }
        Ok(self)
    }
}
