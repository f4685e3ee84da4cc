//! `gpubfs path`: a shortest path from any source to the nearest target.

use crate::args::PathArgs;
use crate::engine::{self, Prepared};
use crate::input::{GraphSource, SourceIds, find_targets};
use crate::output::{VisitTable, image::Image, refuse_overwriting};
use crate::progress::Indicator;
use crate::report::units::{counted, milliseconds, timed};
use crate::report::{Timings, json};
use crate::terminal;
use anyhow::Result;
use bfs_host::{Direction, internals};
use serde::Serialize;

#[derive(Serialize)]
struct PathReport {
    path: Option<Vec<String>>,
    /// In edges.
    length: Option<usize>,
    backend: String,
    reached: u32,
    validated: bool,
    timings_ms: Timings,
}

pub fn execute(args: &PathArgs) -> Result<()> {
    let origin = GraphSource::new(&args.graph, &args.read)?;
    refuse_overwriting(
        &[origin.file(), args.sources.sources_file.as_deref()],
        &[args.output.output.as_deref(), args.image.as_deref()],
    )?;
    args.output.refuse_graphalytics()?;
    let table = VisitTable::create(&args.output, args.parents, false)?;
    let image = args.image.as_deref().map(Image::create).transpose()?;
    let source_ids = SourceIds::read(&args.sources, &origin)?;
    let engine = engine::open(args.engine)?;

    let loaded = origin.load(&args.read)?;
    let (graph, ids) = (loaded.dataset.graph(), loaded.dataset.ids());
    let image = image.map(|image| image.of(graph)).transpose()?;
    let sources = source_ids.find_or_hub(&loaded.dataset)?;
    let targets = find_targets(&args.target, ids)?;

    let mut prepared = Prepared::new(&engine, graph)?;
    let query = args
        .reach
        .query(&sources)
        .targets(&targets)
        .strategy(args.strategy.into());
    let progress = Indicator::spinner("searching");
    let search = prepared.searcher.search(&query)?;
    let (path, download) = timed(|| search.path())?;
    if args.validate {
        internals::validate_search(graph, &query, &search)?;
    }
    if let Some(image) = image {
        image.draw(&search.depths()?, path.as_deref().unwrap_or_default())?;
    }
    drop(progress);

    let report = PathReport {
        length: path.as_ref().map(|path| path.len() - 1),
        path: path.map(|path| path.into_iter().map(|v| ids.name(v).to_string()).collect()),
        backend: prepared.graph.backend().to_string(),
        reached: search.reached(),
        validated: args.validate,
        timings_ms: Timings {
            load: loaded.milliseconds,
            prepare: prepared.milliseconds,
            search: milliseconds(search.elapsed()),
            download,
        },
    };
    if let Some(table) = table {
        write_rows(
            table,
            report.path.as_deref().unwrap_or_default(),
            args.parents,
        )?;
    }
    match &report.path {
        _ if args.output.json => json::print(&report),
        Some(_) if args.output.rows_go_to_stdout() => Ok(()),
        Some(path) => print_path(path),
        None if args.output.rows_go_to_stdout() => {
            terminal::note(why_none(args, graph.direction()));
            Ok(())
        }
        None => terminal::line(why_none(args, graph.direction())),
    }
}

fn write_rows(mut table: VisitTable, path: &[String], parents: bool) -> Result<()> {
    // The source is its own parent.
    let parents_in_order = path.iter().take(1).chain(path);
    for ((depth, vertex), parent) in (0..).zip(path).zip(parents_in_order) {
        table.row(vertex, depth, parents.then_some(parent), None)?;
    }
    table.finish()
}

fn print_path(path: &[String]) -> Result<()> {
    let edges = path.len() as u64 - 1;
    let remark = if edges == 0 {
        " (the target is a source)"
    } else {
        ""
    };
    terminal::line(format_args!(
        "a shortest path has {}{remark}:",
        counted(edges, "edge", "edges")
    ))?;
    terminal::line(path.join(" -> "))
}

fn why_none(args: &PathArgs, direction: Direction) -> String {
    let limit = match args.reach.max_depth {
        Some(limit) => format!(" within {}", counted(limit, "edge", "edges")),
        None => String::new(),
    };
    let hint = match direction {
        Direction::Directed => "; the graph is directed, and --undirected would ignore that",
        _ => "",
    };
    format!("no path: no target can be reached{limit}{hint}")
}
