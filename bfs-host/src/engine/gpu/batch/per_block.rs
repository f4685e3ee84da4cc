//! As many searches as the card holds blocks, each with its own queue and bitmap.

use super::Method;
use super::forecast::Profile;
use super::job::{Ends, Job};
use crate::Result;
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::launch::launch;
use crate::engine::gpu::runtime::stream::Buffer;
use crate::engine::gpu::upload::sides::Sides;
use crate::support::host_memory::{reserve, zeroed};
use bfs_kernels::batch::{GridPerBlock, ListPaths, ListsPerBlock, PerBlock as Params};
use bfs_kernels::{Array, Quad, WARP_SIZE};

/// One warp walks a whole list, which must not outlast a display's watchdog.
const MAX_DEGREE: u32 = 1 << 20;
/// The same for the one thread that walks a path.
const MAX_PATH: u64 = 1 << 18;
/// A queue should hold the probe's largest level this many times, as other searches' may be larger.
const QUEUE_MARGIN: u64 = 4;
/// A launch has room for twice the probes' levels, or for this many in case those ended early.
const LEAST_WINDOW: u64 = 256;

pub struct PerBlock {
    /// Those of the round in progress.
    params: Params,
    /// Its number of blocks is the most searches in one round.
    shape: Launch,
    searches: Buffer<Quad>,
    /// The host's copy of the level sizes.
    windows: Vec<u32>,
    _memory: Buffer<u32>,
}

impl PerBlock {
    /// How many of `searches` there is room for.
    pub fn at_once(job: &Job, searches: usize, probes: &Profile) -> u64 {
        let needed = (QUEUE_MARGIN * u64::from(probes.widest)).min(job.vertices);
        if job.highest_degree > MAX_DEGREE || queue_len(job) < needed {
            return 0;
        }
        let threads = job.stream().device().limits().block_threads;
        let resident = job.multiprocessors() * u64::from(threads / least_threads(job)).max(1);
        let fitting = job.room / Self::search_bytes(job);
        job.most_at_once(searches).min(fitting).min(2 * resident)
    }

    pub fn search_bytes(job: &Job) -> u64 {
        let rows = queue_len(job) + job.vertices.div_ceil(32) + longest_window(job);
        16 + 4 * (rows + labels_len(job))
    }

    /// [`Self::at_once`] must not be zero.
    pub fn new(job: &Job, searches: usize, probes: &Profile) -> Result<Self> {
        let words = job.vertices.div_ceil(32);
        let (shape, shared_words) = shape_for(job, Self::at_once(job, searches, probes), words)?;
        let blocks = u64::from(shape.blocks);
        let neighbors = blocks.div_ceil(job.multiprocessors());
        let arcs = u64::from(job.tuning.batch_launch_arcs) / neighbors;
        let most_vertices = arcs / job.work().div_ceil(job.vertices).max(1);

        let window = longest_window(job).min(LEAST_WINDOW.max(2 * probes.levels as u64));
        let row_lens = [queue_len(job), words, window, labels_len(job)];
        let lens = row_lens.map(|len| blocks * len);
        let (memory, mut end) = (job.buffer(lens.iter().sum())?, 0);
        let [queues, visited, level_sizes, labels] = lens.map(|len| {
            end += len;
            memory.array().slice(end - len, len)
        });
        Ok(Self {
            params: Params {
                searches: Array::ABSENT,
                queues,
                visited,
                level_sizes,
                labels: if labels.len == 0 {
                    Array::ABSENT
                } else {
                    labels
                },
                vertex_count: job.vertices as u32,
                queue_len: queue_len(job) as u32,
                window: window as u32,
                max_depth: job.scope.max_depth,
                most_vertices: most_vertices.max(1) as u32,
                shared_words,
                is_packed: job.packs.is_some().into(),
                wants_parents: job.wants_paths.into(),
            },
            shape,
            searches: job.buffer(blocks)?,
            windows: zeroed(level_sizes.len as usize)?,
            _memory: memory,
        })
    }

    /// Writes the paths of the finished `searches` over their queues. False if they are too long.
    fn list_paths(
        &self,
        job: &Job,
        searches: &[[u32; 4]],
        level_sizes: &[Vec<u32>],
    ) -> Result<bool> {
        let (mut walks, mut end) = (Vec::new(), 0);
        for ((number, &[_, target, ..]), sizes) in (0..).zip(searches).zip(level_sizes) {
            let (start, len) = (end, job.output_len(sizes) as u64);
            end += len;
            if len > MAX_PATH || end > job.most_output().min(self.params.queues.len) {
                return Ok(false);
            }
            walks.push([number, target, start as u32, end as u32]);
        }
        let params = ListPaths {
            walks: self.params.searches,
            parents: self.params.labels,
            paths: self.params.queues,
            vertex_count: job.vertices,
        };
        // SAFETY: `self` owns the buffers, and each walk follows parents that its search has written.
        unsafe {
            job.stream().write(params.walks.cast(), &walks)?;
            launch(job.stream(), params.walks.len, params)?;
        }
        Ok(true)
    }

    fn launch(&self, job: &Job) -> Result<()> {
        let shape = Launch {
            blocks: self.params.searches.len as u32,
            ..self.shape
        };
        let (stream, avoided, reverse) = (job.stream(), &job.searcher.avoided, job.scope.reverse);
        // SAFETY: the job keeps the graph alive, and each array has a row for each block.
        unsafe {
            match job.sides {
                Sides::Lists { forward, .. } => {
                    let [lists, _] = avoided.around(reverse, job.packs.unwrap_or(forward), None);
                    stream.launch(&ListsPerBlock(self.params, lists), shape)
                }
                Sides::Grid(grid) => {
                    let [grid, _] = avoided.around(reverse, grid, None);
                    stream.launch(&GridPerBlock(self.params, grid), shape)
                }
            }
        }
    }
}

impl Method for PerBlock {
    fn capacity(&self) -> usize {
        self.shape.blocks as usize
    }

    fn start(&mut self, job: &Job, ends: &[Ends]) -> Result<()> {
        let starts = Vec::from_iter(ends.iter().map(|&[source, target]| [source, target, 0, 1]));
        self.params.searches = self.searches.array().slice(0, ends.len() as u64);
        // SAFETY: `self` owns the buffers.
        unsafe {
            job.stream().write(self.params.searches.cast(), &starts)?;
            if job.depths_per_search != 0 {
                job.stream().fill(self.params.labels, 0xff)?;
            }
        }
        self.launch(job)
    }

    /// Collects the levels of each launch, and launches again while any search has more.
    fn finish(&mut self, job: &Job, level_sizes: &mut [Vec<u32>]) -> Result<bool> {
        level_sizes.iter_mut().for_each(|sizes| sizes.push(1));
        let mut searches = vec![[0u32; 4]; level_sizes.len()];
        let window = self.params.window as usize;
        loop {
            let windows = &mut self.windows[..level_sizes.len() * window];
            // SAFETY: `self` owns the buffers.
            unsafe {
                (job.stream()).read(&mut searches, self.params.searches.cast())?;
                (job.searcher.downloader).fetch(job.stream(), windows, self.params.level_sizes)?;
            }
            let mut unfinished = false;
            let rows = windows.chunks(window).zip(&searches);
            for (sizes, (row, &[_, _, depth, size])) in level_sizes.iter_mut().zip(rows) {
                if size == Params::OVERFLOWED {
                    return Ok(false);
                }
                let new_levels = depth as usize + usize::from(size != 0) - sizes.len();
                reserve(sizes, new_levels)?;
                sizes.extend_from_slice(&row[..new_levels]);
                unfinished |= !Params::is_last(size) && depth < job.scope.max_depth;
            }
            if !unfinished {
                return Ok(!job.wants_paths || self.list_paths(job, &searches, level_sizes)?);
            }
            job.check_cancelled()?;
            self.launch(job)?;
        }
    }

    fn output(&self) -> Array<u32> {
        match self.params.wants_parents {
            0 => self.params.labels,
            _ => self.params.queues,
        }
    }
}

fn labels_len(job: &Job) -> u64 {
    job.depths_per_search + job.vertices * u64::from(job.wants_paths)
}

fn queue_len(job: &Job) -> u64 {
    (job.vertices).min(job.tuning.batch_queue_vertices.clamp(1, 1 << 24).into())
}

/// The most levels in a launch.
fn longest_window(job: &Job) -> u64 {
    let levels = job.scope.max_depth.min(job.vertices as u32);
    job.tuning.batch_window.min(levels).max(1).into()
}

fn least_threads(job: &Job) -> u32 {
    job.tuning.batch_block_threads.max(WARP_SIZE) / WARP_SIZE * WARP_SIZE
}

/// The largest blocks that let the most of `wanted` searches run at once, and how many words of
/// bitmap each keeps in shared memory.
fn shape_for(job: &Job, wanted: u64, words: u64) -> Result<(Launch, u32)> {
    let limits = job.stream().device().limits();
    let neighbors = wanted.div_ceil(limits.multiprocessors.into());
    let neighbors = neighbors.min(job.tuning.batch_shared_bitmaps.into());
    let bitmap_bytes = u64::from(Params::shared_bytes(0)) + 4 * words;
    let fits = (1..=limits.block_shared_bytes.into()).contains(&(neighbors * bitmap_bytes));
    let shared_words = if fits { words as u32 } else { 0 };

    let grid_of = |threads| {
        let shared_bytes = Params::shared_bytes(shared_words);
        let mut shape = match job.sides {
            Sides::Lists { .. } => job
                .stream()
                .full_grid::<ListsPerBlock>(threads, shared_bytes)?,
            Sides::Grid(_) => job
                .stream()
                .full_grid::<GridPerBlock>(threads, shared_bytes)?,
        };
        shape.blocks = wanted.min(shape.blocks.into()) as u32;
        Result::Ok(shape)
    };
    let mut best = grid_of(least_threads(job))?;
    while best.threads < limits.block_threads {
        let larger = grid_of(2 * best.threads)?;
        if larger.blocks < best.blocks {
            break;
        }
        best = larger;
    }
    Ok((best, shared_words))
}
