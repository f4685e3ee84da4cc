//! Turns the tuning values, a graph's measurements and a query into the kernel's thresholds.

use super::layout::{DeviceLayout, MAX_ORDINARY_DEGREE};
use crate::engine::backend::Request;
use crate::engine::gpu::runtime::device::Launch;
use crate::{Direction, Strategy};
use bfs_kernels::WARP_SIZE;
use bfs_kernels::index::CUTS;
use bfs_kernels::search::{
    BurstRules, Costs, MAX_BURST_DEGREE, MAX_BURST_LEVELS, MAX_CHUNK_WORDS, NearestPasses,
    PullArrays, Pulls, Rules, shared_bitmap_words,
};

/// Bitmap words in a 32-byte sector, the unit in which memory is written.
const SECTOR_WORDS: u64 = 8;

/// What was measured and built for a search in one direction.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// The entries of the lists that top-down steps read: arcs, or packs.
    pub queued_arcs: u64,
    pub is_packed: bool,
    pub hub_degree: u32,
    pub has_hubs: bool,
    /// Whether vertices of high degree have a good part of the arcs.
    pub is_skewed: bool,
    pub highest_degree: u32,
    pub highest_in_degree: u32,
    pub with_in_arcs: u32,
    pub pull: PullArrays,
    /// Whether top-down steps, and bottom-up steps, read some of their lists across the bus.
    pub pushes_far: bool,
    pub pulls_far: bool,
}

impl Traits {
    pub fn of_grid(layout: &DeviceLayout) -> Self {
        Self {
            queued_arcs: layout.arcs,
            is_packed: false,
            hub_degree: layout.hub_degree(),
            has_hubs: layout.hub_capacity() != 0,
            is_skewed: false,
            highest_degree: layout.mean_degree() as u32,
            highest_in_degree: layout.mean_degree() as u32,
            with_in_arcs: layout.vertices as u32,
            pull: PullArrays::NONE,
            pushes_far: false,
            pulls_far: false,
        }
    }
}

fn words_per_warp(layout: &DeviceLayout, shape: Launch) -> u64 {
    let warps = shape.blocks * shape.threads / WARP_SIZE;
    layout.bitmap_words().div_ceil(warps.into()).max(1)
}

fn chunks_per_warp(layout: &DeviceLayout, shape: Launch) -> u64 {
    words_per_warp(layout, shape).div_ceil(MAX_CHUNK_WORDS.into())
}

/// A length that gives all warps the same number of chunks of a bitmap, and as few as possible.
fn chunk_words(layout: &DeviceLayout, shape: Launch) -> u32 {
    let words = words_per_warp(layout, shape).div_ceil(chunks_per_warp(layout, shape));
    match words {
        ..=SECTOR_WORDS => words as u32,
        _ => words.next_multiple_of(SECTOR_WORDS) as u32,
    }
}

pub fn rules(
    layout: &DeviceLayout,
    shape: Launch,
    traits: &Traits,
    request: &Request<'_>,
) -> Rules {
    let (tuning, vertices, arcs) = (&layout.tuning, layout.vertices, traits.queued_arcs);
    let threads = u64::from(shape.blocks * shape.threads);
    let with_in_arcs = u64::from(traits.with_in_arcs.max(1));
    // A pull is weighed against a push, which reads this many entries for each vertex.
    let mean_degree = (arcs / with_in_arcs).max(1);
    let share_of_arcs = |percent: u32| arcs * u64::from(percent) / 100;
    let is_sorted = traits.pull.above_cut.is_present();
    let splits = is_sorted && mean_degree >= tuning.split_degree.into() && !traits.is_packed;
    let (unsplit_percent, split_percent) = match request.parents && splits {
        _ if traits.pulls_far => (tuning.far_unsplit_percent, tuning.far_split_percent),
        true => (tuning.parents_unsplit_percent, tuning.parents_split_percent),
        false => (tuning.unsplit_percent, tuning.split_percent),
    };
    // Across the bus, a pull only beats a push if it ends among the in-neighbours of the index.
    let cheap_degree = match traits.pulls_far && !is_sorted {
        true => mean_degree.min((1 + 4 * traits.pull.group_count).max(8)),
        false => mean_degree,
    };
    let list_cost = far_factor(traits.pushes_far, tuning.far_list_cost);
    let only_pulls_cross =
        traits.pulls_far && !traits.pushes_far && !traits.pull.first.is_present();
    let for_each_thread = |arcs: u32| threads * u64::from(arcs) / u64::from(list_cost);
    let heavy_arcs = for_each_thread(tuning.heavy_arcs);
    let unsplit_arcs = share_of_arcs(unsplit_percent);
    let pull_arcs = (arcs * u64::from(tuning.pull_tenths) / (10 * cheap_degree))
        .max(heavy_arcs)
        .max(u64::from(splits) * unsplit_arcs.saturating_sub(for_each_thread(tuning.split_cost)));
    let least_pull_arcs = for_each_thread(tuning.least_pull_arcs)
        .min(vertices / 2 * u64::from(tuning.least_pull_arcs));
    let sweeps_in_shared = tuning.shared_sweeps != 0
        && layout.bitmap_words() <= shared_bitmap_words(shape.threads).into();
    let samples = traits.has_hubs && !layout.is_grid && !only_pulls_cross;
    let sample_rows = u64::from(samples && request.strategy == Strategy::Auto)
        * (threads / u64::from(tuning.threads_per_sample.max(WARP_SIZE))).min(layout.arcs / 32);
    Rules {
        wide_arcs: (vertices / u64::from(tuning.vertices_per_wide_arc.max(1)))
            .max(tuning.wide_arcs.into()),
        sweep_arcs: match mean_degree < tuning.sweep_degree.into() {
            true => tuning.sweep_arcs.into(),
            false => 0,
        },
        heavy_arcs: match (request.nearest_sources, sweeps_in_shared) {
            (true, _) => u64::MAX,
            (false, true) => threads * u64::from(tuning.shared_sweep_tenths) / 10,
            (false, false) => threads * u64::from(tuning.heavy_arcs),
        },
        flood_arcs: share_of_arcs(tuning.flood_percent) as f32,
        highest_in_degree: traits.highest_in_degree,
        pull_arcs: match traits.pulls_far && !is_sorted {
            true => pull_arcs,
            false => pull_arcs.min(unsplit_arcs),
        }
        .max(least_pull_arcs),
        split_arcs: share_of_arcs(split_percent),
        least_split_arcs: heavy_arcs,
        sample_stride: layout.arcs / sample_rows.max(1),
        sample_rows: sample_rows as u32,
        sample_weight: (arcs / (32 * sample_rows).max(1)).min(1 << 20) as u32,
        costs: costs(layout, shape, traits),
        mean_arcs: arcs as f32 / with_in_arcs as f32,
        wide_work: (vertices + layout.arcs / 2) as f32,
        work_per_launch: (shape.blocks as f32 * tuning.launch_megaarcs as f32 * 1e6
            / list_cost as f32)
            .max(1.0),
        look_arcs: tuning.look_arcs.into(),
        burst: burst_rules(layout, shape, traits, request),
        vertex_count: vertices as u32,
        with_in_arcs: traits.with_in_arcs,
        max_depth: request.max_depth,
        pulls: match request.strategy {
            Strategy::Auto if only_pulls_cross => Pulls::Never,
            Strategy::Auto => Pulls::WhereCheaper,
            Strategy::TopDown => Pulls::Never,
            Strategy::BottomUp => Pulls::Always,
        },
        sweep_growth: tuning.sweep_growth,
        dense_frontier: match request.nearest_sources {
            true => u32::MAX,
            false => {
                (vertices as u32 / tuning.vertices_per_dense.max(1)).max(tuning.dense_vertices)
            }
        },
        cut_count: if splits { CUTS } else { 0 },
        levels_per_launch: layout.levels_per_launch(),
        nearest_passes: match (request.nearest_sources, request.parents) {
            (false, _) => NearestPasses::None,
            (true, false) => NearestPasses::Inherit,
            (true, true) => NearestPasses::InheritAndAdopt,
        },
        chunk_words: chunk_words(layout, shape),
        hub_degree: traits.hub_degree,
        long_list: layout.hub_degree(),
        long_list_in_layer: tuning
            .dense_degree
            .clamp(layout.hub_degree(), MAX_ORDINARY_DEGREE),
        pull_rounds: tuning.pull_rounds.min(1 << 20),
        more_pull_rounds: match traits.pulls_far || !traits.pull.first.is_present() {
            true => tuning.far_pull_rounds.min(1 << 20),
            false => tuning.more_pull_rounds.min(1 << 20),
        },
        even_degree: match traits.has_hubs {
            true => 0,
            false => arcs
                .div_ceil(with_in_arcs)
                .min(traits.hub_degree.into())
                .max(1) as u32,
        },
        shared_slot_arcs: tuning.shared_slot_arcs,
        drops_repeats: traits.highest_degree <= tuning.repeat_degree,
        is_symmetric: layout.direction == Direction::Undirected,
        sweeps_in_shared,
        padding: 0,
    }
}

fn far_factor(is_far: bool, factor: u32) -> u32 {
    if is_far { factor.max(1) } else { 1 }
}

fn costs(layout: &DeviceLayout, shape: Launch, traits: &Traits) -> Costs {
    let (tuning, threads) = (&layout.tuning, shape.blocks * shape.threads);
    let vertex =
        |is_far| tuning.vertex_cost as f32 * far_factor(is_far, tuning.far_list_cost) as f32;
    let arc = |is_far| far_factor(is_far, tuning.far_arc_cost) as f32;
    let pulled_vertex = vertex(traits.pulls_far && !traits.pull.first.is_present());
    let in_degree = layout.arcs as f32 / traits.with_in_arcs.max(1) as f32;
    Costs {
        pushed_arc: arc(traits.pushes_far),
        pushed_vertex: vertex(traits.pushes_far),
        pulled_vertex,
        pulled_arc: arc(traits.pulls_far),
        pulled_list: vertex(traits.pulls_far) - pulled_vertex
            + (in_degree - 1.0) * arc(traits.pulls_far),
        // Each of a warp's chunks after the first waits for memory, and a word takes as long as an arc.
        idle_pull: ((chunks_per_warp(layout, shape) - 1)
            * u64::from(threads / WARP_SIZE * MAX_CHUNK_WORDS)) as f32,
        step: threads as f32 * tuning.step_cost as f32,
    }
}

fn burst_rules(
    layout: &DeviceLayout,
    shape: Launch,
    traits: &Traits,
    request: &Request<'_>,
) -> BurstRules {
    let (tuning, threads) = (&layout.tuning, shape.blocks * shape.threads);
    let most_levels = tuning.burst_levels.min(MAX_BURST_LEVELS);
    let bursts = most_levels != 0 && !request.nearest_sources;
    let narrow_arcs = u64::from(threads) * u64::from(tuning.narrow_percent) / 100;
    let arcs_per_entry = layout.arcs.div_ceil(traits.queued_arcs.max(1)).max(1);
    let patience = match traits.is_skewed && traits.highest_degree > MAX_BURST_DEGREE {
        true => tuning.hub_patience,
        false => tuning.burst_patience,
    };
    BurstRules {
        narrow_arcs: (narrow_arcs / arcs_per_entry).min(u32::MAX.into()) as u32,
        degree: (u64::from(tuning.rich_degree) / arcs_per_entry).max(1) as u32,
        vertices: if bursts { threads } else { 0 },
        patience: patience.min(MAX_BURST_LEVELS),
        tail_ratio: tuning.tail_ratio,
        tail_depth: tuning.tail_depth,
        first_levels: tuning.first_burst_levels.max(1).min(most_levels),
        most_levels,
        growth: (u64::from(tuning.burst_growth)
            / layout.mean_degree().max(tuning.burst_degree.into()).max(1))
        .min(u16::MAX.into()) as u32,
        overflow: if traits.is_skewed {
            1
        } else {
            tuning.burst_overflow.clamp(1, 1 << 10)
        },
        highest_degree: traits.highest_degree,
    }
}
