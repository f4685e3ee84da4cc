//! `gpubfs betweenness`: how much of all shortest paths runs through each vertex, or each edge.

use super::job::note_weights;
use crate::args::BetweennessArgs;
use crate::input::{Scope, ScopeLists};
use crate::output::TableFile;
use crate::progress::Indicator;
use crate::report::Ranking;
use crate::report::units::milliseconds;
use crate::terminal;
use anyhow::Result;
use bfs_host::{Backend, Betweenness, Job, validate_betweenness};

pub fn execute(args: &BetweennessArgs) -> Result<()> {
    let (job, table) = (&args.job, args.table()?);
    let lists = ScopeLists::read(&args.scope, &job.read)?;
    let start = job.load(match args.sample {
        Some(count) => Job::Searches(count.into()),
        None if args.has_sources() => Job::Searches(args.scope.sources.likely_count()),
        None => Job::EveryVertex,
    })?;
    note_weights(&start.loaded);
    let dataset = &start.loaded.dataset;
    let scope = lists.find(dataset)?;
    let sources = scope.ends(&lists.sources, dataset.ids())?;
    let question = args.question(&scope, &sources);
    let (mut searcher, mut report) = job.prepare(&start, Job::Betweenness(&question))?;

    let progress = Indicator::steps("sources", 0);
    let scores =
        searcher.betweenness_with_progress(&question, |done, of| progress.set(done, of))?;
    drop((progress, searcher));
    if let Some(reason) = scores.fallback_reason() {
        terminal::note(format_args!("using the CPU: {reason}"));
        report.backend = Backend::Cpu.to_string();
    }
    report.timings_ms.search = milliseconds(scores.elapsed());
    job.check(|| validate_betweenness(dataset.try_graph()?, &question, &scores))?;
    Ranking::new(args, &scope, dataset.try_graph()?, scores)?.deliver(table, dataset.ids(), &report)
}

impl BetweennessArgs {
    /// Opens the table, if one is wanted and it replaces no input.
    pub fn table(&self) -> Result<Option<TableFile>> {
        self.job.refuse_clashes(&self.scope.files(), None)?;
        self.job.output.table(Ranking::columns(self.edges))
    }

    pub fn has_sources(&self) -> bool {
        !self.scope.sources.source.is_empty() || self.scope.sources.sources_file.is_some()
    }

    /// `sources` are those that the flags name.
    pub fn question<'a>(&self, scope: &'a Scope, sources: &'a [u32]) -> Betweenness<'a> {
        let mut question = scope.betweenness(match self.sample {
            Some(count) => Betweenness::sample(count, self.job.read.seed),
            None if self.has_sources() => Betweenness::from_sources(sources),
            None => Betweenness::exact(),
        });
        if self.edges {
            question = question.edges();
        }
        if self.endpoints {
            question = question.endpoints();
        }
        if self.unnormalized {
            question = question.unnormalized();
        }
        question
    }
}
