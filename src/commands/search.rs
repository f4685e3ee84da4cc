//! What `run` and `path` share: all from the arguments to a finished search.

use crate::args::SearchArgs;
use crate::engine::Prepared;
use crate::input::{GraphSource, IdList, Loaded, Role, Scope, ScopeLists};
use crate::output::image::{GridImage, Image};
use crate::progress::Indicator;
use crate::report::units::milliseconds;
use crate::report::{Subject, Timings};
use crate::start;
use anyhow::Result;
use bfs_host::{Search, Searcher, internals};

/// The graph, and what is asked of it.
pub struct Question<'a> {
    pub args: &'a SearchArgs,
    pub loaded: Loaded,
    pub scope: Scope,
    pub sources: Vec<u32>,
    pub targets: Vec<u32>,
    pub subject: Subject,
    pub timings: Timings,
    pub image: Option<GridImage>,
}

impl<'a> Question<'a> {
    /// The outputs are opened before the graph is loaded, so that a wrong name wastes no time.
    pub fn prepare<T>(
        args: &'a SearchArgs,
        open_table: impl FnOnce() -> Result<T>,
    ) -> Result<(Self, Searcher, T)> {
        GraphSource::new(&args.graph, &args.read)?.refuse_clashes(
            &args.avoid.files_after(&[args.sources.file()]),
            &[args.output.output.as_deref(), args.image.as_deref()],
        )?;
        let table = open_table()?;
        let image = args.image.as_deref().map(Image::create).transpose()?;
        let skips_absent = args.sources.skip_absent;
        let sources = IdList::sources(&args.sources)?;
        let targets = IdList::read(Role::Target, &args.target, None, skips_absent)?;
        let scope = ScopeLists::read(args.reach, &args.avoid, &args.read, skips_absent)?;

        let (loaded, engine) =
            start::load_and_open_unless_small(&args.graph, &args.read, args.engine)?;
        let graph = loaded.dataset.graph();
        let image = image.map(|image| image.of(graph)).transpose()?;
        let scope = scope.find(&loaded.dataset)?;
        let sources = scope.sources_or_hub(&sources, &loaded.dataset)?;
        let targets = scope.ends(&targets, loaded.dataset.ids())?;

        let prepared = Prepared::new(&engine, graph)?;
        let (subject, timings) = prepared.describe(&loaded);
        let question = Self {
            args,
            loaded,
            scope,
            sources,
            targets,
            subject,
            timings,
            image,
        };
        Ok((question, prepared.searcher, table))
    }

    /// Searches outwards from the sources, and validates the result if that was asked for.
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
        if args.validate {
            let _progress = Indicator::spinner("validating");
            internals::validate_search(self.loaded.dataset.graph(), &query, &search)?;
        }
        self.timings.search = milliseconds(search.elapsed());
        Ok(search)
    }
}
