//! `gpubfs run`: one search.

use crate::args::RunArgs;
use crate::engine::{self, Prepared};
use crate::input::{GraphSource, SourceIds, find_targets};
use crate::output::{VisitTable, image::Image, refuse_overwriting};
use crate::progress::Indicator;
use crate::report::units::{milliseconds, timed};
use crate::report::{RunReport, Timings};
use anyhow::Result;
use bfs_host::io::Ids;
use bfs_host::{Direction, Query, Search, internals};

pub fn execute(args: &RunArgs) -> Result<()> {
    let origin = GraphSource::new(&args.graph, &args.read)?;
    refuse_overwriting(
        &[origin.file(), args.sources.sources_file.as_deref()],
        &[args.output.output.as_deref(), args.image.as_deref()],
    )?;
    let table = VisitTable::create(&args.output, args.parents, args.nearest_source)?;
    let image = args.image.as_deref().map(Image::create).transpose()?;
    let source_ids = SourceIds::read(&args.sources, &origin)?;
    let engine = engine::open(args.engine)?;

    let loaded = origin.load(&args.read)?;
    let (graph, ids) = (loaded.dataset.graph(), loaded.dataset.ids());
    let image = image.map(|image| image.of(graph)).transpose()?;
    let sources = source_ids.find_or_hub(&loaded.dataset)?;
    let targets = find_targets(&args.target, ids)?;

    let mut prepared = Prepared::new(&engine, graph)?;
    let query = query(args, &sources, &targets);
    let progress = Indicator::spinner("searching");
    let search = prepared.searcher.search(&query)?;
    drop(progress);
    if args.validate {
        let _progress = Indicator::spinner("validating");
        internals::validate_search(graph, &query, &search)?;
    }

    let mut download = 0.0;
    if let Some(image) = image {
        let (depths, time) = timed(|| search.depths())?;
        let path = if targets.is_empty() {
            None
        } else {
            search.path()?
        };
        image.draw(&depths, &path.unwrap_or_default())?;
        download += time;
    }
    if let Some(mut table) = table {
        download += write_rows(&mut table, args, &search, ids)?;
        table.finish()?;
    }
    if args.output.rows_go_to_stdout() {
        return Ok(());
    }

    let name = |vertex| ids.name(vertex).to_string();
    let report = RunReport {
        graph: loaded.name.clone(),
        backend: prepared.graph.backend().to_string(),
        vertices: graph.vertex_count().into(),
        arcs: graph.arc_count(),
        directed: graph.direction() == Direction::Directed,
        sources: sources.iter().copied().map(name).collect(),
        target: (!targets.is_empty()).then(|| search.target().map(name)),
        reached: search.reached().into(),
        max_depth: search.max_depth(),
        depth_sum: search.depth_sum(),
        level_sizes: search.level_sizes().to_vec(),
        validated: args.validate,
        timings_ms: Timings {
            load: loaded.milliseconds,
            prepare: prepared.milliseconds,
            search: milliseconds(search.elapsed()),
            download,
        },
    };
    report.print(args.output.json)
}

fn query<'a>(args: &RunArgs, sources: &'a [u32], targets: &'a [u32]) -> Query<'a> {
    let mut query = args.reach.query(sources).strategy(args.strategy.into());
    if args.parents {
        query = query.parents();
    }
    if args.nearest_source {
        query = query.nearest_sources();
    }
    if !targets.is_empty() {
        query = query.targets(targets);
    }
    query
}

/// Returns the milliseconds that the download took.
fn write_rows(
    table: &mut VisitTable,
    args: &RunArgs,
    search: &Search<'_>,
    ids: &Ids,
) -> Result<f64> {
    let _progress = if args.output.rows_go_to_stdout() || table.is_terminal() {
        Indicator::hidden()
    } else {
        Indicator::spinner("writing the result")
    };
    let name = |vertex| ids.name(vertex);
    if table.lists_every_vertex() {
        let (depths, time) = timed(|| search.depths())?;
        for (vertex, depth) in (0..).zip(depths) {
            table.row(name(vertex), depth, None, None)?;
        }
        return Ok(time);
    }
    let (visits, time) = timed(|| search.visits())?;
    for visit in visits {
        // A search with targets has parents, whether or not the user wants them.
        let parent = visit.parent.filter(|_| args.parents).map(name);
        table.row(
            name(visit.vertex),
            visit.depth,
            parent,
            visit.nearest_source.map(name),
        )?;
    }
    Ok(time)
}
