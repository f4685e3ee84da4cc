//! The sources of a benchmark on one graph.

use super::seeded::benchmark_sources;
use crate::args::BenchArgs;
use crate::input::IdList;
use crate::output::Destination;
use crate::progress::Indicator;
use crate::terminal;
use anyhow::{Context, Result, ensure};
use bfs_host::internals;
use bfs_host::io::{Dataset, Ids};
use std::io::Write;

const DEFAULT_SEARCHES: u32 = 64;
/// The source, its twin in the warm-up, and its answer.
const BYTES_PER_BATCH_SOURCE: u64 = 32;

pub struct Sources {
    /// Not among the timed sources, if the graph has another to offer.
    pub warm_up: u32,
    pub timed: Vec<u32>,
    /// Empty unless a batch is to be timed.
    pub batch: Vec<u32>,
}

impl Sources {
    /// Takes the sources that the user named, or else seeded ones in the giant component.
    pub fn choose(args: &BenchArgs, named: &IdList<'_>, dataset: &Dataset) -> Result<Self> {
        let mut timed = named.find(dataset.ids())?;
        let searches = match args.searches {
            None if !timed.is_empty() => timed.len(),
            searches => searches.unwrap_or(DEFAULT_SEARCHES) as usize,
        };
        let batch_size = args.batch.unwrap_or(0) as usize;

        internals::ensure_room(batch_size as u64 * BYTES_PER_BATCH_SOURCE, 0, 0)?;
        let mut batch = Vec::new();
        internals::reserve(&mut batch, batch_size)?;

        let progress = Indicator::spinner("choosing sources");
        let wanted = (searches + 1).max(batch_size);
        let seeded =
            benchmark_sources(dataset.graph(), wanted, args.read.seed, args.reach.reverse)?;
        drop(progress);
        let &first = seeded
            .first()
            .context("the graph has no vertex to search from")?;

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
            timed,
        })
    }

    /// Writes the timed sources, one id a line.
    pub fn save(&self, file: Destination, ids: &Ids) -> Result<()> {
        let mut text = String::new();
        for &source in &self.timed {
            let id = ids.name(source).to_string();
            ensure!(
                !id.contains(['\n', '\r']),
                "--save-sources cannot hold the id {id}, which has a line break"
            );
            text += &if file.is_terminal() {
                terminal::escape(&id)
            } else {
                id.as_str().into()
            };
            text.push('\n');
        }
        file.writer()?
            .write_all(text.as_bytes())
            .with_context(|| file.failure())?;
        file.commit()
    }
}
