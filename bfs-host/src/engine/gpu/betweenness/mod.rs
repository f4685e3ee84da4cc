//! Betweenness on the device. A probe tells whether the graph is shallow: then the sources run in
//! lanes. Otherwise, and whatever turns out too deep for that, they run one to a block.

mod blocks;
mod job;
mod lanes;
mod lists;
mod probe;

use super::search::searcher::GpuSearcher;
use crate::Result;
use crate::engine::betweenness::{Progress, Sums, SweepRequest};
use bfs_kernels::Array;
use bfs_kernels::betweenness::Tally;
use job::{Budget, Job};
use lanes::Cuts;
use lists::SweptLists;
use probe::Probe;

pub fn sum(
    searcher: &mut GpuSearcher,
    request: &SweepRequest<'_>,
    progress: Progress<'_>,
) -> Result<Sums> {
    let graph = searcher.graph.clone();
    let budget = Budget::new(&graph, request.scope.memory_limit);
    let lists = SweptLists::new(searcher, &budget, request)?;
    let (scores, (tally, mut cuts)) = budget.carve(|arena| {
        let tally = Tally {
            vertices: arena.take(graph.layout.vertices),
            arcs: match request.edges {
                true => arena.take(lists.forward.targets.len),
                false => Array::ABSENT,
            },
            ends: u8::from(request.endpoints).into(),
        };
        (tally, Cuts::new(arena, &graph.layout, &lists))
    })?;
    // SAFETY: the scores and the cuts lie in this buffer.
    unsafe { searcher.stream.fill(scores.array(), 0)? };
    if request.sources.is_empty() {
        return collect(searcher, &budget, &lists, tally);
    }
    let centre = cuts.fill(&searcher.stream)?;
    let probe = Probe::run(searcher, request, centre)?;

    let mut job = Job {
        stream: &searcher.stream,
        layout: &graph.layout,
        budget: &budget,
        lists: &lists,
        tally,
        request,
        finished: 0,
        progress,
    };
    let ordered = probe.order_for_lanes(searcher, request.sources)?;
    if let Some(ordered) = &ordered {
        lanes::run(&mut job, &cuts, &probe, ordered)?;
    }
    let left = &ordered.as_deref().unwrap_or(request.sources)[job.finished..];
    if !left.is_empty() {
        blocks::run(&mut job, &probe, left)?;
    }

    collect(searcher, &budget, &lists, tally)
}

fn collect(
    searcher: &GpuSearcher,
    budget: &Budget,
    lists: &SweptLists,
    tally: Tally,
) -> Result<Sums> {
    let (ends, edges) = match tally.arcs.is_present() {
        true => lists.edge_rows(searcher, budget, tally.arcs)?,
        false => Default::default(),
    };
    Ok(Sums {
        vertices: job::download(searcher, tally.vertices)?,
        ends,
        edges,
    })
}
