//! `gpubfs components`: the connected components, or of a directed graph the weak ones.

use crate::args::ComponentsArgs;
use crate::engine::Prepared;
use crate::input::GraphSource;
use crate::output::{Column, Table, Value, json};
use crate::progress::Indicator;
use crate::report::units::{Count, counted, milliseconds};
use crate::report::{Subject, Timings};
use crate::start;
use crate::terminal::field;
use anyhow::Result;
use bfs_host::internals;
use bfs_host::io::Dataset;

const COLUMNS: &[Column] = &[Column::Id("vertex"), Column::Integer("component")];

#[derive(serde::Serialize)]
struct ComponentsReport {
    #[serde(flatten)]
    subject: Subject,
    components: u32,
    /// In vertices.
    largest: u32,
    validated: bool,
    timings_ms: Timings,
}

pub fn execute(args: &ComponentsArgs) -> Result<()> {
    GraphSource::new(&args.graph, &args.read)?
        .refuse_clashes(&[], &[args.output.output.as_deref()])?;
    let table = args.output.table(COLUMNS)?;
    let (loaded, engine) = start::load_and_open_unless_small(&args.graph, &args.read, args.engine)?;
    let mut prepared = Prepared::new(&engine, loaded.dataset.graph())?;
    let (subject, mut timings) = prepared.describe(&loaded);

    let progress = Indicator::spinner("finding the components");
    let components = prepared.searcher.components()?;
    timings.search = milliseconds(components.elapsed());
    drop(progress);
    if args.validate {
        let _progress = Indicator::spinner("validating");
        internals::validate_components(loaded.dataset.graph(), &components)?;
    }
    if let Some(table) = table {
        let table = table.with_ids(loaded.id_type);
        write_rows(table, &loaded.dataset, components.labels())?;
    }
    let report = ComponentsReport {
        subject,
        components: components.count(),
        largest: components.largest(),
        validated: args.validate,
        timings_ms: timings,
    };
    match args.output.json {
        _ if args.output.rows_go_to_stdout() => Ok(()),
        true => json::print(&report),
        false => report.print(),
    }
}

fn write_rows(mut table: Table, dataset: &Dataset, labels: &[u32]) -> Result<()> {
    let _progress = match table.is_file() {
        true => Indicator::spinner("writing the result"),
        false => Indicator::hidden(),
    };
    let (graph, ids) = (dataset.graph(), dataset.ids());
    let vertices = crate::memory::collect(graph.vertex_count(), graph.vertices())?;
    table.rows(vertices.len(), |index, sink| {
        let vertex = vertices[index];
        sink(&[
            Value::Id(&ids.name(vertex)),
            Value::Integer(labels[vertex as usize].into()),
        ])
    })?;
    table.finish()
}

impl ComponentsReport {
    fn print(&self) -> Result<()> {
        self.subject.print()?;
        let count = Count(self.components.into());
        let kind = if self.subject.directed { " weak" } else { "" };
        field("components", format_args!("{count}{kind}"))?;
        field("largest", counted(self.largest, "vertex", "vertices"))?;
        field("time", self.timings_ms)?;
        if self.validated {
            field("validated", "yes")?;
        }
        Ok(())
    }
}
