//! Turns the tuning values, a graph's measurements and a query into the kernel's thresholds.

use super::layout::DeviceLayout;
use crate::Strategy;
use crate::engine::backend::Request;
use crate::engine::gpu::runtime::device::Launch;
use bfs_kernels::index::CUTS;
use bfs_kernels::search::{
    Aids, BURST_ARCS_PER_THREAD, MAX_BURST_LEVELS, MAX_STRETCH_WORDS, Rules,
};
use bfs_kernels::{NONE, WARP_SIZE};

const NEVER: u64 = u64::MAX;
/// Bitmap words in a 32-byte sector, the unit in which memory is written.
const SECTOR_WORDS: u64 = 8;

fn words_per_warp(layout: &DeviceLayout, shape: Launch) -> u64 {
    let warps = shape.blocks * shape.threads / WARP_SIZE;
    layout.bitmap_words().div_ceil(warps.into()).max(1)
}

fn stretches_per_warp(layout: &DeviceLayout, shape: Launch) -> u64 {
    words_per_warp(layout, shape).div_ceil(MAX_STRETCH_WORDS.into())
}

/// A length that gives all warps the same number of stretches of a bitmap, and as few as possible.
fn stretch_words(layout: &DeviceLayout, shape: Launch) -> u32 {
    let words = words_per_warp(layout, shape).div_ceil(stretches_per_warp(layout, shape));
    (if words > SECTOR_WORDS {
        words.next_multiple_of(SECTOR_WORDS)
    } else {
        words
    }) as u32
}

/// `enterable_count` vertices have an in-arc, in the direction of the search.
pub fn rules(
    layout: &DeviceLayout,
    shape: Launch,
    request: &Request<'_>,
    aids: &Aids,
    enterable_count: u32,
) -> Rules {
    let DeviceLayout {
        vertices,
        arcs,
        tuning,
        ..
    } = *layout;
    let threads = shape.blocks * shape.threads;
    let mean_degree = (arcs / u64::from(enterable_count.max(1))).max(1);
    let share_of_arcs = |percent: u32| arcs * u64::from(percent) / 100;
    let (unsplit_percent, split_percent) = match request.parents {
        true => (tuning.parents_unsplit_percent, tuning.parents_split_percent),
        false => (tuning.unsplit_percent, tuning.split_percent),
    };
    let is_skewed = aids.above_cut.is_present();
    let splits = is_skewed && tuning.split != 0;
    let pull_ratio = mean_degree.div_ceil(2).min(tuning.pull_ratio.into()) as u32;
    let automatic = Rules {
        wide_arcs: (vertices / u64::from(tuning.vertices_per_wide_arc.max(1)))
            .max(tuning.wide_arcs.into()),
        pull_arcs: match splits {
            true => share_of_arcs(unsplit_percent),
            false => arcs * u64::from(tuning.pull_tenths) / (10 * mean_degree),
        },
        split_arcs: share_of_arcs(split_percent),
        // Half of what the blocks hold, as their shares are uneven and the frontier may grow.
        burst_arcs: u64::from(threads * BURST_ARCS_PER_THREAD / 2),
        thin_frontier: (stretches_per_warp(layout, shape) - 1) * u64::from(threads)
            / u64::from(tuning.threads_per_thin_vertex.max(1)),
        wide_work: vertices + arcs / 2,
        work_per_launch: (u64::from(shape.blocks) * u64::from(tuning.launch_megaarcs) * 1_000_000)
            .max(1),
        vertex_count: vertices as u32,
        enterable_count,
        max_depth: request.max_depth,
        pull_ratio,
        growth_ratio: match is_skewed {
            true => pull_ratio.saturating_mul(tuning.growth_factor),
            false => pull_ratio,
        },
        cut_count: if splits { CUTS } else { 0 },
        burst_patience: tuning.burst_patience.min(MAX_BURST_LEVELS),
        burst_levels: tuning.burst_levels.min(MAX_BURST_LEVELS),
        levels_per_launch: layout.levels_per_launch(),
        nearest_passes: 0,
        burst_vertices: if tuning.burst_levels == 0 { 0 } else { threads },
        stretch_words: stretch_words(layout, shape),
    };
    let top_down = Rules {
        pull_arcs: NEVER,
        pull_ratio: 0,
        growth_ratio: 0,
        cut_count: 0,
        ..automatic
    };
    match request.strategy {
        _ if request.nearest_sources => Rules {
            wide_arcs: NEVER,
            burst_vertices: 0,
            nearest_passes: 1 + u32::from(request.parents),
            ..top_down
        },
        Strategy::Auto => automatic,
        Strategy::TopDown => top_down,
        Strategy::BottomUp => Rules {
            pull_ratio: NONE,
            ..automatic
        },
    }
}
