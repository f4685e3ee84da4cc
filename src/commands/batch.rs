//! `gpubfs batch`: a search for each source. Results are written as they come, and not kept.

use crate::args::BatchArgs;
use crate::engine::Prepared;
use crate::exit::is_closed_pipe;
use crate::input::{GraphSource, IdList};
use crate::output::{Column, Table, Value};
use crate::progress::Indicator;
use crate::report::Timings;
use crate::report::batch::{BatchPrinter, COLUMNS, Style};
use crate::report::units::{milliseconds, timed};
use crate::start;
use anyhow::Result;
use bfs_host::io::{Dataset, Ids};
use bfs_host::{Batch, Searcher, Summary, UNREACHED, internals};
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::time::Instant;

const DEPTH_COLUMNS: [Column; 3] = [
    Column::Id("source"),
    Column::Id("vertex"),
    Column::Integer("depth"),
];

pub fn execute(args: &BatchArgs) -> Result<()> {
    let origin = GraphSource::new(&args.graph, &args.read)?;
    origin.refuse_clashes(&[args.sources.file()], &[args.output.output.as_deref()])?;
    let table = create_table(args)?;
    let source_ids = IdList::sources(&args.sources)?;

    let (loaded, engine) = start::load_and_open(&args.graph, &args.read, args.engine)?;
    let mut table = table.map(|table| table.with_ids(loaded.id_type));
    let (graph, ids) = (loaded.dataset.graph(), loaded.dataset.ids());
    let sources = if args.all {
        internals::all_sources(graph)?
    } else {
        source_ids.find_or_hub(&loaded.dataset)?
    };
    let mut prepared = Prepared::new(&engine, graph)?;
    let mut batch = args.reach.batch(&sources);
    if args.depths || args.validate {
        batch = batch.depths();
    }

    let style = match &table {
        _ if args.output.json => Style::Json,
        None => Style::Table,
        Some(_) if args.output.rows_go_to_stdout() => Style::Silent,
        Some(_) => Style::Totals,
    };
    let progress = if style != Style::Totals && io::stdout().is_terminal() {
        Indicator::hidden()
    } else {
        Indicator::steps("searching", sources.len())
    };
    let mut printer = BatchPrinter::new(style, sources.iter().map(|&source| ids.name(source)));
    let search_ms = for_each(&mut prepared.searcher, &batch, |summary| {
        report(args, &loaded.dataset, summary, table.as_mut(), &mut printer)?;
        progress.step();
        Ok(())
    })?;
    drop(progress);

    table.map(Table::finish).transpose()?;
    let timings = Timings {
        load: loaded.milliseconds,
        prepare: prepared.milliseconds,
        search: search_ms,
        download: 0.0,
    };
    printer.finish(&prepared.graph, args.validate, timings)
}

fn create_table(args: &BatchArgs) -> Result<Option<Table>> {
    args.output.refuse_graphalytics()?;
    let columns: &[Column] = if args.depths {
        &DEPTH_COLUMNS
    } else {
        &COLUMNS
    };
    let create = |file| Table::create(file, columns);
    args.output.file()?.map(create).transpose()
}

/// Runs the batch until `each` fails. Returns its milliseconds, less those spent in `each`.
fn for_each(
    searcher: &mut Searcher,
    batch: &Batch<'_>,
    mut each: impl FnMut(&Summary<'_>) -> Result<()>,
) -> Result<f64> {
    let (start, mut reporting_ms, mut outcome) = (Instant::now(), 0.0, Ok(()));
    searcher.batch(batch, |summary| match timed(|| each(summary)) {
        Ok(((), time)) => {
            reporting_ms += time;
            ControlFlow::Continue(())
        }
        Err(error) => {
            outcome = Err(error);
            ControlFlow::Break(())
        }
    })?;
    outcome.map(|()| milliseconds(start.elapsed()) - reporting_ms)
}

fn report(
    args: &BatchArgs,
    dataset: &Dataset,
    summary: &Summary<'_>,
    table: Option<&mut Table>,
    printer: &mut BatchPrinter,
) -> Result<()> {
    if args.validate {
        internals::validate_summary(
            dataset.graph(),
            &args.reach.query(&[summary.source()]),
            summary,
        )?;
    }
    let source = dataset.ids().name(summary.source());
    let row = [
        Value::Id(&source),
        Value::Integer(summary.reached().into()),
        Value::Integer(summary.max_depth().into()),
        Value::Integer(summary.depth_sum()),
        Value::Real(summary.closeness()),
        Value::Real(summary.harmonic()),
    ];
    let Some(table) = table else {
        return printer.row(&row);
    };
    if args.depths {
        write_depths(table, summary, dataset.ids())?;
    } else {
        table.row(&row)?;
    }
    // The file is still wanted when nobody reads the summaries any more.
    printer.row(&row).or_else(|error| {
        if is_closed_pipe(&error) {
            Ok(())
        } else {
            Err(error)
        }
    })
}

fn write_depths(table: &mut Table, summary: &Summary<'_>, ids: &Ids) -> Result<()> {
    let (source, depths) = (summary.source(), summary.depths().unwrap_or_default());
    let is_reached = |vertex: u32| depths[vertex as usize] != UNREACHED;
    let reached = internals::vertices_where(depths.len() as u32, is_reached)?;
    table.rows(reached.len(), |index, sink| {
        let vertex = reached[index];
        sink(&[
            Value::Id(&ids.name(source)),
            Value::Id(&ids.name(vertex)),
            Value::Integer(depths[vertex as usize].into()),
        ])
    })
}
