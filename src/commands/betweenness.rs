//! `gpubfs betweenness`: how much of all shortest paths runs through each vertex, or each edge.

use super::job::note_weights;
use crate::args::{BackendChoice, BetweennessArgs};
use crate::engine::Prepared;
use crate::input::{Scope, ScopeLists};
use crate::output::TableFile;
use crate::progress::Indicator;
use crate::report::Ranking;
use crate::report::units::milliseconds;
use crate::terminal;
use anyhow::Result;
use bfs_host::{Betweenness, Engine, Error, Job, Searcher, validate_betweenness};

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
    let (searcher, mut report) = job.prepare(&start, Job::Betweenness(&question))?;

    let find = |mut searcher: Searcher| {
        let progress = Indicator::steps("sources", 0);
        searcher.betweenness_with_progress(&question, |done, of| progress.set(done, of))
    };
    let scores = match find(searcher) {
        // A card that holds the graph may still lack the room for this.
        Err(reason @ (Error::OutOfDeviceMemory { .. } | Error::InEdgesDropped))
            if job.engine.backend == BackendChoice::Auto && report.backend == "gpu" =>
        {
            terminal::note(format_args!("using the CPU: {reason}"));
            let on_cpu = Prepared::new(&Engine::cpu(), dataset.graph())?;
            report.backend = on_cpu.graph.backend().to_string();
            find(on_cpu.searcher)?
        }
        scores => scores?,
    };
    report.timings_ms.search = milliseconds(scores.elapsed());
    job.check(|| validate_betweenness(dataset.graph(), &question, &scores))?;
    Ranking::new(args, &scope, dataset.graph(), scores)?.deliver(table, dataset.ids(), &report)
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
