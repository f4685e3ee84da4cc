//! The order in which searches run, and the results that wait for their turn to be reported.
//!
//! Sources at the same distances from a few *landmarks* tend to reach any vertex in the same level.
//! Run side by side, they share that level's work.

use super::bit_parallel::BitParallel;
use super::forecast::Forecast;
use super::job::{Ends, Job};
use crate::engine::backend::{BatchSink, Results, Scope};
use crate::support::host_memory::{filled, reserve, with_capacity, zeroed};
use crate::{Direction, Result};
use bfs_kernels::NONE;
use rayon::prelude::*;
use std::ops::ControlFlow;

/// A key has this many bits of the distance to each landmark.
const DISTANCE_BITS: u32 = 16;
/// Sorting only some of the sources at a time gains nothing unless they fill this many rounds.
const LEAST_ROUNDS: usize = 16;
/// The searches that are sorted together follow at most this many arcs, which take some seconds. No
/// result may come before their end.
const MOST_SORTED_ARCS: u64 = 1 << 43;

pub struct Agenda<'a> {
    /// In the order in which they run.
    ends: Vec<Ends>,
    /// The place of each in the order asked.
    numbers: Vec<u32>,
    /// How many have been taken to be run, have their results, and have been reported.
    taken: usize,
    recorded: usize,
    reported: usize,
    /// The level sizes of the results that came early, and where each number's start and end.
    held: Vec<u32>,
    places: Vec<[usize; 2]>,
    /// With more words than this held, the searches that are left run in the order asked.
    most_held: usize,
    each: BatchSink<'a>,
    flow: ControlFlow<()>,
}

impl<'a> Agenda<'a> {
    /// These searches, in this order.
    pub fn new(searches: impl ExactSizeIterator<Item = Ends>, each: BatchSink<'a>) -> Result<Self> {
        let (mut ends, mut numbers) = (
            with_capacity(searches.len())?,
            with_capacity(searches.len())?,
        );
        numbers.extend(0..searches.len() as u32);
        ends.extend(searches);
        Ok(Self {
            ends,
            numbers,
            taken: 0,
            recorded: 0,
            reported: 0,
            held: Vec::new(),
            places: Vec::new(),
            most_held: usize::MAX,
            each,
            flow: ControlFlow::Continue(()),
        })
    }

    /// Takes some of the first `sources`, and sorts them if they can share their work.
    pub fn of_sources(job: &mut Job, sources: &mut &[u32], each: BatchSink<'a>) -> Result<Self> {
        let most = (job.tuning.batch_sorted_sources as usize).clamp(1, sources.len());
        let sorted = sorted_keys(job, &sources[..most])?;
        let own;
        (own, *sources) = sources.split_at(sorted.as_ref().map_or(most, |(keys, _)| keys.len()));
        let Some((keys, levels)) = sorted else {
            return Self::new(own.iter().map(|&source| [source, NONE]), each);
        };
        let mut agenda = Self::new(
            keys.iter().map(|&key| [own[key as u32 as usize], NONE]),
            each,
        )?;
        agenda.numbers.clear();
        agenda.numbers.extend(keys.iter().map(|&key| key as u32));
        agenda.places = zeroed(own.len())?;
        agenda.most_held = job.tuning.batch_held_levels as usize;
        // Growing this page by page can take a fifth as long as the searches.
        agenda.held = with_capacity(agenda.most_held.min(2 * levels * own.len()))?;
        Ok(agenda)
    }

    /// The searches that have not been taken. None are left once no more results are wanted.
    pub fn waiting(&self) -> &[Ends] {
        match self.flow {
            ControlFlow::Continue(()) => &self.ends[self.taken..],
            ControlFlow::Break(()) => &[],
        }
    }

    pub fn flow(&self) -> ControlFlow<()> {
        self.flow
    }

    pub fn take(&mut self, most: usize) -> &[Ends] {
        let first = self.taken;
        self.taken += most.min(self.waiting().len());
        &self.ends[first..self.taken]
    }

    pub fn put_back(&mut self, count: usize) {
        self.taken -= count;
    }

    /// Takes the result of the first search that lacks one, and reports all whose turn has come.
    pub fn record(&mut self, level_sizes: &[u32], output: Option<&[u32]>) -> Result<()> {
        let number = self.numbers[self.recorded] as usize;
        self.recorded += 1;
        if number != self.reported && self.flow.is_continue() {
            return self.hold(number, level_sizes);
        }
        let mut next = Some(level_sizes);
        while let Some(level_sizes) = next.filter(|_| self.flow.is_continue()) {
            self.flow = (self.each)(level_sizes, output);
            self.reported += 1;
            let place = self.places.get(self.reported).filter(|[_, end]| *end != 0);
            next = place.map(|&[start, end]| &self.held[start..end]);
        }
        Ok(())
    }

    fn hold(&mut self, number: usize, level_sizes: &[u32]) -> Result<()> {
        reserve(&mut self.held, level_sizes.len())?;
        self.places[number] = [self.held.len(), self.held.len() + level_sizes.len()];
        self.held.extend_from_slice(level_sizes);
        if self.held.len() > self.most_held {
            self.most_held = usize::MAX;
            let (numbers, ends) = (
                &mut self.numbers[self.taken..],
                &mut self.ends[self.taken..],
            );
            let mut left = with_capacity(ends.len())?;
            left.extend(numbers.iter().copied().zip(ends.iter().copied()));
            left.sort_unstable();
            for (place, search) in left.into_iter().enumerate() {
                (numbers[place], ends[place]) = search;
            }
        }
        Ok(())
    }
}

/// The places of as many of the first `sources` as may have their results held, each below its key,
/// in ascending order. A key interleaves the bits of the distances, so close keys mean close sources.
/// With them, the most levels that a landmark had.
fn sorted_keys(job: &mut Job, mut sources: &[u32]) -> Result<Option<(Vec<u128>, usize)>> {
    let (tuning, at_once) = (
        job.tuning,
        BitParallel::at_once(job, sources.len()) as usize,
    );
    let landmarks = tuning.batch_landmarks.min(96 / DISTANCE_BITS) as usize;
    let is_worth_it = sources.len() >= tuning.batch_sort_from.max(1) as usize;
    if !is_worth_it || at_once == 0 || landmarks == 0 || job.depths_per_search != 0 {
        return Ok(None);
    }
    let can_turn =
        job.searcher.graph.layout.direction == Direction::Directed && job.scope.has_in_edges;
    let inward = Scope {
        reverse: can_turn && !job.scope.reverse,
        ..job.scope
    };
    let (mut keys, mut depths, mut most_levels) = (Vec::new(), Vec::new(), 0);
    for landmark in 0..landmarks {
        let vertex = &sources[(2 * landmark + 1) * sources.len() / (2 * landmarks)];
        let level_sizes = job.searcher.run(&inward.search_from(vertex))?.level_sizes;
        let levels = level_sizes.len();
        most_levels = levels.max(most_levels);
        let soon_done = (MOST_SORTED_ARCS / (job.vertices + job.arcs)) as usize;
        let fitting = soon_done.min(tuning.batch_held_levels as usize / levels);
        if fitting < sources.len().min(LEAST_ROUNDS * at_once)
            || !Forecast::sharing_could_win(job, &level_sizes, sources.len())
        {
            return Ok(None);
        }
        sources = &sources[..fitting.min(sources.len())];
        if landmark == 0 {
            (keys, depths) = (with_capacity(sources.len())?, filled(sources.len(), 0)?);
            keys.extend(0..sources.len() as u128);
        }
        keys.truncate(sources.len());
        (job.searcher.results()).depths_of(sources, &mut depths[..sources.len()])?;

        // The last stands for those that were not reached.
        let spread_out = |depth: u128| {
            let bit = |bit| (depth >> bit & 1) << (32 + bit * landmarks + landmark);
            (0..DISTANCE_BITS as usize).map(bit).sum()
        };
        let known = (0..levels.min(1 << DISTANCE_BITS) as u128).chain([u128::MAX]);
        let parts: Vec<u128> = known.map(spread_out).collect();
        for (key, &depth) in keys.iter_mut().zip(&depths) {
            *key |= parts[(depth as usize).min(parts.len() - 1)];
        }
    }
    keys.par_sort_unstable();
    Ok(Some((keys, most_levels)))
}
