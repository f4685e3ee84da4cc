//! What `run` and `path` share: all from the arguments to a finished search.

use crate::args::SearchArgs;
use crate::engine::Prepared;
use crate::input::{GraphSource, IdList, Loaded, Role};
use crate::output::VisitTable;
use crate::output::image::{GridImage, Image};
use crate::progress::Indicator;
use crate::report::Timings;
use crate::report::units::milliseconds;
use crate::start;
use anyhow::Result;
use bfs_host::{Backend, Query, Search, internals};

/// A search that has been made, and validated if that was asked for. Its outputs are still empty.
pub struct Finished<'a> {
    pub loaded: &'a Loaded,
    pub sources: &'a [u32],
    pub search: Search<'a>,
    pub backend: Backend,
    /// With no time for the download yet.
    pub timings: Timings,
    pub table: Option<VisitTable>,
    pub image: Option<GridImage<'a>>,
}

/// Makes the search, and hands it to `report`. The outputs are opened before the graph is loaded,
/// so that a wrong name wastes no time.
pub fn search_then(
    args: &SearchArgs,
    nearest_source: bool,
    report: impl FnOnce(Finished<'_>) -> Result<()>,
) -> Result<()> {
    let origin = GraphSource::new(&args.graph, &args.read)?;
    origin.refuse_clashes(
        &[args.sources.file()],
        &[args.output.output.as_deref(), args.image.as_deref()],
    )?;
    let table = args.output.visit_table(args.parents, nearest_source)?;
    let image = args.image.as_deref().map(Image::create).transpose()?;
    let source_ids = IdList::sources(&args.sources)?;

    let (loaded, engine) = if start::may_be_small(args.engine, &origin) {
        (origin.load(&args.read)?, None)
    } else {
        let (loaded, engine) = start::load_and_open(&args.graph, &args.read, args.engine)?;
        (loaded, Some(engine))
    };
    let graph = loaded.dataset.graph();
    let image = image.map(|image| image.of(graph)).transpose()?;
    let sources = source_ids.find_or_hub(&loaded.dataset)?;
    let targets = IdList::read(Role::Target, &args.target, None, args.sources.skip_absent)?
        .find(loaded.dataset.ids())?;

    let engine = engine.map_or_else(|| start::open_unless_small(args.engine, graph), Ok)?;
    let mut prepared = Prepared::new(&engine, graph)?;
    let query = query(args, nearest_source, &sources, &targets);
    let progress = Indicator::spinner("searching");
    let search = prepared.searcher.search(&query)?;
    drop(progress);
    if args.validate {
        let _progress = Indicator::spinner("validating");
        internals::validate_search(graph, &query, &search)?;
    }
    report(Finished {
        loaded: &loaded,
        sources: &sources,
        backend: prepared.graph.backend(),
        timings: Timings {
            load: loaded.milliseconds,
            prepare: prepared.milliseconds,
            search: milliseconds(search.elapsed()),
            download: 0.0,
        },
        search,
        table: table.map(|table| table.with_ids(loaded.id_type)),
        image,
    })
}

fn query<'a>(
    args: &SearchArgs,
    nearest_source: bool,
    sources: &'a [u32],
    targets: &'a [u32],
) -> Query<'a> {
    let mut query = args.reach.query(sources).strategy(args.strategy.into());
    if args.parents {
        query = query.parents();
    }
    if nearest_source {
        query = query.nearest_sources();
    }
    if !targets.is_empty() {
        query = query.targets(targets);
    }
    query
}
