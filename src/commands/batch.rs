//! `gpubfs batch`: a search for each source. Results are written as they come, and not kept.

use crate::args::BatchArgs;
use crate::input::ScopeLists;
use crate::output::{Column, Table, Value};
use crate::report::{Listing, chart};
use anyhow::{Context, Result};
use bfs_host::{DistanceCounts, Job, MAX_VERTICES, Summary, UNREACHED, validate_summary};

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
    let job = &args.job;
    job.refuse_clashes(&args.scope.files(), None)?;
    let table = (job.output).table(if args.depths { DEPTH_COLUMNS } else { COLUMNS })?;
    let lists = ScopeLists::read(&args.scope, &job.read)?;

    let count = (args.sample).map_or_else(|| args.scope.sources.likely_count(), u64::from);
    let start = job.load(match (args.all, args.scope.reach.max_depth) {
        (true, None) => Job::EveryVertex,
        (true, Some(_)) => Job::ShortSearches(MAX_VERTICES.into()),
        (false, None) => Job::Searches(count),
        (false, Some(_)) => Job::ShortSearches(count),
    })?;
    let dataset = &start.loaded.dataset;
    let (graph, ids) = (|| dataset.try_graph(), dataset.ids());
    let scope = lists.find(dataset)?;
    let sources = match args.sample {
        Some(count) => graph()?.sample_vertices(count, job.read.seed, &scope.avoided)?,
        None if args.all => scope.all_sources(graph()?)?,
        None => scope.sources_or_hub(&lists.sources, dataset)?,
    };
    let is_usable = |vertex: &u32| !scope.avoids(*vertex);
    let is_estimate = args.sample.is_some()
        && (graph()?.vertices().filter(is_usable).nth(sources.len())).is_some();
    let mut batch = scope.batch(&sources);
    let (mut searcher, report) = job.prepare(&start, Job::Batch(&batch))?;

    // A GPU gives the depths of many whole searches at once, but only the levels of small ones.
    let prefers_depths = report.backend == "gpu" && scope.reach.max_depth.is_none();
    if job.validate || args.depths && prefers_depths {
        batch = batch.depths();
    }
    if args.depths && !prefers_depths {
        batch = batch.levels();
    }

    let mut table = table.map(|table| table.start(ids)).transpose()?;
    let (kind, named) = (("searches", COLUMNS), sources.iter().copied());
    let mut listing = Listing::start(&job.output, kind, sources.len(), ids, named);
    let mut counts = DistanceCounts::default();
    searcher.batch(&batch, |summary| {
        let counted = counts.add(summary);
        let row = [
            Value::Id(summary.source()),
            Value::Integer(summary.reached().into()),
            Value::Integer(summary.max_depth().into()),
            Value::Integer(summary.depth_sum()),
            Value::Real(summary.closeness()),
            Value::Real(summary.harmonic()),
        ];
        listing.add(&row, || {
            counted?;
            if job.validate {
                validate_summary(graph()?, &scope.query(&[summary.source()]), summary)?;
            }
            match &mut table {
                Some(table) if args.depths => write_depths(table, summary),
                Some(table) => table.row(&row),
                None => Ok(()),
            }
        })
    })?;
    let (mean, effective) = (counts.mean_distance(), counts.effective_diameter());
    let keys = serde_json::json!({
        "distance_counts": counts.counts(),
        "mean_distance": mean,
        "effective_diameter": effective,
        "estimate": is_estimate,
    });
    let mut text = match mean.zip(effective) {
        Some((mean, effective)) => format!("mean {mean:.2}, 90% effective diameter {effective:.2}"),
        None => "(no source reached another vertex)".into(),
    };
    if is_estimate && mean.is_some() {
        text += " (estimates, from a sample of the sources)";
    }
    let style = report.style;
    listing.finish(report, keys, &[("distance", text)], || Ok(table))?;
    chart::print(style, ["distance", "pairs"], counts.counts())
}

/// A row for each reached vertex, ascending by vertex.
fn write_depths(table: &mut Table, summary: &Summary<'_>) -> Result<()> {
    let mut reached = Vec::new();
    (reached.try_reserve_exact(summary.reached() as usize)).context("out of host memory")?;
    if let Some(levels) = summary.levels() {
        for (level, depth) in levels.zip(0..) {
            reached.extend(level.iter().map(|&vertex| (vertex, depth)));
        }
        // This sort merges runs that are in order, as each level is.
        reached.sort_by_key(|&(vertex, _)| vertex);
    } else {
        let visits = (0..).zip(summary.depths().unwrap_or_default().iter().copied());
        reached.extend(visits.filter(|&(_, depth)| depth != UNREACHED));
    }
    table.rows(reached.len(), |index, sink| {
        let (vertex, depth) = reached[index];
        let [source, vertex] = [summary.source(), vertex].map(Value::Id);
        sink(&[source, vertex, Value::Integer(depth.into())])
    })
}
