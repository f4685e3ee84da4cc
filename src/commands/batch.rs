//! `gpubfs batch`: a search for each source. Results are written as they come, and not kept.

use super::relay::Relay;
use crate::args::BatchArgs;
use crate::engine::Prepared;
use crate::input::{GraphSource, IdList, ScopeLists};
use crate::output::{Column, Table, Value};
use crate::report::Listing;
use crate::start;
use anyhow::Result;
use bfs_host::io::Ids;
use bfs_host::{Backend, Summary, UNREACHED, internals};

/// The summary of one search.
const COLUMNS: &[Column] = &[
    Column::Id("source"),
    Column::Integer("reached"),
    Column::Integer("max_depth"),
    Column::Integer("depth_sum"),
    Column::Real("closeness"),
    Column::Real("harmonic"),
];
const DEPTH_COLUMNS: &[Column] = &[
    Column::Id("source"),
    Column::Id("vertex"),
    Column::Integer("depth"),
];

pub fn execute(args: &BatchArgs) -> Result<()> {
    GraphSource::new(&args.graph, &args.read)?.refuse_clashes(
        &args.avoid.files_after(&[args.sources.file()]),
        &[args.output.output.as_deref()],
    )?;
    let table = (args.output).table(if args.depths { DEPTH_COLUMNS } else { COLUMNS })?;
    let sources = IdList::sources(&args.sources)?;
    let scope = ScopeLists::read(
        args.reach,
        &args.avoid,
        &args.read,
        args.sources.skip_absent,
    )?;

    let (loaded, engine) = start::load_and_open(&args.graph, &args.read, args.engine)?;
    let mut table = table.map(|table| table.with_ids(loaded.id_type));
    let (graph, ids) = (loaded.dataset.graph(), loaded.dataset.ids());
    let scope = scope.find(&loaded.dataset)?;
    let sources = match args.all {
        true => scope.all_sources(graph)?,
        false => scope.sources_or_hub(&sources, &loaded.dataset)?,
    };
    let mut prepared = Prepared::new(&engine, graph)?;
    let (subject, mut timings) = prepared.describe(&loaded);

    let mut batch = scope.batch(&sources);
    // A GPU gives the depths of many whole searches at once, but only the levels of small ones.
    let prefers_depths = prepared.graph.backend() == Backend::Gpu && args.reach.max_depth.is_none();
    if args.validate || args.depths && prefers_depths {
        batch = batch.depths();
    }
    if args.depths && !prefers_depths {
        batch = batch.levels();
    }

    let names = sources.iter().map(|&source| ids.name(source));
    let mut listing = Listing::new(&args.output, "searches", COLUMNS, sources.len(), names);
    let mut report = |summary: &Summary<'_>| {
        if args.validate {
            internals::validate_summary(graph, &scope.query(&[summary.source()]), summary)?;
        }
        let source = ids.name(summary.source());
        let row = [
            Value::Id(&source),
            Value::Integer(summary.reached().into()),
            Value::Integer(summary.max_depth().into()),
            Value::Integer(summary.depth_sum()),
            Value::Real(summary.closeness()),
            Value::Real(summary.harmonic()),
        ];
        match &mut table {
            Some(table) if args.depths => write_depths(table, summary, ids)?,
            Some(table) => table.row(&row)?,
            None => {}
        }
        listing.row(&row)
    };
    let mut relay = Relay::start();
    (prepared.searcher).batch(&batch, |summary| relay.pass(|| report(summary)))?;
    timings.search = relay.finish()?;

    table.map(Table::finish).transpose()?;
    listing.finish(&subject, args.validate, timings)
}

fn write_depths(table: &mut Table, summary: &Summary<'_>, ids: &Ids) -> Result<()> {
    let (source, reached) = (summary.source(), reached(summary)?);
    table.rows(reached.len(), |index, sink| {
        let (vertex, depth) = reached[index];
        sink(&[
            Value::Id(&ids.name(source)),
            Value::Id(&ids.name(vertex)),
            Value::Integer(depth.into()),
        ])
    })
}

/// Each reached vertex with its depth, ascending by vertex.
fn reached(summary: &Summary<'_>) -> Result<Vec<(u32, u32)>> {
    let mut reached = Vec::new();
    internals::reserve(&mut reached, summary.reached() as usize)?;
    if let Some(levels) = summary.levels() {
        for (depth, level) in (0..).zip(levels) {
            reached.extend(level.iter().map(|&vertex| (vertex, depth)));
        }
        // This sort merges runs that are in order, as each level is.
        reached.sort_by_key(|&(vertex, _)| vertex);
    } else {
        let depths = (0..).zip(summary.depths().unwrap_or_default().iter().copied());
        reached.extend(depths.filter(|&(_, depth)| depth != UNREACHED));
    }
    Ok(reached)
}
