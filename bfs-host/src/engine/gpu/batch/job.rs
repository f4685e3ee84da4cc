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
    /// Whether each search that reaches its target gives its path.
    pub wants_paths: bool,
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
            wants_paths: false,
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

    /// The most words of depths or paths that a round may give.
    pub fn most_output(&self) -> u64 {
        (u64::from(self.tuning.batch_depth_megabytes) << 20) / 4
    }

    /// How many a search with these levels gives.
    pub fn output_len(&self, level_sizes: &[u32]) -> usize {
        match level_sizes.last() {
            Some(last) if self.wants_paths && last & MET != 0 => level_sizes.len(),
            _ => self.depths_per_search as usize,
        }
    }

    /// How many of `searches` may run at once, given the room that their depths take.
    pub fn most_at_once(&self, searches: usize) -> u64 {
        let fitting = self.most_output().checked_div(self.depths_per_search);
        fitting.unwrap_or(u64::MAX).min(searches as u64)
    }
}

/// The results that have yet to be reported.
#[derive(Default)]
pub struct Round {
    /// Only the first `len` are in use. A search that reached its target ends with [`MET`] set.
    pub level_sizes: Vec<Vec<u32>>,
    len: usize,
    /// Each search's depths or path in turn, if it gives any.
    output: Vec<u32>,
}

impl Round {
    /// Gives the room for so many words of output.
    pub fn make_room(&mut self, len: usize) -> Result<&mut [u32]> {
        if self.output.len() < len {
            self.output = paged_in(len)?;
        }
        Ok(&mut self.output[..len])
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
            parents: job.wants_paths,
            ..job.scope.search_from(&ends[0])
        })?;
        if let ([_], Some(last)) = (targets, outcome.level_sizes.last_mut()) {
            *last = outcome.target.map_or(*last & !MET, |_| *last | MET);
        }
        let (results, len) = (job.searcher.results(), job.output_len(&outcome.level_sizes));
        let output = self.make_room(len)?;
        if job.wants_paths && len != 0 {
            output.copy_from_slice(&results.path(ends[1], len as u32 - 1)?);
        }
        let seconds = started.elapsed().as_secs_f64();
        if job.depths_per_search != 0 {
            results.download(Label::Depth, output)?;
        }
        self.restart(1)[0] = outcome.level_sizes;
        Ok(seconds)
    }

    pub fn download(&mut self, job: &Job, from: Array<u32>) -> Result<()> {
        let lens = self.searches().iter().map(|sizes| job.output_len(sizes));
        match self.make_room(lens.sum())? {
            [] => Ok(()),
            // SAFETY: the caller owns the buffer, which has the output of every search.
            output => unsafe { job.searcher.downloader.fetch(job.stream(), output, from) },
        }
    }

    /// Hands these results over, as those of the first searches that were taken and have none.
    pub fn report(&mut self, job: &Job, agenda: &mut Agenda) -> Result<()> {
        let mut output = &self.output[..];
        for level_sizes in &self.level_sizes[..std::mem::take(&mut self.len)] {
            job.check_cancelled()?;
            let own = output.split_off(..job.output_len(level_sizes));
            agenda.record(level_sizes, own.filter(|own| !own.is_empty()))?;
        }
        Ok(())
    }
}
