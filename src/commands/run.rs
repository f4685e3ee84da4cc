//! `gpubfs run`: one search.

use super::search::Question;
use crate::args::{RunArgs, SearchArgs};
use crate::output::{Names, VisitTable};
use crate::progress::Indicator;
use crate::report::RunReport;
use crate::report::units::timed;
use anyhow::Result;
use bfs_host::Search;
use bfs_host::io::Ids;

pub fn execute(args: &RunArgs) -> Result<()> {
    let (args, nearest_source) = (&args.search, args.nearest_source);
    let open_table = || args.output.visit_table(args.parents, nearest_source);
    let (mut question, mut searcher, table) = Question::prepare(args, open_table)?;
    let search = question.search(&mut searcher, nearest_source)?;

    let (ids, mut timings) = (question.loaded.dataset.ids(), question.timings);
    let has_targets = !args.target.is_empty();
    if let Some(image) = question.image {
        let (depths, time) = timed(|| search.depths())?;
        let path = if has_targets { search.path()? } else { None };
        image.draw(&depths, &path.unwrap_or_default(), &question.scope.avoided)?;
        timings.download += time;
    }
    if let Some(table) = table {
        let mut table = table.with_ids(question.loaded.id_type);
        timings.download += write_rows(&mut table, args, &search, ids)?;
        table.finish()?;
    }
    if args.output.rows_go_to_stdout() {
        return Ok(());
    }

    let name = |vertex| ids.name(vertex).to_string();
    let report = RunReport {
        subject: question.subject,
        sources: Names {
            ids,
            vertices: &question.sources,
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
