//! `gpubfs components`: the connected components, or of a directed graph the weak ones.

use crate::args::JobArgs;
use crate::memory;
use crate::output::{Column, Value};
use crate::progress::Indicator;
use crate::report::units::{Count, counted, milliseconds};
use anyhow::Result;
use bfs_host::{Job, validate_components};

const COLUMNS: &[Column] = &[Column::Id("vertex"), Column::Integer("component")];

pub fn execute(args: &JobArgs) -> Result<()> {
    args.refuse_clashes(&[], None)?;
    let table = args.output.table(COLUMNS)?;
    let start = args.load(Job::Searches(1))?;
    let (graph, ids) = (
        || start.loaded.dataset.try_graph(),
        start.loaded.dataset.ids(),
    );
    let (mut searcher, mut report) = args.prepare(&start, Job::Searches(1))?;

    let progress = Indicator::spinner("finding the components");
    let components = searcher.components()?;
    report.timings_ms.search = milliseconds(components.elapsed());
    drop(progress);
    args.check(|| validate_components(graph()?, &components))?;
    if let Some(table) = table {
        let vertices = memory::collect(ids.len(), graph()?.vertices())?;
        table.fill(ids, |table| {
            table.rows(vertices.len(), |index, sink| {
                let label = components.labels()[vertices[index] as usize];
                sink(&[Value::Id(vertices[index]), Value::Integer(label.into())])
            })
        })?;
    }

    let (count, largest) = (components.count(), components.largest());
    let kind = if report.directed { " weak" } else { "" };
    report.print(
        serde_json::json!({ "components": count, "largest": largest }),
        &[
            ("components", format!("{}{kind}", Count(count.into()))),
            ("largest", counted(largest, "vertex", "vertices")),
        ],
    )
}
