//! The steps that the searching commands share.

use crate::args::{JobArgs, ListFile, SourceArgs};
use crate::input::{GraphSource, Loaded};
use crate::progress::Indicator;
use crate::report::Report;
use crate::start::Start;
use crate::terminal;
use anyhow::Result;
use bfs_host::{Job, Searcher};
use std::path::Path;

/// What is assumed of a list that has not been read.
const BYTES_PER_ID: u64 = 8;

impl JobArgs {
    /// Fails if the output, or the `image`, would replace the graph or one of the `lists`.
    pub fn refuse_clashes(&self, lists: &[ListFile<'_>], image: Option<&Path>) -> Result<()> {
        GraphSource::new(&self.graph, &self.read)?
            .refuse_clashes(lists, &[self.output.output.as_deref(), image])
    }

    /// [`Start::load`] with these flags.
    pub(super) fn load(&self, likely: Job<'_>) -> Result<Start> {
        Start::load(&self.graph, &self.read, self.engine, likely)
    }

    /// [`Start::prepare`] with these flags.
    pub(super) fn prepare(&self, start: &Start, job: Job<'_>) -> Result<(Searcher, Report)> {
        start.prepare(job, self.output.style(), self.validate)
    }

    /// Makes the `check` if `--validate` asks for it.
    pub(super) fn check(&self, check: impl FnOnce() -> bfs_host::Result<()>) -> Result<()> {
        if self.validate {
            let _progress = Indicator::spinner("validating");
            check()?;
        }
        Ok(())
    }
}

impl SourceArgs {
    /// [`likely_count`] of the sources.
    pub(super) fn likely_count(&self) -> u64 {
        likely_count(&self.source, self.sources_file.as_deref())
    }
}

/// About how many ids some flags and a file hold, before it is read.
pub(super) fn likely_count(flags: &[String], file: Option<&Path>) -> u64 {
    let bytes = file.map_or(0, |path| path.metadata().map_or(0, |file| file.len()));
    flags.len() as u64 + bytes / BYTES_PER_ID
}

/// For the commands that give paths, whose users may expect the lightest.
pub fn note_weights(loaded: &Loaded) {
    if loaded.dataset.has_weights() {
        terminal::note(format_args!(
            "{} has weights, which are ignored: this counted edges, so a shortest path is one with the fewest",
            loaded.name
        ));
    }
}
