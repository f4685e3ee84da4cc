//! A short trial on the CPU, for jobs whose cost depends on the graph's shape.

use super::Job;
use super::costs::Estimate;
use crate::api::diameter::USUAL_SEARCHES;
use crate::api::planner::Ends;
use crate::{
    Backend, Batch, Betweenness, CancelToken, DeviceGraph, Diameter, Error, Pairs, Result, Searcher,
};
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// Searches can take this many times their estimate on a deep graph, and this share of it where
/// most sources reach little.
const SLOWEST_SHAPE: f64 = 3.0;
const FASTEST_SHAPE: f64 = 1.0 / 16.0;

/// A trial is cut off after this long, which is little beside the driver's start.
const LONGEST_TRIAL: Duration = Duration::from_millis(35);
/// In seconds: a shorter sample may have missed every costly search, and a smaller difference
/// between two is mostly noise.
const SHORTEST_SAMPLE: f64 = 0.003;
const TELLING_GROWTH: f64 = 0.006;
/// A sample that was cut off is taken to need this many times as long as it ran.
const CUT_OFF_FACTOR: f64 = 1.5;

impl Job<'_> {
    /// Whether the graph's shape could turn the choice, by more than a trial costs.
    pub(super) fn is_open(&self, estimate: &Estimate) -> bool {
        // A pair or a neighbourhood may take next to nothing.
        let least = match self {
            Self::Batch(Batch { options, .. }) | Self::Betweenness(Betweenness { options, .. })
                if options.max_depth == u32::MAX =>
            {
                FASTEST_SHAPE
            }
            _ => 0.0,
        };
        let lead = estimate.gpu_overhead - estimate.cpu_overhead;
        let range = least * estimate.cpu_work..SLOWEST_SHAPE * estimate.cpu_work;
        let may_turn = match self {
            // It can take thousands of times the usual searches.
            Self::Diameter => estimate.faster_backend() == Backend::Cpu,
            Self::Batch(_) | Self::Pairs(_) | Self::Betweenness(_) => range.contains(&lead),
            _ => false,
        };
        may_turn && lead > 3.0 * LONGEST_TRIAL.as_secs_f64()
    }

    /// Whether the CPU needs less than the GPU's overhead, going by ever larger samples.
    pub(super) fn ends_within(&self, on_cpu: &DeviceGraph, estimate: &Estimate) -> Result<bool> {
        let (mut searcher, token) = (Searcher::new(on_cpu)?, CancelToken::new());
        let (_in_trial, ended) = mpsc::channel::<()>();
        let alarm = token.clone();
        let watch = move || (ended.recv_timeout(LONGEST_TRIAL)).map_err(|_| alarm.cancel());
        if std::thread::Builder::new().spawn(watch).is_err() {
            return Ok(false);
        }
        let len = self.searches(on_cpu.vertex_count().into()) as usize;
        // A smaller sample would leave cores idle.
        let mut count = rayon::current_num_threads().min(len);
        let (mut last_count, mut last_time) = (0, 0.0);
        let mut last_whole = match self {
            Self::Pairs(_) => 0.0, // Their estimate is only an upper bound.
            _ => estimate.cpu_work,
        };
        loop {
            let started = Instant::now();
            let outcome = self.run_sample(&mut searcher, [count, len], &token);
            let time = started.elapsed().min(LONGEST_TRIAL).as_secs_f64();
            // What every sample pays once, such as its memory, is not scaled up.
            let each = (time - last_time).max(0.0) / (count - last_count) as f64;
            let whole = time + each * (len - count) as f64;
            if let Err(Error::Cancelled) = outcome {
                return Ok(last_whole.max(CUT_OFF_FACTOR * whole) < estimate.gpu_overhead);
            }
            outcome?;
            let scaled = time * len as f64 / count as f64;
            let is_fast = (time >= SHORTEST_SAMPLE && scaled < estimate.gpu_overhead)
                || (time - last_time >= TELLING_GROWTH && whole < estimate.gpu_overhead);
            // A slow sample may only have waited for a core, so the trial goes on.
            if count == len || is_fast {
                return Ok(true);
            }
            (last_count, last_time, last_whole) = (count, time, whole);
            count = len.min(4 * count);
        }
    }

    /// Runs `count` of the `len` searches or pairs, spread evenly.
    fn run_sample(
        &self,
        searcher: &mut Searcher,
        [count, len]: [usize; 2],
        token: &CancelToken,
    ) -> Result<()> {
        let places = (0..count).map(|index| (2 * index + 1) * len / (2 * count));
        let of = |all: &[u32]| Vec::from_iter(places.clone().map(|place| all[place]));
        let go_on = ControlFlow::Continue(());
        let pairs = match *self {
            Self::Batch(batch) => {
                let sample = Batch {
                    sources: &of(batch.sources),
                    ..batch.clone()
                };
                return searcher.batch(&sample.cancel_with(token), |_| go_on);
            }
            Self::Betweenness(question) => {
                let [index, parts] = question.part;
                let parts = parts.saturating_mul(len.div_ceil(count) as u32);
                let sample = question.clone().part(index, parts).cancel_with(token);
                return searcher.betweenness(&sample).map(drop);
            }
            Self::Pairs(pairs) => pairs.clone().cancel_with(token),
            _ => return Ok(()),
        };
        let ends = match pairs.ends {
            Ends::Matrix(sources, targets) if sources.len() <= targets.len() => {
                Ends::Matrix(&of(sources), targets)
            }
            Ends::Matrix(sources, targets) => Ends::Matrix(sources, &of(targets)),
            ends => Ends::List(&Vec::from_iter(places.clone().map(|place| ends.get(place)))),
        };
        searcher.pairs(&Pairs { ends, ..pairs }, |_| go_on)
    }
}

/// The diameter, if its bounds close within the trial's time or half of the usual searches.
pub(super) fn quick_diameter(on_cpu: &DeviceGraph) -> Result<Option<Diameter>> {
    let known = Searcher::new(on_cpu)?.diameter(|known| {
        match known.elapsed() < LONGEST_TRIAL || known.searches() < USUAL_SEARCHES / 2 {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    })?;
    Ok((known.lower_bound() == known.upper_bound()).then_some(known))
}
