//! As many sources at once as the card holds blocks, each with its own queue.

use super::job::{Job, bytes_of};
use super::probe::Probe;
use crate::Result;
use crate::engine::gpu::plan::layout::Arena;
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::launch::{launch, read_one};
use crate::engine::gpu::runtime::scan::scan_in;
use crate::engine::gpu::runtime::stream::Stream;
use bfs_kernels::betweenness::{
    AddByVertex, GrowClusters, NumberClusters, Numbering, Side, SweepInBlocks, WriteHeads,
};
use bfs_kernels::{Array, WARP_SIZE};

/// A block's size where the probe saw too little to tell.
const USUAL_THREADS: u64 = 256;

pub fn run(job: &mut Job, probe: &Probe, sources: &[u32]) -> Result<()> {
    let (stream, layout, lists) = (job.stream, job.layout, job.lists);
    let (tuning, vertices) = (&layout.tuning, layout.vertices);
    // A lane takes four arcs at a time.
    let team = layout
        .arcs
        .div_ceil(vertices * u64::from(tuning.betweenness_lane_arcs.max(1)));
    let team_shift = team.min(WARP_SIZE.into()).next_power_of_two().ilog2();
    let rounds = if team_shift == 0 {
        tuning.betweenness_cluster_radius
    } else {
        0
    };
    let lay_out = |arena: &mut Arena, blocks: u64| {
        let (mut numbering, mut tally) = (
            Numbering {
                numbers: Array::ABSENT,
                vertices: Array::ABSENT,
            },
            job.tally,
        );
        if rounds > 0 {
            (numbering.numbers, numbering.vertices) = (arena.take(vertices), arena.take(vertices));
            tally.vertices = arena.take(vertices);
        }
        let mut side = |lists| Side {
            lists,
            numbering,
            team_shift,
            heads: match team_shift {
                0 => arena.take(vertices),
                _ => Array::ABSENT,
            },
        };
        let forward = side(lists.forward);
        SweepInBlocks {
            forward,
            backward: lists.backward.map_or(forward, side),
            tally,
            sources: arena.take(sources.len() as u64),
            progress: arena.take(2),
            cursors: arena.take(2 * blocks),
            stamps: arena.take(blocks * vertices),
            queues: arena.take(blocks * vertices),
            records: arena.take(blocks * vertices),
            starts: arena.take(blocks * vertices),
            vertex_count: vertices as u32,
            max_depth: job.request.scope.max_depth,
            is_directed: lists.backward.is_some().into(),
            budget: (u64::from(tuning.batch_launch_arcs) / (layout.mean_degree() + 4)).max(1)
                as u32,
            last_base: SweepInBlocks::highest_base(vertices as u32)
                .min(tuning.betweenness_last_base),
        }
    };
    let bytes = |blocks| bytes_of(|arena| lay_out(arena, blocks));
    let room = job.budget.room(bytes(WARP_SIZE.into()))?;
    let fitting = room.saturating_sub(bytes(0)) / (bytes(1) - bytes(0));
    let lanes = probe
        .width
        .map_or(USUAL_THREADS, |width| width << team_shift);
    let shape = shape_for(job, lanes, fitting.clamp(1, sources.len() as u64))?;
    let (_held, params) = job
        .budget
        .carve(|arena| lay_out(arena, shape.blocks.into()))?;

    let (before, all) = (job.finished, job.finished + sources.len());
    // SAFETY: the job keeps the lists and the tally alive, and the rest is held.
    unsafe {
        if rounds > 0 {
            number_vertices(stream, &params, rounds)?;
            stream.fill(params.tally.vertices, 0)?;
        }
        stream.write(params.sources, sources)?;
        stream.fill(params.progress, 0)?;
        stream.fill(params.cursors, 0)?;
        stream.fill(params.stamps, 0)?;
        for side in [params.forward, params.backward]
            .iter()
            .take(1 + params.is_directed as usize)
        {
            launch(stream, side.heads.len, WriteHeads(*side))?;
        }
        while job.finished < all {
            job.report()?;
            stream.launch(&params, shape)?;
            job.finished = before + read_one(stream, params.progress, 1)? as usize;
        }
        if rounds > 0 {
            let (by_number, by_vertex) = (params.tally.vertices, job.tally.vertices);
            let numbering = params.forward.numbering;
            launch(
                stream,
                vertices,
                AddByVertex {
                    numbering,
                    by_number,
                    by_vertex,
                },
            )?;
        }
    }
    Ok(())
}

/// Fills the numbering. The first block's rows, which must be live and unused, serve as room.
unsafe fn number_vertices(stream: &Stream, params: &SweepInBlocks, rounds: u32) -> Result<()> {
    let Side {
        lists, numbering, ..
    } = params.forward;
    let (len, words) = (numbering.numbers.len, params.records.cast());
    let (sizes, room) = (words.slice(0, len), words.slice(len, len));
    let (mut centres, turns) = (Array::ABSENT, [params.queues, params.starts]);
    // SAFETY: the caller keeps the arrays alive, and a scan needs less room than it has values.
    unsafe {
        stream.fill(sizes, 0)?;
        for round in 1..=rounds {
            let grow = GrowClusters {
                lists,
                before: centres,
                after: turns[round as usize % 2].slice(0, len),
                sizes: if round == rounds {
                    sizes
                } else {
                    Array::ABSENT
                },
                ranks: numbering.numbers,
            };
            launch(stream, len, grow)?;
            centres = grow.after;
        }
        scan_in(stream, sizes, room)?;
        launch(
            stream,
            len,
            NumberClusters {
                centres,
                starts: sizes,
                numbering,
            },
        )
    }
}

/// Blocks of about `lanes` threads, or larger ones if `most` of those would leave the card idle.
fn shape_for(job: &Job, lanes: u64, most: u64) -> Result<Launch> {
    let limits = job.stream.device().limits();
    let lanes = lanes * u64::from(job.layout.tuning.betweenness_block_percent) / 100;
    let mut threads = 1
        << lanes
            .clamp(WARP_SIZE.into(), limits.block_threads.into())
            .ilog2();
    let grid_of = |threads| {
        job.stream
            .full_grid::<SweepInBlocks>(threads, SweepInBlocks::SHARED_BYTES)
    };
    while 2 * threads <= limits.block_threads && u64::from(grid_of(2 * threads)?.blocks) >= most {
        threads *= 2;
    }
    let mut shape = grid_of(threads)?;
    shape.blocks = most.min(shape.blocks.into()) as u32;
    Ok(shape)
}
