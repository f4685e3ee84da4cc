//! `gpubfs path`: a shortest path from any source to the nearest target.

use super::search::{Finished, search_then};
use crate::args::SearchArgs;
use crate::output::{VisitTable, json};
use crate::report::units::{counted, timed};
use crate::report::{Names, Timings};
use crate::terminal;
use anyhow::Result;
use bfs_host::Direction;
use serde::Serialize;

#[derive(Serialize)]
struct PathReport<'a> {
    path: Option<Names<'a>>,
    /// In edges.
    length: Option<usize>,
    backend: String,
    reached: u32,
    validated: bool,
    timings_ms: Timings,
}

pub fn execute(args: &SearchArgs) -> Result<()> {
    args.output.refuse_graphalytics()?;
    search_then(args, false, |finished| report(args, finished))
}

fn report(args: &SearchArgs, finished: Finished<'_>) -> Result<()> {
    let Finished {
        loaded,
        search,
        timings,
        ..
    } = finished;
    let (graph, ids) = (loaded.dataset.graph(), loaded.dataset.ids());
    let (path, download) = timed(|| search.path())?;
    if let Some(image) = finished.image {
        image.draw(&search.depths()?, path.as_deref().unwrap_or_default())?;
    }

    let report = PathReport {
        length: path.as_ref().map(|path| path.len() - 1),
        path: path.as_deref().map(|vertices| Names { ids, vertices }),
        backend: finished.backend.to_string(),
        reached: search.reached(),
        validated: args.validate,
        timings_ms: Timings {
            download,
            ..timings
        },
    };
    if let Some(table) = finished.table {
        let vertices = path.as_deref().unwrap_or_default();
        write_rows(table, Names { ids, vertices }, args.parents)?;
    }
    match report.path {
        _ if args.output.json => json::print(&report),
        Some(_) if args.output.rows_go_to_stdout() => Ok(()),
        Some(path) => print_path(path, args.reach.arrow(graph.direction())),
        None if args.output.rows_go_to_stdout() => {
            terminal::note(why_none(args, graph.direction()));
            Ok(())
        }
        None => terminal::line(why_none(args, graph.direction())),
    }
}

fn write_rows(mut table: VisitTable, path: Names<'_>, parents: bool) -> Result<()> {
    let Names { ids, vertices } = path;
    table.rows(ids, vertices.len(), |depth| {
        // The source is its own parent.
        let parent = parents.then(|| vertices[depth.saturating_sub(1)]);
        (vertices[depth], depth as u32, parent, None)
    })?;
    table.finish()
}

fn print_path(path: Names<'_>, arrow: &str) -> Result<()> {
    let edges = path.vertices.len() as u64 - 1;
    let remark = if edges == 0 {
        " (the target is a source)"
    } else {
        ""
    };
    terminal::line(format_args!(
        "a shortest path has {}{remark}:",
        counted(edges, "edge", "edges")
    ))?;
    terminal::joined(path.iter(), arrow)
}

fn why_none(args: &SearchArgs, direction: Direction) -> String {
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
