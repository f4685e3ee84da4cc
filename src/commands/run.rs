//! `gpubfs run`: one search.

use super::search::Question;
use crate::args::RunArgs;
use crate::output::{Names, TableFormat};
use crate::report::RunAnswer;
use crate::report::units::timed;
use anyhow::Result;

pub fn execute(args: &RunArgs) -> Result<()> {
    let (args, nearest_source) = (&args.search, args.nearest_source);
    let open_table = || args.job.output.visit_table(args.parents, nearest_source);
    let (mut question, mut searcher, table) = Question::prepare(args, open_table)?;
    let search = question.search(&mut searcher, nearest_source)?;

    let ids = question.loaded.dataset.ids();
    let download = &mut question.report.timings_ms.download;
    match table {
        Some(table) if table.format == TableFormat::Graphalytics => {
            let (depths, time) = timed(|| search.depths())?;
            *download += time;
            let row = |vertex| (vertex as u32, depths[vertex], None, None);
            table.fill(ids, |table| table.visits(depths.len(), row))?;
        }
        Some(table) => {
            let (visits, time) = timed(|| search.visits())?;
            *download += time;
            let row = |index: usize| {
                let visit = visits[index];
                // A search with targets has parents, whether or not the user wants them.
                let parent = visit.parent.filter(|_| args.parents);
                (visit.vertex, visit.depth, parent, visit.nearest_source)
            };
            table.fill(ids, |table| table.visits(visits.len(), row))?;
        }
        None => {}
    }

    let has_targets = !args.target.is_empty();
    let answer = RunAnswer {
        sources: Names(ids, &question.sources),
        target: has_targets.then(|| search.target().map(|vertex| ids.name(vertex).to_string())),
        reached: search.reached().into(),
        max_depth: search.max_depth(),
        depth_sum: search.depth_sum(),
        level_sizes: search.level_sizes(),
    };
    answer.print(&question.report)
}
