//! Betweenness on the device, by sweeps over the graph's core. A probe tells whether the graph is
//! shallow: then the sources run in lanes. Otherwise, and whatever turns out too deep for that, they
//! run one to a block.

mod blocks;
mod folding;
mod lanes;
mod lists;
mod probe;

use super::plan::tuning::Tuning;
use super::runtime::stream::Stream;
use super::search::searcher::GpuSearcher;
use super::upload::budget::Budget;
use super::upload::graph::GpuGraph;
use crate::engine::betweenness::{Progress, Sums, SweepRequest};
use crate::support::host_memory;
use crate::{CancelToken, Result};
use bfs_kernels::Array;
use bytemuck::Pod;
use folding::Core;
use lists::SweptLists;
use probe::Probe;

/// A vertex of the core, and how many sources it stands for.
type Source = [u32; 2];

/// What both methods work from. All its arrays are live for as long as this is.
struct Job<'a> {
    graph: &'a GpuGraph,
    stream: &'a Stream,
    tuning: &'a Tuning,
    budget: &'a Budget,
    core: &'a Core<'a>,
    probe: &'a Probe,
    request: &'a SweepRequest<'a>,
    /// The core's sources whose shares are in its tally, or are on their way there.
    finished: usize,
    progress: Progress<'a>,
}

impl Job<'_> {
    /// The memory for the sources that run at once, whose usual cap gives way to `least` bytes.
    fn room(&self, least: u64) -> Result<u64> {
        Ok(self.graph.room(least)?.min(self.budget.left()))
    }

    /// Tells the caller how far the work has come, and fails if it is not to go on.
    fn report(&mut self) -> Result<()> {
        (self.progress)(self.finished * self.request.sources.len() / self.core.sources.len());
        CancelToken::check(self.request.scope.cancel)
    }
}

pub fn sum(searcher: &mut GpuSearcher, request: &SweepRequest, progress: Progress) -> Result<Sums> {
    let graph = searcher.graph.clone();
    if graph.layout.vertices == 0 {
        return Ok(Sums::default());
    }
    let budget =
        Budget::new((request.scope.memory_limit).saturating_sub(graph.memory.total_bytes()));
    let lists = SweptLists::new(searcher, &budget, request)?;
    let probe = Probe::run(searcher, &lists, request)?;
    let core = Core::new(searcher, &budget, &lists, &probe, request)?;
    let sources = probe.order(searcher, &core.sources)?;

    let mut job = Job {
        graph: &graph,
        stream: &searcher.stream,
        tuning: &graph.layout.tuning,
        budget: &budget,
        core: &core,
        probe: &probe,
        request,
        finished: 0,
        progress,
    };
    let mut room = Ok(Sums::default());
    let rows = lists.most_rows() * u64::from(request.edges);
    rayon::in_place_scope(|beside| {
        // New pages take longer to fault in than to fill, so the cores do that meanwhile.
        beside.spawn(|_| room = room_for(graph.layout.vertices, rows));
        if probe.suits_lanes && !sources.is_empty() {
            lanes::run(&mut job, &sources)?;
        }
        match &sources[job.finished..] {
            [] => Ok(()),
            left => blocks::run(&mut job, left),
        }
    })?;

    let mut sums = room?;
    fetch(searcher, &mut sums.vertices, core.unfold(&searcher.stream)?)?;
    if request.edges {
        lists.fetch_edges(searcher, &budget, &core, &mut sums)?;
    }
    Ok(sums)
}

fn room_for(vertices: u64, rows: u64) -> Result<Sums> {
    Ok(Sums {
        vertices: host_memory::paged_in(vertices as usize)?,
        ends: host_memory::paged_in(rows as usize)?,
        edges: host_memory::paged_in(rows as usize)?,
    })
}

/// Cuts `to` down to the length of `from`, which the caller keeps alive, and fills it.
fn fetch<T: Pod>(searcher: &GpuSearcher, to: &mut Vec<T>, from: Array<T>) -> Result<()> {
    to.truncate(from.len as usize);
    // SAFETY: `from` is live, and this waits for the copy.
    unsafe {
        (searcher.downloader).fetch(&searcher.stream, bytemuck::cast_slice_mut(to), from.cast())
    }
}
