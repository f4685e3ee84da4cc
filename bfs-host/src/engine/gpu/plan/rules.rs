//! Turns the tuning values, a graph's measurements and a query into the kernel's thresholds.

use super::layout::DeviceLayout;
use crate::engine::backend::Request;
use crate::engine::gpu::runtime::device::Launch;
use crate::{Direction, Strategy};
use bfs_kernels::WARP_SIZE;
use bfs_kernels::index::CUTS;
use bfs_kernels::search::{
    BurstRules, MAX_BURST_DEGREE, MAX_BURST_LEVELS, MAX_CHUNK_WORDS, NearestPasses, PullArrays,
    Pulls, Rules,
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
    pub longest_list: u32,
    pub highest_degree: u32,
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
            longest_list: layout.mean_degree() as u32,
            highest_degree: layout.mean_degree() as u32,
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
    (if words > SECTOR_WORDS {
        words.next_multiple_of(SECTOR_WORDS)
    } else {
        words
    }) as u32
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
    let (unsplit_percent, split_percent) = match request.parents {
        _ if traits.pulls_far => (tuning.far_unsplit_percent, tuning.far_split_percent),
        true => (tuning.parents_unsplit_percent, tuning.parents_split_percent),
        false => (tuning.unsplit_percent, tuning.split_percent),
    };
    let is_skewed = traits.pull.above_cut.is_present();
    let splits = is_skewed && mean_degree >= tuning.split_degree.into() && !traits.is_packed;
    // Across the bus, a pull only beats a push if it ends among the in-neighbours of the index.
    let cheap_degree = match traits.pulls_far && !is_skewed {
        true => mean_degree.min((1 + 4 * traits.pull.group_count).max(4)),
        false => mean_degree,
    };
    let list_cost = u64::from(if traits.pushes_far {
        tuning.far_list_cost.max(1)
    } else {
        1
    });
    let only_pulls_cross =
        traits.pulls_far && !traits.pushes_far && !traits.pull.first.is_present();
    let pull_ratio = (cheap_degree / 2).max(1).min(tuning.pull_ratio.into()) as u32;
    let growth_factor = match is_skewed {
        true => (mean_degree / 4).max(1).min(tuning.growth_factor.into()) as u32,
        false => 1,
    };
    let ending_arcs = 10 * layout.arcs / with_in_arcs / u64::from(tuning.ending_tenths.max(1));
    Rules {
        wide_arcs: (vertices / u64::from(tuning.vertices_per_wide_arc.max(1)))
            .max(tuning.wide_arcs.into()),
        sweep_arcs: if pull_ratio < tuning.pull_ratio / 2 {
            tuning.sweep_arcs.into()
        } else {
            0
        },
        least_split_arcs: tuning.least_split_arcs.into(),
        flood_arcs: share_of_arcs(tuning.flood_percent),
        pull_arcs: match splits {
            true => share_of_arcs(unsplit_percent),
            false => arcs * u64::from(tuning.pull_tenths) / (10 * cheap_degree),
        },
        split_arcs: share_of_arcs(split_percent),
        thin_frontier: (chunks_per_warp(layout, shape) - 1) * threads
            / u64::from(tuning.threads_per_thin_vertex.max(1))
            / list_cost,
        wide_work: vertices + layout.arcs / 2,
        work_per_launch: (u64::from(shape.blocks) * u64::from(tuning.launch_megaarcs) * 1_000_000
            / list_cost)
            .max(1),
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
        pull_ratio,
        growth_ratio: pull_ratio.saturating_mul(growth_factor),
        ending_arcs: ending_arcs.clamp(1, u32::MAX.into()) as u32,
        sweep_growth: tuning.sweep_growth,
        dense_frontier: match traits.longest_list <= tuning.dense_degree && !request.nearest_sources
        {
            true => (vertices as u32 / tuning.vertices_per_dense.max(1)).max(tuning.dense_vertices),
            false => u32::MAX,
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
        long_list: layout.long_list(),
        even_degree: match traits.has_hubs {
            true => 0,
            false => arcs
                .div_ceil(with_in_arcs)
                .min(traits.hub_degree.into())
                .max(1) as u32,
        },
        shared_slot_arcs: tuning.shared_slot_arcs,
        drops_repeats: traits.highest_degree <= tuning.repeat_degree,
        // A warp queues what it finds by itself, so full packs must be spread over all of them.
        spares_warps: layout.arcs < 2 * arcs,
        is_symmetric: layout.direction == Direction::Undirected,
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
    let patience = match traits.highest_degree > MAX_BURST_DEGREE {
        true => tuning.hub_patience,
        false => tuning.burst_patience,
    };
    BurstRules {
        narrow_arcs: (narrow_arcs / arcs_per_entry).min(u32::MAX.into()) as u32,
        vertices: if bursts { threads } else { 0 },
        patience: patience.min(MAX_BURST_LEVELS),
        tail_ratio: tuning.tail_ratio,
        tail_depth: tuning.tail_depth,
        first_levels: tuning.first_burst_levels.max(1).min(most_levels),
        most_levels,
        growth: tuning.burst_growth.min(u16::MAX.into()),
        overflow: if traits.has_hubs {
            1
        } else {
            tuning.burst_overflow.clamp(1, 1 << 10)
        },
        lane_bits: traits
            .highest_degree
            .min(WARP_SIZE)
            .next_power_of_two()
            .ilog2(),
    }
}
