//! `gpubfs components`: the connected components, or of a directed graph the weak ones.

use crate::args::JobArgs;
use crate::output::{Column, Value};
use crate::progress::Indicator;
use crate::report::units::{Count, counted, milliseconds};
use anyhow::Result;
use bfs_host::{Job, validate_components};
use serde_json::json;

const COLUMNS: &[Column] = &[Column::Id("vertex"), Column::Integer("component")];

pub fn execute(args: &JobArgs) -> Result<()> {
    args.refuse_clashes(&[], None)?;
    let table = args.output.table(COLUMNS)?;
    let start = args.load(Job::Searches(1))?;
    let dataset = &start.loaded.dataset;
    let (mut searcher, mut report) = args.prepare(&start, Job::Searches(1))?;

    let progress = Indicator::spinner("finding the components");
    let components = searcher.components()?;
    report.timings_ms.search = milliseconds(components.elapsed());
    drop(progress);
    args.check(|| validate_components(dataset.try_graph()?, &components))?;
    if let Some(table) = table {
        let vertices = dataset.try_graph()?.sample_vertices(u32::MAX, 0, &[])?;
        table.fill(dataset.ids(), |table| {
            table.rows(vertices.len(), |index, sink| {
                let label = components.labels()[vertices[index] as usize];
                sink(&[Value::Id(vertices[index]), Value::Integer(label.into())])
            })
        })?;
    }

    let (count, largest) = (components.count(), components.largest());
    let kind = if report.directed { " weak" } else { "" };
    let lines = [
        ("components", format!("{}{kind}", Count(count.into()))),
        ("largest", counted(largest, "vertex", "vertices")),
    ];
    report.print(json!({ "components": count, "largest": largest }), &lines)
}
