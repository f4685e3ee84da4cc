//! Runs many searches together.
//!
//! A search is made singly as a *probe*. What it shows chooses the method for the next ones, which
//! is kept for as long as it proves the quickest.

mod agenda;
mod bit_parallel;
mod forecast;
mod job;
mod per_block;

use super::search::searcher::GpuSearcher;
use super::upload::graph::GpuGraph;
use crate::engine::backend::{BatchRequest, BatchSink, Kept};
use crate::engine::scouts::{Errand, Mission};
use crate::support::host_memory::with_capacity;
use crate::{Error, Result, UNREACHED};
use agenda::Agenda;
use bfs_kernels::batch::MET;
use bit_parallel::BitParallel;
use forecast::{Choice, Forecast, Kind, Profile};
use job::{Ends, Job, Round};
use per_block::PerBlock;
use std::ops::ControlFlow;
use std::time::Instant;

/// While single searches stay the quickest, the choice is made again after at most this many.
const MOST_PROBES: usize = 64;

/// Reports the sources to `each`, unless they are left for the caller, and returns those that are.
pub fn run<'a>(
    searcher: &mut GpuSearcher,
    request: &BatchRequest<'a>,
    each: BatchSink<'_>,
) -> Result<&'a [u32]> {
    let (mut sources, scope) = (request.sources, request.scope);
    let few = searcher.graph.layout.tuning.batch_min_sources as usize;
    if request.kept == Some(Kept::Levels) || sources.len() < few {
        return Ok(sources);
    }
    let room = room(&searcher.graph, scope.memory_limit)?;
    let mut runner = Runner::new(Job::new(searcher, scope, request.kept.is_some(), room));
    while !sources.is_empty() {
        let mut agenda = Agenda::of_sources(&mut runner.job, &mut sources, each)?;
        if runner.work_through(&mut agenda)?.is_break() {
            break;
        }
        // It may have been sized for the last few of those sources.
        runner.kept = None;
    }
    Ok(&[])
}

/// Gives `each` the depth of each pair in turn, or `UNREACHED`, how many vertices it reached, and its
/// path if one is wanted and found. No pair's ends are the same vertex.
pub fn pairs(
    searcher: &mut GpuSearcher,
    mission: &Mission<'_>,
    room: u64,
    pairs: impl ExactSizeIterator<Item = Ends>,
    mut each: impl FnMut(u32, u32, &[u32]) -> ControlFlow<()>,
) -> Result<()> {
    let each = &mut |sizes: &[u32], path: Option<&[u32]>| {
        let (last, earlier) = sizes.split_last().expect("a search reaches its source");
        let depth = match last & MET {
            0 => UNREACHED,
            _ => earlier.len() as u32,
        };
        let reached = earlier.iter().sum::<u32>() + (last & !MET);
        each(depth, reached, path.unwrap_or_default())
    };
    let mut runner = Runner::new(Job {
        wants_paths: mission.errand == Errand::Path,
        ..Job::new(searcher, mission.scope, false, room)
    });
    runner
        .work_through(&mut Agenda::new(pairs, each)?)
        .map(drop)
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

/// A way to run a round of searches at once, with its device memory.
trait Method {
    /// The most searches in a round.
    fn capacity(&self) -> usize;
    /// Makes a round's first launch.
    fn start(&mut self, job: &Job, ends: &[Ends]) -> Result<()>;
    /// Runs it to its end, and adds to each search's level sizes. False if it had to give up.
    fn finish(&mut self, job: &Job, level_sizes: &mut [Vec<u32>]) -> Result<bool>;
    /// Each search's depths or path in turn, if they are wanted.
    fn output(&self) -> bfs_kernels::Array<u32>;
}

struct Runner<'a> {
    job: Job<'a>,
    forecast: Forecast,
    /// The method that ran last.
    kept: Option<(Kind, Box<dyn Method>)>,
    round: Round,
}

impl<'a> Runner<'a> {
    fn new(job: Job<'a>) -> Self {
        Self {
            job,
            forecast: Forecast::default(),
            kept: None,
            round: Round::default(),
        }
    }

    fn work_through(&mut self, agenda: &mut Agenda) -> Result<ControlFlow<()>> {
        let mut probes = 1;
        while !agenda.waiting().is_empty() {
            let (mut profile, mut seconds) = (Profile::default(), 0.0);
            for _ in 0..probes.min(agenda.waiting().len()) {
                let Some(&ends) = agenda.take(1).first() else {
                    break;
                };
                seconds += self.round.search_singly(&mut self.job, ends)?;
                profile.add(&self.round.level_sizes[0]);
                self.round.report(&self.job, agenda)?;
            }
            probes = (2 * probes).min(MOST_PROBES);
            let ready = self.kept.as_ref().map(|kept| kept.0);
            let (job, waiting) = (&self.job, agenda.waiting());
            if let Some(choice) = (self.forecast).choose(job, profile, seconds, waiting, ready)? {
                probes = 1;
                if !(self.equip(&choice, waiting.len())? && self.run_rounds(&choice, agenda)?) {
                    self.forecast.rule_out(choice.kind);
                }
            }
        }
        Ok(agenda.flow())
    }

    /// False if there is no room.
    fn equip(&mut self, choice: &Choice, searches: usize) -> Result<bool> {
        if self.kept.as_ref().is_none_or(|kept| kept.0 != choice.kind) {
            self.kept = None;
            let job = &self.job;
            let new = || {
                let method: Box<dyn Method> = match choice.kind {
                    Kind::BitParallel => Box::new(BitParallel::new(job, searches)?),
                    Kind::PerBlock => Box::new(PerBlock::new(job, searches, &choice.profile)?),
                };
                self.round
                    .make_room(method.capacity() * job.depths_per_search as usize)?;
                Ok(Some((choice.kind, method)))
            };
            self.kept = if_it_fits({ new }())?;
        }
        Ok(self.kept.is_some())
    }

    /// Goes on until a round is too slow or the next would not be full. Each starts before the last
    /// is reported, to overlap the two. False if the method gave up.
    fn run_rounds(&mut self, choice: &Choice, agenda: &mut Agenda) -> Result<bool> {
        let (job, round) = (&self.job, &mut self.round);
        let (_, method) = self.kept.as_mut().expect("the method has its memory");
        let mut ends = with_capacity(method.capacity())?;
        loop {
            agenda.take(method.capacity()).clone_into(&mut ends);
            let started = Instant::now();
            method.start(job, &ends)?;
            let mut time = started.elapsed();
            round.report(job, agenda)?;
            if agenda.flow().is_break() {
                return Ok(true);
            }

            let resumed = Instant::now();
            if !method.finish(job, round.restart(ends.len()))? {
                round.restart(0);
                agenda.put_back(ends.len());
                return Ok(false);
            }
            time += resumed.elapsed();
            round.download(job, method.output())?;
            let is_quickest = self.forecast.learn(job, choice, round.searches(), time);
            if !is_quickest || agenda.waiting().len() < method.capacity().div_ceil(2) {
                return round.report(job, agenda).map(|()| true);
            }
        }
    }
}
