//! What a batch's searches have in common, and the results of those that ran last.

use super::agenda::Agenda;
use crate::engine::backend::{Label, Request, Results, Scope};
use crate::engine::gpu::plan::tuning::Tuning;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::gpu::upload::sides::Sides;
use crate::support::host_memory::paged_in;
use crate::{CancelToken, Result};
use bfs_kernels::batch::MET;
use bfs_kernels::{Array, Csr, NONE};
use std::time::Instant;

/// A source, and a target or `NONE`.
pub type Ends = [u32; 2];

/// It keeps the graph's arrays live.
pub struct Job<'a> {
    pub searcher: &'a mut GpuSearcher,
    pub scope: Scope<'a>,
    pub tuning: Tuning,
    /// Turned round, if the searches run in reverse.
    pub sides: Sides,
    /// The same arcs in packs, if there are any and nothing is avoided.
    pub packs: Option<Csr>,
    pub vertices: u64,
    pub arcs: u64,
    /// The most arcs that a search follows from one vertex.
    pub highest_degree: u32,
    /// The number of depths to keep for each search: all or none.
    pub depths_per_search: u64,
    /// The device memory that may be used.
    pub room: u64,
}

impl<'a> Job<'a> {
    pub fn new(searcher: &'a mut GpuSearcher, scope: Scope<'a>, depths: bool, room: u64) -> Self {
        let (graph, layout) = (&searcher.graph, &searcher.graph.layout);
        let (views, traits) = graph.view(scope.reverse, !searcher.avoided.is_set());
        Self {
            scope,
            tuning: layout.tuning,
            sides: graph.sides(scope.reverse),
            packs: views.filter(|_| traits.is_packed).map(|views| views.queued),
            vertices: layout.vertices,
            arcs: layout.arcs,
            highest_degree: graph.highest_degree(scope.reverse),
            depths_per_search: layout.vertices * u64::from(depths),
            // A level's size has to leave room for a flag.
            room: room * u64::from(layout.vertices < MET.into()),
            searcher,
        }
    }

    pub fn stream(&self) -> &Stream {
        &self.searcher.stream
    }

    pub fn multiprocessors(&self) -> u64 {
        self.stream().device().limits().multiprocessors.into()
    }

    /// The packs, or else the arcs.
    pub fn entries(&self) -> u64 {
        self.packs.map_or(self.arcs, |packs| packs.targets.len)
    }

    /// The most arcs that one search follows, with those in host memory weighted by their cost.
    pub fn work(&self) -> u64 {
        let [out, into] = self.searcher.graph.layout.far_arcs;
        self.arcs + out.max(into) * u64::from(self.tuning.far_arc_cost)
    }

    pub fn check_cancelled(&self) -> Result<()> {
        CancelToken::check(self.scope.cancel)
    }

    pub fn buffer<T: Copy>(&self, len: u64) -> Result<Buffer<T>> {
        Buffer::new(self.stream().device(), len)
    }

    pub fn depth_buffer(&self, searches: u64) -> Result<Option<Buffer<u32>>> {
        let len = searches * self.depths_per_search;
        (len != 0).then(|| self.buffer(len)).transpose()
    }

    /// How many of `searches` may run at once, given the room that their depths take.
    pub fn most_at_once(&self, searches: usize) -> u64 {
        let depths = (u64::from(self.tuning.batch_depth_megabytes) << 20) / 4;
        let fitting = depths.checked_div(self.depths_per_search);
        fitting.unwrap_or(u64::MAX).min(searches as u64)
    }
}

/// The results that have yet to be reported.
#[derive(Default)]
pub struct Round {
    /// Only the first `len` are in use. A search that reached its target ends with [`MET`] set.
    pub level_sizes: Vec<Vec<u32>>,
    len: usize,
    /// Each search's in turn, or none.
    depths: Vec<u32>,
}

impl Round {
    pub fn make_room(&mut self, job: &Job, searches: usize) -> Result<()> {
        let len = searches * job.depths_per_search as usize;
        if self.depths.len() < len {
            self.depths = paged_in(len)?;
        }
        Ok(())
    }

    /// Starts again, with so many searches that have no level yet.
    pub fn restart(&mut self, len: usize) -> &mut [Vec<u32>] {
        self.len = len;
        (self.level_sizes).resize(len.max(self.level_sizes.len()), Vec::new());
        self.level_sizes[..len].iter_mut().for_each(Vec::clear);
        &mut self.level_sizes[..len]
    }

    pub fn searches(&self) -> &[Vec<u32>] {
        &self.level_sizes[..self.len]
    }

    /// Makes one ordinary search the round, and gives the seconds that it took.
    pub fn search_singly(&mut self, job: &mut Job, ends: Ends) -> Result<f64> {
        let started = Instant::now();
        let targets = if ends[1] == NONE { &[] } else { &ends[1..] };
        let mut outcome = job.searcher.run(&Request {
            targets,
            ..job.scope.search_from(&ends[0])
        })?;
        let seconds = started.elapsed().as_secs_f64();
        if let ([_], Some(last)) = (targets, outcome.level_sizes.last_mut()) {
            *last = outcome.target.map_or(*last & !MET, |_| *last | MET);
        }
        self.restart(1)[0] = outcome.level_sizes;
        self.make_room(job, 1)?;
        if let depths @ [_, ..] = &mut self.depths[..job.depths_per_search as usize] {
            job.searcher.results().download(Label::Depth, depths)?;
        }
        Ok(seconds)
    }

    pub fn download_depths(&mut self, job: &Job, from: Array<u32>) -> Result<()> {
        match &mut self.depths[..self.len * job.depths_per_search as usize] {
            [] => Ok(()),
            // SAFETY: the caller owns the buffer, which has room for every search.
            depths => unsafe { job.searcher.downloader.fetch(job.stream(), depths, from) },
        }
    }

    /// Hands these results over, as those of the first searches that were taken and have none.
    pub fn report(&mut self, job: &Job, agenda: &mut Agenda) -> Result<()> {
        let mut depths = self.depths.chunks(job.vertices as usize);
        for level_sizes in &self.level_sizes[..std::mem::take(&mut self.len)] {
            job.check_cancelled()?;
            agenda.record(level_sizes, depths.next())?;
        }
        Ok(())
    }
}
