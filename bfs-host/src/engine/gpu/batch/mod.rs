//! Runs the searches of a batch together.
//!
//! A batch starts bit-parallel. If a search turns out to be deep, the rest run one to a block.
//! Whatever suits neither is left to the caller, who searches one source after another.

mod bit_parallel;
mod per_block;

use super::plan::tuning::Tuning;
use super::runtime::download::Downloader;
use super::runtime::stream::{Buffer, Stream};
use super::search::avoiding::AvoidMarks;
use super::search::searcher::GpuSearcher;
use super::upload::graph::GpuGraph;
use super::upload::sides::Sides;
use crate::engine::backend::{BatchRequest, BatchSink, Kept};
use crate::support::host_memory::paged_in;
use crate::{CancelToken, Error, Result};
use bfs_kernels::Array;
use bit_parallel::BitParallel;
use per_block::PerBlock;
use std::ops::ControlFlow;

/// The graph as a batch's searches see it: turned round, if they run in reverse.
#[derive(Clone, Copy, Debug)]
struct BatchGraph {
    vertex_count: u32,
    arc_count: u64,
    /// The most arcs that a search follows from one vertex.
    max_degree: u32,
    arcs: Sides,
}

/// Reports the first sources to `each`, and returns those that are left for the caller. None are
/// if `each` broke off.
pub fn run<'a>(
    searcher: &mut GpuSearcher,
    request: &BatchRequest<'a>,
    each: BatchSink<'_>,
) -> Result<&'a [u32]> {
    if !runs_together(searcher, request)? {
        return Ok(request.sources);
    }
    let (graph, reverse) = (&searcher.graph, request.scope.reverse);
    let mut left = Sources {
        waiting: request.sources,
        each,
    };
    let job = Job {
        stream: &searcher.stream,
        downloader: &searcher.downloader,
        avoided: &searcher.avoided,
        graph: BatchGraph {
            vertex_count: graph.layout.vertices as u32,
            arc_count: graph.layout.arcs,
            max_degree: graph.highest_degree(reverse),
            arcs: graph.sides(reverse),
        },
        tuning: &graph.layout.tuning,
        request,
        room: room(graph, request.scope.memory_limit)?,
    };
    // A bit-parallel level cannot avoid anything.
    if !job.avoided.is_set()
        && let Some(mut searches) = if_it_fits(BitParallel::new(&job, left.waiting.len()))?
    {
        searches.run(&mut left)?;
    }
    if let Some(mut searches) = if_it_fits(PerBlock::new(&job, left.waiting.len()))? {
        searches.run(&mut left)?;
    }
    Ok(left.waiting)
}

/// Searches that avoid something only run one to a block, where each reads all its arcs. On a large
/// and shallow graph, ordinary searches skip most of those.
fn runs_together(searcher: &mut GpuSearcher, request: &BatchRequest<'_>) -> Result<bool> {
    let (layout, searches) = (searcher.graph.layout, request.sources.len() as u64);
    if request.kept == Some(Kept::Levels) || searches < layout.tuning.batch_min_sources.into() {
        return Ok(false);
    }
    let at_once = searches.min(searcher.graph.device.limits().multiprocessors.into());
    let is_small = layout.arcs <= at_once * u64::from(layout.tuning.batch_avoiding_arcs);
    if !searcher.avoided.is_set() || is_small {
        return Ok(true);
    }
    let first = request.scope.search_from(&request.sources[0]);
    Ok(searcher.run(&first)?.level_sizes.len() > layout.tuning.batch_levels as usize)
}

/// The device memory that many searches may take together.
pub fn room(graph: &GpuGraph, memory_limit: u64) -> Result<u64> {
    let allowed = memory_limit.saturating_sub(graph.memory.total_bytes());
    Ok(graph.room(0)?.min(allowed))
}

/// Memory that was free a moment ago may have been taken, which only rules out one method.
pub fn if_it_fits<T>(allocated: Result<Option<T>>) -> Result<Option<T>> {
    match allocated {
        Err(Error::OutOfDeviceMemory { .. } | Error::OutOfHostMemory { .. }) => Ok(None),
        other => other,
    }
}

/// What both methods work from. The graph's arrays are live for as long as this is.
struct Job<'a> {
    stream: &'a Stream,
    downloader: &'a Downloader,
    avoided: &'a AvoidMarks,
    graph: BatchGraph,
    tuning: &'a Tuning,
    request: &'a BatchRequest<'a>,
    /// The device memory that may be used.
    room: u64,
}

impl Job<'_> {
    fn check_cancelled(&self) -> Result<()> {
        CancelToken::check(self.request.scope.cancel)
    }

    /// The number of depths to keep for each search.
    fn depths_per_search(&self) -> u64 {
        u64::from(self.request.kept.is_some()) * u64::from(self.graph.vertex_count)
    }

    fn depth_buffer(&self, searches: u64) -> Result<Option<Buffer<u32>>> {
        let allocate = || Buffer::new(self.stream.device(), searches * self.depths_per_search());
        self.request.kept.map(|_| allocate()).transpose()
    }

    /// How many of `sources` may be searched at once, given the room that their depths take.
    fn most_at_once(&self, sources: usize) -> u64 {
        let depths = (u64::from(self.tuning.batch_depth_megabytes) << 20) / 4;
        let fitting = depths.checked_div(self.depths_per_search());
        fitting.unwrap_or(u64::MAX).min(sources as u64)
    }
}

/// The sources that have not been reported yet, and where their results go.
struct Sources<'a, 'b> {
    waiting: &'a [u32],
    each: BatchSink<'b>,
}

/// The results of the searches that run at once.
struct Round {
    level_sizes: Vec<Vec<u32>>,
    /// Each search's in turn, or none.
    depths: Vec<u32>,
}

impl Round {
    fn new(job: &Job, searches: u64) -> Result<Self> {
        Ok(Self {
            level_sizes: Vec::new(),
            depths: paged_in((searches * job.depths_per_search()) as usize)?,
        })
    }

    /// Starts again with `searches` searches that have reached only their sources.
    fn restart(&mut self, searches: usize) {
        self.level_sizes.resize(searches, Vec::new());
        for level_sizes in &mut self.level_sizes {
            level_sizes.clear();
            level_sizes.push(1);
        }
    }

    fn download_depths(&mut self, job: &Job, from: Array<u32>) -> Result<()> {
        if job.request.kept.is_none() {
            return Ok(());
        }
        let len = self.level_sizes.len() * job.graph.vertex_count as usize;
        // SAFETY: the caller owns the buffer, which has room for every search.
        unsafe {
            job.downloader
                .fetch(job.stream, &mut self.depths[..len], from)
        }
    }

    /// Reports these results as those of the first sources that are waiting.
    fn report(&self, job: &Job, left: &mut Sources) -> Result<()> {
        let mut depths = self.depths.chunks(job.graph.vertex_count as usize);
        for level_sizes in &self.level_sizes {
            job.check_cancelled()?;
            left.waiting = &left.waiting[1..];
            if let ControlFlow::Break(()) = (left.each)(level_sizes, depths.next()) {
                left.waiting = &[];
                break;
            }
        }
        Ok(())
    }
}
