//! As many searches as the card holds blocks, each with its own queue and bitmap.

use super::{Job, Round, Sources};
use crate::Result;
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::stream::Buffer;
use crate::engine::gpu::upload::sides::Sides;
use crate::support::host_memory::{reserve, zeroed};
use bfs_kernels::batch::{GridPerBlock, ListsPerBlock, PerBlock as Params};
use bfs_kernels::{Array, WARP_SIZE};

/// One warp walks a whole list, which must not outlast a display's watchdog.
const MAX_DEGREE: u32 = 1 << 20;

pub struct PerBlock<'a> {
    job: &'a Job<'a>,
    /// Its number of blocks is the most searches in one round.
    shape: Launch,
    shared_words: u32,
    /// The most levels in one launch.
    window: u32,
    sources: Buffer<u32>,
    queues: Buffer<u32>,
    visited: Buffer<u32>,
    level_sizes: Buffer<u32>,
    depths: Option<Buffer<u32>>,
    /// The host's copy of `level_sizes`.
    windows: Vec<u32>,
    results: Round,
}

impl<'a> PerBlock<'a> {
    /// Room for as many of `sources` searches as can run at once, if that is enough to be worth it.
    pub fn new(job: &'a Job<'a>, sources: usize) -> Result<Option<Self>> {
        let Job { graph, tuning, .. } = job;
        let (device, vertices) = (job.stream.device(), u64::from(graph.vertex_count));
        let multiprocessors = u64::from(device.limits().multiprocessors);
        let levels = graph.vertex_count.min(job.request.scope.max_depth);
        let window = tuning.batch_window.min(levels).max(1);
        let words = vertices.div_ceil(32);

        let search_bytes = 4 * (1 + vertices + words + u64::from(window) + job.depths_per_search());
        // A launch may have to finish every search, so their arcs bound its length.
        let per_multiprocessor = u64::from(tuning.batch_launch_arcs) / graph.arc_count.max(1);
        let wanted = job
            .most_at_once(sources)
            .min(job.room / search_bytes)
            .min(per_multiprocessor * multiprocessors);
        if wanted < tuning.batch_min_sources.max(1).into() || graph.max_degree > MAX_DEGREE {
            return Ok(None);
        }

        let (shape, shared_words) = shape_for(job, wanted, words)?;
        let searches = u64::from(shape.blocks);
        Ok(Some(Self {
            job,
            shape,
            shared_words,
            window,
            sources: Buffer::new(device, searches)?,
            queues: Buffer::new(device, searches * vertices)?,
            visited: Buffer::new(device, searches * words)?,
            level_sizes: Buffer::new(device, searches * u64::from(window))?,
            depths: job.depth_buffer(searches)?,
            windows: zeroed(searches as usize * window as usize)?,
            results: Round::new(job, searches)?,
        }))
    }

    /// Reports every source. Each round starts before the last is reported, to overlap the two.
    pub fn run(&mut self, left: &mut Sources) -> Result<()> {
        let mut rounds = left.waiting.chunks(self.shape.blocks as usize);
        let mut searches = self.start(rounds.next())?;
        while !left.waiting.is_empty() {
            self.finish(searches)?;
            searches = self.start(rounds.next())?;
            self.results.report(self.job, left)?;
        }
        Ok(())
    }

    /// Makes the first launch of a round, if there is one, and returns its number of searches.
    fn start(&self, round: Option<&[u32]>) -> Result<usize> {
        let Some(round) = round else { return Ok(0) };
        // SAFETY: `self` owns the buffers.
        unsafe {
            self.job.stream.write(self.sources.array(), round)?;
            if self.depths.is_some() {
                self.job.stream.fill(self.depths(), 0xff)?;
            }
        }
        self.launch(round.len(), 0)?;
        Ok(round.len())
    }

    /// Collects the levels of each launch, and launches again while any search has more.
    fn finish(&mut self, searches: usize) -> Result<()> {
        let (job, window) = (self.job, self.window as usize);
        self.results.restart(searches);
        let mut depth = 0;
        loop {
            let levels = self.levels_below(depth);
            let windows = &mut self.windows[..searches * window];
            // SAFETY: `self` owns the buffer.
            unsafe { job.stream.read(windows, self.level_sizes.array())? };
            let mut unfinished = false;
            for (level_sizes, row) in self
                .results
                .level_sizes
                .iter_mut()
                .zip(windows.chunks(window))
            {
                let row = &row[..levels as usize];
                let end = row.iter().position(|&size| size == 0);
                let found = &row[..end.unwrap_or(row.len())];
                reserve(level_sizes, found.len())?;
                level_sizes.extend_from_slice(found);
                unfinished |= end.is_none();
            }
            if !unfinished || depth + levels == job.request.scope.max_depth {
                return self.results.download_depths(job, self.depths());
            }
            job.check_cancelled()?;
            depth += levels;
            self.launch(searches, depth)?;
        }
    }

    fn launch(&self, searches: usize, depth: u32) -> Result<()> {
        let params = Params {
            sources: self.sources.array(),
            queues: self.queues.array(),
            visited: self.visited.array(),
            level_sizes: self.level_sizes.array(),
            depths: self.depths(),
            vertex_count: self.job.graph.vertex_count,
            window: self.window,
            depth,
            levels: self.levels_below(depth),
            shared_words: self.shared_words,
        };
        let shape = Launch {
            blocks: searches as u32,
            ..self.shape
        };
        let (stream, avoided) = (self.job.stream, self.job.avoided);
        let reverse = self.job.request.scope.reverse;
        // SAFETY: the job keeps the graph alive, and each buffer has a row for each block.
        unsafe {
            match self.job.graph.arcs {
                Sides::Lists { forward, .. } => {
                    let [lists, _] = avoided.around(reverse, forward, None);
                    stream.launch(&ListsPerBlock(params, lists), shape)
                }
                Sides::Grid(grid) => {
                    let [grid, _] = avoided.around(reverse, grid, None);
                    stream.launch(&GridPerBlock(params, grid), shape)
                }
            }
        }
    }

    /// How many levels the launch that starts at `depth` may add.
    fn levels_below(&self, depth: u32) -> u32 {
        self.window.min(self.job.request.scope.max_depth - depth)
    }

    fn depths(&self) -> Array<u32> {
        self.depths.as_ref().map_or(Array::ABSENT, Buffer::array)
    }
}

/// The largest blocks that let the most of `wanted` searches run at once, and how many words of
/// bitmap each keeps in shared memory.
fn shape_for(job: &Job, wanted: u64, words: u64) -> Result<(Launch, u32)> {
    let limits = job.stream.device().limits();
    let neighbors = wanted.div_ceil(limits.multiprocessors.into());
    let neighbors = neighbors.min(job.tuning.batch_shared_bitmaps.into());
    let bitmap_bytes = u64::from(Params::shared_bytes(0)) + 4 * words;
    let fits = (1..=limits.block_shared_bytes.into()).contains(&(neighbors * bitmap_bytes));
    let shared_words = if fits { words as u32 } else { 0 };

    let grid_of = |threads| {
        let shared_bytes = Params::shared_bytes(shared_words);
        let mut shape = match job.graph.arcs {
            Sides::Lists { .. } => job
                .stream
                .full_grid::<ListsPerBlock>(threads, shared_bytes)?,
            Sides::Grid(_) => job
                .stream
                .full_grid::<GridPerBlock>(threads, shared_bytes)?,
        };
        shape.blocks = wanted.min(shape.blocks.into()) as u32;
        Result::Ok(shape)
    };
    let mut best = grid_of(job.tuning.batch_block_threads.max(WARP_SIZE) / WARP_SIZE * WARP_SIZE)?;
    while best.threads < limits.block_threads {
        let larger = grid_of(2 * best.threads)?;
        if larger.blocks < best.blocks {
            break;
        }
        best = larger;
    }
    Ok((best, shared_words))
}
