//! `gpubfs run`: one search.

use super::search::{Finished, search_then};
use crate::args::{RunArgs, SearchArgs};
use crate::output::VisitTable;
use crate::progress::Indicator;
use crate::report::units::timed;
use crate::report::{Names, RunReport};
use anyhow::Result;
use bfs_host::io::Ids;
use bfs_host::{Direction, Search};

pub fn execute(args: &RunArgs) -> Result<()> {
    search_then(&args.search, args.nearest_source, |finished| {
        report(&args.search, finished)
    })
}

fn report(args: &SearchArgs, finished: Finished<'_>) -> Result<()> {
    let Finished {
        loaded,
        search,
        mut timings,
        ..
    } = finished;
    let (graph, ids) = (loaded.dataset.graph(), loaded.dataset.ids());
    let has_targets = !args.target.is_empty();
    if let Some(image) = finished.image {
        let (depths, time) = timed(|| search.depths())?;
        let path = if has_targets { search.path()? } else { None };
        image.draw(&depths, &path.unwrap_or_default())?;
        timings.download += time;
    }
    if let Some(mut table) = finished.table {
        timings.download += write_rows(&mut table, args, &search, ids)?;
        table.finish()?;
    }
    if args.output.rows_go_to_stdout() {
        return Ok(());
    }

    let name = |vertex| ids.name(vertex).to_string();
    let report = RunReport {
        graph: loaded.name.clone(),
        backend: finished.backend.to_string(),
        vertices: graph.vertex_count().into(),
        arcs: graph.arc_count(),
        directed: graph.direction() == Direction::Directed,
        sources: Names {
            ids,
            vertices: finished.sources,
        },
        target: has_targets.then(|| search.target().map(name)),
        reached: search.reached().into(),
        max_depth: search.max_depth(),
        depth_sum: search.depth_sum(),
        level_sizes: search.level_sizes(),
        validated: args.validate,
        timings_ms: timings,
    };
    report.print(args.output.json)
}

/// Returns the milliseconds that the download took.
fn write_rows(
    table: &mut VisitTable,
    args: &SearchArgs,
    search: &Search<'_>,
    ids: &Ids,
) -> Result<f64> {
    let _progress = if args.output.rows_go_to_stdout() || table.is_terminal() {
        Indicator::hidden()
    } else {
        Indicator::spinner("writing the result")
    };
    if table.lists_every_vertex() {
        let (depths, time) = timed(|| search.depths())?;
        table.rows(ids, depths.len(), |vertex| {
            (vertex as u32, depths[vertex], None, None)
        })?;
        return Ok(time);
    }
    let (visits, time) = timed(|| search.visits())?;
    table.rows(ids, visits.len(), |index| {
        let visit = visits[index];
        // A search with targets has parents, whether or not the user wants them.
        let parent = visit.parent.filter(|_| args.parents);
        (visit.vertex, visit.depth, parent, visit.nearest_source)
    })?;
    Ok(time)
}
