//! The sources of a benchmark on one graph.

use super::seeded::Giant;
use crate::args::BenchArgs;
use crate::input::{IdList, Scope};
use crate::progress::Indicator;
use crate::terminal;
use anyhow::{Context, Result, ensure};
use bfs_host::internals;
use bfs_host::io::Dataset;

const DEFAULT_SEARCHES: u32 = 64;
/// The source, its twin in the warm-up, and its answer.
const BYTES_PER_BATCH_SOURCE: u64 = 32;
/// The pair, and its depth.
const BYTES_PER_PAIR: u64 = 16;
/// Enough for an engine to make its buffers.
const WARM_UP_PAIRS: usize = 256;

pub struct Sources {
    /// Not among the timed sources, if the graph has another to offer.
    pub warm_up: u32,
    pub timed: Vec<u32>,
    /// Empty unless a batch is to be timed.
    pub batch: Vec<u32>,
    /// Both are empty unless pairs are to be timed.
    pub pairs: Vec<[u32; 2]>,
    pub warm_up_pairs: Vec<[u32; 2]>,
}

impl Sources {
    /// Takes the sources that the user named, or else seeded ones in the giant component.
    pub fn choose(
        args: &BenchArgs,
        named: &IdList<'_>,
        scope: &Scope,
        dataset: &Dataset,
    ) -> Result<Self> {
        let mut timed = scope.ends(named, dataset.ids())?;
        let searches = match args.searches {
            None if !timed.is_empty() => timed.len(),
            searches => searches.unwrap_or(DEFAULT_SEARCHES) as usize,
        };
        let batch_size = args.batch.unwrap_or(0) as usize;
        let pair_count = args.pairs.unwrap_or(0) as usize;

        let bytes = batch_size as u64 * BYTES_PER_BATCH_SOURCE + pair_count as u64 * BYTES_PER_PAIR;
        internals::ensure_room(bytes, 0, 0)?;
        let mut batch = Vec::new();
        internals::reserve(&mut batch, batch_size)?;

        let progress = Indicator::spinner("choosing sources");
        let wanted = (searches + 1).max(batch_size);
        let no_vertex = "the graph has no vertex to search from";
        let giant = Giant::find(dataset.graph(), args.read.seed, scope.reach.reverse)?;
        let (mut giant, usable) = (giant.context(no_vertex)?, |vertex| !scope.avoids(vertex));
        let seeded = giant.sources(wanted, usable)?;
        let &first = seeded.first().context(no_vertex)?;
        let mut pairs = Vec::new();
        if pair_count > 0 {
            pairs = giant.pairs(pair_count + pair_count.min(WARM_UP_PAIRS), usable)?;
            ensure!(!pairs.is_empty(), "every pair has an avoided end");
        }
        drop(progress);

        if timed.is_empty() {
            // The first is kept for the warm-up.
            timed = seeded[usize::from(seeded.len() > 1)..].to_vec();
        }
        timed.truncate(searches);
        if timed.len() < searches {
            let found = timed.len();
            terminal::note(format_args!(
                "timing {found} of {searches} searches: there are no more sources"
            ));
        }
        batch.extend(seeded.iter().cycle().take(batch_size));
        let mut taken: Vec<bool> = internals::zeroed(dataset.graph().vertex_count() as usize)?;
        timed
            .iter()
            .for_each(|&source| taken[source as usize] = true);
        Ok(Self {
            warm_up: seeded
                .iter()
                .copied()
                .find(|&source| !taken[source as usize])
                .unwrap_or(first),
            batch,
            warm_up_pairs: pairs.split_off(pair_count),
            pairs,
            timed,
        })
    }
}
