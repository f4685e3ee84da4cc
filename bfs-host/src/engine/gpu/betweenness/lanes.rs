//! Rounds of groups of up to 128 sources, which cross each arc together, a level to a launch.

use super::{Job, Source};
use crate::Result;
use crate::engine::gpu::batch::if_it_fits;
use crate::engine::gpu::plan::layout::Arena;
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::launch::{launch, read_one};
use crate::engine::gpu::upload::budget::{Held, bytes_of};
use bfs_kernels::betweenness::{
    Chunks, CutChunks, GROUP, Lanes, SeedLanes, Sweep, SweepBackward, SweepForward,
};
use bfs_kernels::{Array, Csr, Kernel, NONE, Quad, WARP_SIZE};

/// A row of this many counts fills a sector of the cache.
const LEAST_WIDTH: u64 = 4;
/// The masks of levels that were not foreseen are allocated this many at a time.
const MORE_LEVELS: u64 = 8;
/// Beside this many rounds, the time to allocate and free their memory no longer counts.
const MANY_ROUNDS: u64 = 16;
/// A block lasts as long as its slowest warp, and smaller ones take too long to start.
const BLOCK_WARPS: u32 = 4;

/// The chunks of each of the core's sides.
fn cut<'a>(job: &Job<'a>) -> Result<(Held<'a>, Vec<Chunks>)> {
    let (stream, core) = (job.stream, job.core);
    let shift = job.tuning.betweenness_chunk_shift.min(12);
    let cut = |arena: &mut Arena, lists: Csr| {
        let arcs = lists.targets.len;
        let chunks = Chunks::place(shift, core.vertices as u32, arcs).div_ceil(1 << shift);
        CutChunks {
            chunks: Chunks {
                lists,
                firsts: arena.take(chunks + 1),
                slots: arena.take(chunks),
                hubs: arena.take(arcs >> shift),
                shift,
            },
            hub_count: arena.take(1),
        }
    };
    let (held, cuts) = (job.budget).carve(job.stream, |arena| {
        Vec::from_iter(core.sides.iter().map(|&it| cut(arena, it)))
    })?;
    let mut sides = Vec::new();
    // SAFETY: the job keeps the core alive, and the rest is held.
    unsafe {
        stream.fill(held.array(), 0)?;
        for cut in cuts {
            launch(stream, core.vertices, cut)?;
            let hubs = (cut.chunks.hubs).slice(0, read_one(stream, cut.hub_count, 0)?.into());
            sides.push(Chunks { hubs, ..cut.chunks });
        }
    }
    Ok((held, sides))
}

/// The arrays of a round.
struct Arrays {
    lanes: Lanes,
    /// One word, and then for each level the running sources of each group.
    status: Array<Quad>,
    masks: Array<Quad>,
}

/// Finishes the first of `sources`: all, unless some are too deep, or too few fit.
pub fn run(job: &mut Job, sources: &[Source]) -> Result<()> {
    let (tuning, vertices, probe) = (job.tuning, job.core.vertices, job.probe);
    let (_cuts, sides) = cut(job)?;
    let (outward, inward) = (sides[0], sides[sides.len() - 1]);
    let hubs = outward.hubs.len.max(inward.hubs.len);
    let deepest = (tuning.betweenness_levels)
        .min(job.request.scope.max_depth)
        .min(vertices as u32);
    let lay_out = |arena: &mut Arena, groups: u64, width: u64, levels: u64| Arrays {
        lanes: Lanes {
            sources: arena.take(groups * width),
            counts: arena.take(groups * vertices * width),
            unseen: arena.take(groups * vertices),
            hub_sums: arena.take(groups * hubs * width),
            vertex_count: vertices as u32,
            width: width as u32,
            row_bytes: 8 * width as u32,
        },
        status: arena.take(1 + groups * (u64::from(deepest) + 1)),
        masks: arena.take(groups * vertices * levels),
    };
    let levels = u64::from(probe.likely_depth) + 1;
    let bytes =
        |groups, width| bytes_of(|arena| lay_out(arena, groups, width, levels + MORE_LEVELS));
    let room = job.room(bytes(1, WARP_SIZE.into()))?;

    let count = sources.len() as u64;
    let widest = count.next_multiple_of(LEAST_WIDTH).min(GROUP.into());
    let mut widths = (1..=widest / LEAST_WIDTH).map(|sectors| sectors * LEAST_WIDTH);
    let Some(width) = widths.rfind(|&width| bytes(1, width) <= room) else {
        return Ok(());
    };
    let needed = count.div_ceil(width);
    let wanted = u64::from(tuning.betweenness_rows).div_ceil(vertices);
    let fitting = wanted.max(needed / MANY_ROUNDS).min(room / bytes(1, width));
    let most = fitting.clamp(1, u64::from(NONE) / vertices);
    let groups = needed.div_ceil(needed.div_ceil(most));
    let lay_out = |arena: &mut Arena| lay_out(arena, groups, width, levels);
    let carved = job.budget.carve(job.stream, lay_out);
    let Some((held, arrays)) = if_it_fits(carved.map(Some))? else {
        return Ok(());
    };
    // SAFETY: the array is held.
    unsafe { job.stream.fill(arrays.lanes.hub_sums, 0)? };

    let mut rounds = Rounds {
        outward,
        inward,
        levels: Vec::new(),
        level_len: groups * vertices,
        spare_bytes: room - held.array().len,
        held: vec![held],
        unchecked: probe.depth,
        deepest,
        groups,
        arrays,
    };
    rounds.add_levels(rounds.arrays.masks);
    for round in sources.chunks((groups * width) as usize) {
        rounds.seed(job, round)?;
        job.report()?;
        let Some(depth) = rounds.forward(job)? else {
            break;
        };
        rounds.backward(job, depth)?;
        job.finished += round.len();
    }
    job.stream.synchronize()
}

struct Rounds<'a> {
    outward: Chunks,
    inward: Chunks,
    arrays: Arrays,
    /// The masks of each level, each `level_len` long.
    levels: Vec<Array<Quad>>,
    level_len: u64,
    /// What more masks may take.
    spare_bytes: u64,
    held: Vec<Held<'a>>,
    /// Levels down to here are launched without asking whether they are empty.
    unchecked: u32,
    /// No sweep goes below this.
    deepest: u32,
    /// In the round that is running.
    groups: u64,
}

impl<'a> Rounds<'a> {
    fn add_levels(&mut self, masks: Array<Quad>) {
        let (len, starts) = (self.level_len, 0..masks.len / self.level_len);
        self.levels
            .extend(starts.map(|level| masks.slice(level * len, len)));
    }

    fn running(&self, depth: u32) -> Array<Quad> {
        (self.arrays.status).slice(1 + u64::from(depth) * self.groups, self.groups)
    }

    /// Returns once the round before has finished.
    fn seed(&mut self, job: &Job, round: &[Source]) -> Result<()> {
        // Only the last round is shorter.
        let (stream, lanes) = (job.stream, &mut self.arrays.lanes);
        lanes.sources = lanes.sources.slice(0, round.len() as u64);
        self.groups = lanes.sources.len.div_ceil(lanes.width.into());
        let lanes = *lanes;
        let seed = SeedLanes {
            lanes,
            level: self.levels[0],
            running: self.running(0),
        };
        // SAFETY: the arrays are held, and the sources are distinct vertices.
        unsafe {
            stream.write(lanes.sources.cast(), round)?;
            stream.fill(self.arrays.status, 0)?;
            stream.fill(lanes.unseen, 0xff)?;
            stream.fill(seed.level, 0)?;
            launch(stream, lanes.sources.len, seed)
        }
    }

    /// Gives the depth of the last level, or `None` if the levels or the paths were too many.
    fn forward(&mut self, job: &Job<'a>) -> Result<Option<u32>> {
        let deepest = self.arrays.status.cast().slice(0, 1);
        for depth in 1..=self.deepest {
            if depth as usize == self.levels.len() && !self.grow(job)? {
                return Ok(None);
            }
            let (found, before) = (self.running(depth), depth - 1);
            let sweep = self.sweep(self.inward, depth, Some(before), before);
            launch_level(job, sweep, |sweep| SweepForward {
                sweep,
                found,
                deepest,
            })?;
            if depth > self.unchecked || depth == self.deepest {
                // SAFETY: the array is held.
                match unsafe { read_one(job.stream, deepest, 0)? } {
                    NONE => return Ok(None),
                    last if last < depth => return Ok(Some(last)),
                    _ => crate::CancelToken::check(job.request.scope.cancel)?,
                }
            }
        }
        Ok((self.deepest == job.request.scope.max_depth).then_some(self.deepest))
    }

    /// Adds the masks of more levels, if they fit.
    fn grow(&mut self, job: &Job<'a>) -> Result<bool> {
        let lay_out = |arena: &mut Arena| arena.take(MORE_LEVELS * self.level_len);
        let Some(spare_bytes) = self.spare_bytes.checked_sub(bytes_of(lay_out)) else {
            return Ok(false);
        };
        let Some((held, masks)) = if_it_fits(job.budget.carve(job.stream, lay_out).map(Some))?
        else {
            return Ok(false);
        };
        self.spare_bytes = spare_bytes;
        self.held.push(held);
        self.add_levels(masks);
        Ok(true)
    }

    fn backward(&self, job: &Job, last: u32) -> Result<()> {
        let tally = job.core.tally;
        (tally.last_depth()..=last).rev().try_for_each(|depth| {
            let below = (depth < last).then(|| depth + 1);
            let sweep = self.sweep(self.outward, depth, below, depth);
            match tally.arcs.is_present() {
                true => launch_level(job, sweep, |sweep| SweepBackward::<true> { sweep, tally }),
                false => launch_level(job, sweep, |sweep| SweepBackward::<false> { sweep, tally }),
            }
        })
    }

    fn sweep(&self, chunks: Chunks, depth: u32, beside: Option<u32>, running: u32) -> Sweep {
        Sweep {
            lanes: self.arrays.lanes,
            chunks,
            level: self.levels[depth as usize],
            beside: beside.map_or(Array::ABSENT, |depth| self.levels[depth as usize]),
            running: self.running(running),
            start: 0,
            end: 0,
            group_blocks: 0,
            is_at_hubs: 0,
            depth,
        }
    }
}

/// Gives a warp to each chunk of each group and then to each hub, in launches that are too short to
/// trip a watchdog.
fn launch_level<K: Kernel>(job: &Job, sweep: Sweep, kernel: impl Fn(Sweep) -> K) -> Result<()> {
    let (tuning, chunks, groups) = (job.tuning, sweep.chunks, sweep.running.len as u32);
    let warps = BLOCK_WARPS.min(job.stream.device().limits().block_threads / WARP_SIZE);
    let per_launch = (((tuning.batch_launch_arcs / 2) >> chunks.shift) / groups).max(1);
    for (is_at_hubs, count) in [(0, chunks.firsts.len - 1), (1, chunks.hubs.len)] {
        for start in (0..count as u32).step_by(per_launch as usize) {
            let len = per_launch.min(count as u32 - start);
            let part = Sweep {
                start,
                end: start + len,
                group_blocks: len.div_ceil(warps),
                is_at_hubs,
                ..sweep
            };
            let shape = Launch {
                blocks: groups * part.group_blocks,
                threads: warps * WARP_SIZE,
                shared_bytes: warps * Sweep::WARP_BYTES,
                cooperative: false,
            };
            // SAFETY: the job keeps the core alive, and the rest is held.
            unsafe { job.stream.launch(&kernel(part), shape)? };
        }
    }
    Ok(())
}
