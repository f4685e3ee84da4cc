//! What `run` and `path` share: all from the arguments to a finished search.

use crate::args::SearchArgs;
use crate::input::{Loaded, Scope, ScopeLists};
use crate::output::image::{GridImage, Image};
use crate::progress::Indicator;
use crate::report::Report;
use crate::report::units::{milliseconds, timed};
use anyhow::Result;
use bfs_host::{Job, Search, Searcher, validate_search};

/// The graph, and what is asked of it.
pub struct Question<'a> {
    pub args: &'a SearchArgs,
    pub loaded: Loaded,
    pub scope: Scope,
    pub sources: Vec<u32>,
    pub targets: Vec<u32>,
    pub report: Report,
    pub image: Option<GridImage>,
}

impl<'a> Question<'a> {
    pub fn prepare<T>(
        args: &'a SearchArgs,
        open_table: impl FnOnce() -> Result<T>,
    ) -> Result<(Self, Searcher, T)> {
        let job = &args.job;
        job.refuse_clashes(&args.scope.files(), args.image.as_deref())?;
        let table = open_table()?;
        let image = args.image.as_deref().map(Image::create).transpose()?;
        let lists = ScopeLists::read(&args.scope, &job.read)?;
        let targets = lists.targets(&args.target, None)?;

        let start = job.load(Job::Searches(1))?;
        let dataset = &start.loaded.dataset;
        let of_graph = |image: Image| image.of(dataset.try_graph()?);
        let image = image.map(of_graph).transpose()?;
        let scope = lists.find(dataset)?;
        let sources = scope.sources_or_hub(&lists.sources, dataset)?;
        let targets = scope.ends(&targets, dataset.ids())?;

        let (searcher, report) = job.prepare(&start, Job::Searches(1))?;
        let question = Self {
            args,
            loaded: start.loaded,
            scope,
            sources,
            targets,
            report,
            image,
        };
        Ok((question, searcher, table))
    }

    /// Searches outwards from the sources. Validates and draws the result if that was asked for.
    pub fn search<'s>(
        &mut self,
        searcher: &'s mut Searcher,
        nearest_source: bool,
    ) -> Result<Search<'s>> {
        let args = self.args;
        let mut query = (self.scope.query(&self.sources)).strategy(args.strategy.into());
        if args.parents {
            query = query.parents();
        }
        if nearest_source {
            query = query.nearest_sources();
        }
        if !self.targets.is_empty() {
            query = query.targets(&self.targets);
        }
        let progress = Indicator::spinner("searching");
        let search = searcher.search(&query)?;
        drop(progress);
        (args.job).check(|| validate_search(self.loaded.dataset.try_graph()?, &query, &search))?;
        self.report.timings_ms.search = milliseconds(search.elapsed());
        if let Some(image) = self.image.take() {
            let (depths, time) = timed(|| search.depths())?;
            self.report.timings_ms.download += time;
            let path = search
                .target()
                .map(|_| search.path())
                .transpose()?
                .flatten();
            image.draw(&depths, &path.unwrap_or_default(), &self.scope.avoided)?;
        }
        Ok(search)
    }
}
