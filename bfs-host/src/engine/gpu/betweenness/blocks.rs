//! As many sources at once as the card holds blocks, each with its own queue.

use super::{Job, Source};
use crate::Result;
use crate::engine::gpu::plan::layout::Arena;
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::launch::{launch, read_one};
use crate::engine::gpu::upload::budget::bytes_of;
use bfs_kernels::betweenness::{Side, SweepInBlocks, WriteHeads};
use bfs_kernels::{Array, WARP_SIZE};

/// A block's size where the probe saw too little to tell.
const USUAL_THREADS: u64 = 256;

pub fn run(job: &mut Job, sources: &[Source]) -> Result<()> {
    let (stream, tuning, core) = (job.stream, job.tuning, job.core);
    let (vertices, is_directed) = (core.vertices, core.sides.len() == 2);
    let mean_degree = core.sides[0].targets.len.div_ceil(vertices);
    let team = mean_degree.div_ceil(tuning.betweenness_lane_arcs.max(1).into());
    let team_shift = team.min(WARP_SIZE.into()).next_power_of_two().ilog2();
    let lay_out = |arena: &mut Arena, blocks: u64| {
        let mut side = |lists| Side {
            lists,
            team_shift,
            heads: match team_shift {
                0 => arena.take(vertices),
                _ => Array::ABSENT,
            },
        };
        let forward = side(core.sides[0]);
        SweepInBlocks {
            forward,
            backward: core.sides.get(1).copied().map_or(forward, side),
            tally: core.tally,
            sources: arena.take(sources.len() as u64),
            progress: arena.take(2),
            cursors: arena.take(2 * blocks),
            stamps: arena.take(blocks * vertices),
            queues: arena.take(blocks * vertices),
            records: arena.take(blocks * vertices),
            starts: arena.take(blocks * vertices),
            vertex_count: vertices as u32,
            max_depth: job.request.scope.max_depth,
            is_directed: is_directed.into(),
            budget: (u64::from(tuning.batch_launch_arcs) / (mean_degree + 4)).max(1) as u32,
            last_base: SweepInBlocks::highest_base(vertices as u32)
                .min(tuning.betweenness_last_base),
        }
    };
    let bytes = |blocks| bytes_of(|arena| lay_out(arena, blocks));
    let room = job.room(bytes(WARP_SIZE.into()))?;
    let fitting = room.saturating_sub(bytes(0)) / (bytes(1) - bytes(0));
    let lanes = (job.probe.width).map_or(USUAL_THREADS, |width| width << team_shift);
    let shape = shape_for(job, lanes, fitting.clamp(1, sources.len() as u64))?;
    let (_held, params) =
        (job.budget).carve(job.stream, |arena| lay_out(arena, shape.blocks.into()))?;

    let (before, all) = (job.finished, job.finished + sources.len());
    // SAFETY: the job keeps the core alive, and the rest is held.
    unsafe {
        stream.write(params.sources.cast(), sources)?;
        stream.fill(params.progress, 0)?;
        stream.fill(params.cursors, 0)?;
        stream.fill(params.stamps, 0)?;
        for side in &[params.forward, params.backward][..core.sides.len()] {
            launch(stream, side.heads.len, WriteHeads(*side))?;
        }
        while job.finished < all {
            job.report()?;
            stream.launch(&params, shape)?;
            job.finished = before + read_one(stream, params.progress, 1)? as usize;
        }
    }
    Ok(())
}

/// Blocks of about `lanes` threads, or larger ones if `most` of those would leave the card idle.
fn shape_for(job: &Job, lanes: u64, most: u64) -> Result<Launch> {
    let largest = job.stream.device().limits().block_threads;
    let lanes = lanes * u64::from(job.tuning.betweenness_block_percent) / 100;
    let mut threads = 1 << lanes.clamp(WARP_SIZE.into(), largest.into()).ilog2();
    let shared_bytes = SweepInBlocks::SHARED_BYTES;
    let grid_of = |threads| job.stream.full_grid::<SweepInBlocks>(threads, shared_bytes);
    while 2 * threads <= largest && u64::from(grid_of(2 * threads)?.blocks) >= most {
        threads *= 2;
    }
    let mut shape = grid_of(threads)?;
    shape.blocks = most.min(shape.blocks.into()) as u32;
    Ok(shape)
}
