//! Foretells how long each method would take, from the searches that have just run.
//!
//! The costs are those of an H100, in ns. Where a round proves them wrong, its own time counts.

use super::bit_parallel::BitParallel;
use super::job::{Ends, Job};
use super::per_block::PerBlock;
use crate::engine::backend::Results;
use crate::{Result, UNREACHED};
use bfs_kernels::batch::{CELL_BITS, MET};
use std::time::{Duration, Instant};

/// The card whose costs these are has this many multiprocessors.
const MULTIPROCESSORS: f64 = 132.0;
/// Allocating and freeing a method's memory, and each byte of it.
const SETUP: f64 = 150_000.0;
const SETUP_PER_BYTE: f64 = 0.0005;
/// A round's copies and first launch.
const ROUND: f64 = 60_000.0;
/// A method that has not run is taken to be this many times slower than its forecast. Single searches
/// have been timed, and a batch should never lose to them.
const DOUBT: f64 = 1.5;
/// What a round has shown is believed for this many times as long as it took.
const MEMORY: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    BitParallel,
    PerBlock,
}

/// What some searches were like.
#[derive(Clone, Copy, Debug, Default)]
pub struct Profile {
    searches: f64,
    /// By all of them.
    reached: f64,
    /// The most levels, and the largest.
    pub levels: f64,
    pub widest: u32,
    /// How many of a cell's searches arrive at a vertex together.
    sharing: f64,
}

impl Profile {
    pub fn add(&mut self, level_sizes: &[u32]) {
        let sizes = level_sizes.iter().map(|size| size & !MET);
        self.searches += 1.0;
        self.reached += sizes.clone().map(u64::from).sum::<u64>() as f64;
        self.levels = self.levels.max(level_sizes.len() as f64);
        self.widest = sizes.fold(self.widest, u32::max);
    }

    /// The time of a round of so many searches like these.
    fn round(&self, job: &Job, kind: Kind, searches: u64) -> f64 {
        let time = match kind {
            Kind::BitParallel => self.bit_parallel(job, searches),
            Kind::PerBlock => self.per_block(job, searches),
        };
        ROUND + time
    }

    fn bit_parallel(&self, job: &Job, searches: u64) -> f64 {
        let (vertices, reached) = (job.vertices as f64, self.reached / self.searches);
        // Vertices that share a pack also have their cells in the same lines of the caches.
        let degree = (job.arcs as f64 * job.entries() as f64).sqrt() / vertices;
        let units = job.multiprocessors() as f64;
        let (count, columns) = (searches as f64, searches.div_ceil(CELL_BITS.into()) as f64);
        let (cells, sharing) = (vertices * columns, self.sharing.min(count / columns));
        // A cell changes at most once in each level.
        let changes = (count * reached / sharing).min(cells * self.levels);
        // Where few change together, each of a large graph's is read from memory by itself.
        let misses = 1.0 + f64::from(cells > 8e6 && job.packs.is_none()) * 1.5 / sharing.sqrt();
        let passes = cells * (0.015 + 0.0003 * self.levels);
        let work = passes + changes * (0.03 + 0.01 * degree) * misses + 0.0015 * count * reached;
        // With few changes a level, the warps wait for memory in each turn that finds any.
        let turns = cells.min(1024.0 * changes / self.levels) / (32768.0 * units);
        let waiting = 15_000.0 * self.levels * (1.0 + turns);
        waiting.max(10_000.0 * self.levels + work * MULTIPROCESSORS / units)
    }

    fn per_block(&self, job: &Job, searches: u64) -> f64 {
        let (vertices, reached) = (job.vertices as f64, self.reached / self.searches);
        let degree = job.entries() as f64 / vertices;
        // A search that ended soon says little of how far the others get.
        let reached = reached + (vertices - reached) / self.levels.powi(2);
        // The bitmaps of a large graph outgrow the caches.
        let misses = (vertices / 2e6).clamp(1.0, 1.5);
        let work = 0.002 * vertices + reached * (3.0 + 0.5 * degree) * misses;
        let neighbors = (searches as f64 / job.multiprocessors() as f64).max(1.0);
        let longest_list = 8.0 * f64::from(job.highest_degree);
        1500.0 * self.levels + longest_list + work * neighbors
    }
}

pub struct Choice {
    pub kind: Kind,
    pub profile: Profile,
    /// What each search would take by the next best method.
    otherwise: f64,
}

/// For each [`Kind`], how many times its forecast a round took, and until when that is believed.
#[derive(Default)]
pub struct Forecast {
    corrections: [Option<(f64, Instant)>; 2],
    is_ruled_out: [bool; 2],
}

impl Forecast {
    /// The quickest way to run the searches that are `waiting`, unless that is singly. The last
    /// probes, which took `seconds` in all, are in `profile`. One method may be `ready` to run.
    pub fn choose(
        &self,
        job: &Job,
        mut profile: Profile,
        seconds: f64,
        waiting: &[Ends],
        ready: Option<Kind>,
    ) -> Result<Option<Choice>> {
        let singly = 1e9 * seconds / profile.searches;
        let time = |kind, profile: &Profile| self.each(job, kind, profile, waiting.len(), ready);
        let per_block = time(Kind::PerBlock, &profile);
        profile.sharing = CELL_BITS.into();
        // Only if it could win is the sharing worth a download.
        if time(Kind::BitParallel, &profile) < singly.min(per_block) {
            profile.sharing = sharing(job, waiting)?;
        }
        let bit_parallel = time(Kind::BitParallel, &profile);
        let (kind, best, other) = match bit_parallel <= per_block {
            true => (Kind::BitParallel, bit_parallel, per_block),
            false => (Kind::PerBlock, per_block, bit_parallel),
        };
        Ok((best < singly).then_some(Choice {
            kind,
            profile,
            otherwise: singly.min(other),
        }))
    }

    /// Whether so many `searches` like one with these levels would be slower in blocks than
    /// bit-parallel, if they shared all their work.
    pub fn sharing_could_win(job: &Job, level_sizes: &[u32], searches: usize) -> bool {
        let mut profile = Profile::default();
        profile.add(level_sizes);
        profile.sharing = CELL_BITS.into();
        let time = |kind| Self::default().each(job, kind, &profile, searches, None);
        time(Kind::BitParallel) <= time(Kind::PerBlock)
    }

    /// The time for each of so many `searches`, which is infinite if the method cannot run them.
    fn each(
        &self,
        job: &Job,
        kind: Kind,
        profile: &Profile,
        searches: usize,
        ready: Option<Kind>,
    ) -> f64 {
        let (at_once, percent) = match kind {
            Kind::BitParallel => (
                BitParallel::at_once(job, searches),
                job.tuning.batch_bits_percent,
            ),
            Kind::PerBlock => (
                PerBlock::at_once(job, searches, profile),
                job.tuning.batch_blocks_percent,
            ),
        };
        if at_once == 0 || self.is_ruled_out[kind as usize] {
            return f64::INFINITY;
        }
        let bytes = match kind {
            Kind::BitParallel => 32 * job.vertices * at_once.div_ceil(CELL_BITS.into()),
            Kind::PerBlock => at_once * PerBlock::search_bytes(job),
        };
        let setup = (SETUP + SETUP_PER_BYTE * bytes as f64) * f64::from(ready != Some(kind));
        let correction = self.corrections[kind as usize].filter(|&(_, end)| Instant::now() < end);
        let round = profile.round(job, kind, at_once) * correction.map_or(DOUBT, |known| known.0);
        (round / at_once as f64 + setup / searches as f64) * f64::from(percent) / 100.0
    }

    /// Takes note of a round's results and time, and tells whether its method is still the quickest.
    pub fn learn(
        &mut self,
        job: &Job,
        choice: &Choice,
        round: &[Vec<u32>],
        time: Duration,
    ) -> bool {
        let mut profile = Profile {
            sharing: choice.profile.sharing,
            ..Profile::default()
        };
        // Some are enough to tell.
        (round.iter().step_by(round.len().div_ceil(32))).for_each(|sizes| profile.add(sizes));
        let took = time.as_nanos() as f64;
        let factor = took / profile.round(job, choice.kind, round.len() as u64);
        self.corrections[choice.kind as usize] = Some((factor, Instant::now() + MEMORY * time));
        took < choice.otherwise * round.len() as f64
    }

    pub fn rule_out(&mut self, kind: Kind) {
        self.is_ruled_out[kind as usize] = true;
    }
}

/// How many of the next sources lie at each distance from the last probe's. About as many lie at
/// each distance from any other vertex.
fn sharing(job: &Job, waiting: &[Ends]) -> Result<f64> {
    let sources = Vec::from_iter(waiting.iter().take(CELL_BITS as usize).map(|ends| ends[0]));
    let mut depths = sources.clone();
    job.searcher.results().depths_of(&sources, &mut depths)?;
    depths.retain(|&depth| depth != UNREACHED);
    depths.sort_unstable();
    let distances = depths.chunk_by(u32::eq).count();
    Ok(depths.len().max(1) as f64 / distances.max(1) as f64)
}
