//! What `batch` and `pairs` print on standard output, a result at a time.

use super::summary::Report;
use super::units::{Count, milliseconds, rounded};
use crate::args::{OutputArgs, SummaryStyle};
use crate::lease::Checked;
use crate::output::{Column, Names, Table, Value, json};
use crate::progress::Indicator;
use crate::terminal::{self, escape};
use anyhow::{Context, Result};
use bfs_host::io::Ids;
use serde::Serialize;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// Longer ids push the rest of their line aside.
const WIDEST_ID: usize = 32;

pub struct Listing<'a> {
    /// What the results are called, in the summary and in the JSON.
    name: &'static str,
    columns: &'static [Column],
    ids: &'a Ids,
    /// How each result is printed.
    style: SummaryStyle,
    has_file: bool,
    stdout: BufWriter<Checked<Stdout>>,
    id_width: usize,
    /// What stands between the ids of a path.
    pub arrow: &'static str,
    progress: Indicator,
    rows: u64,
    start: Instant,
    /// The time since the start that went into other things than searching.
    reporting: Duration,
    outcome: Result<()>,
}

impl<'a> Listing<'a> {
    /// Starts the clock, and shows the progress towards `count` results. The columns are made wide
    /// enough for the ids of `vertices`.
    pub fn start(
        output: &OutputArgs,
        (name, columns): (&'static str, &'static [Column]),
        count: usize,
        ids: &'a Ids,
        vertices: impl Iterator<Item = u32>,
    ) -> Self {
        let (has_file, on_terminal) = (output.output.is_some(), io::stdout().is_terminal());
        let has_only_totals = has_file && output.style() == SummaryStyle::Text;
        let style = match has_only_totals {
            true => SummaryStyle::Silent,
            false => output.style(),
        };
        let width = |vertex| ids.name(vertex).to_string().chars().count().min(WIDEST_ID);
        // A person sees each line at once; a program gets them in bulk.
        let buffer_bytes = if on_terminal { 0 } else { 1 << 16 };
        Self {
            name,
            columns,
            ids,
            style,
            has_file,
            stdout: BufWriter::with_capacity(buffer_bytes, terminal::stdout()),
            id_width: match style {
                SummaryStyle::Text => vertices.map(width).fold("source".len(), usize::max),
                _ => 0,
            },
            arrow: "",
            progress: match on_terminal && !has_only_totals {
                true => Indicator::hidden(),
                false => Indicator::steps("searching", count),
            },
            rows: 0,
            start: Instant::now(),
            reporting: Duration::ZERO,
            outcome: Ok(()),
        }
    }

    /// For the library's callbacks, which cannot fail. Does `work` and prints `values`, off the
    /// clock. A failure stops the searches, and comes out of [`Self::finish`].
    pub fn add(
        &mut self,
        values: &[Value<'_>],
        work: impl FnOnce() -> Result<()>,
    ) -> ControlFlow<()> {
        let start = Instant::now();
        self.outcome = work().and_then(|()| match self.write_row(values) {
            // The file is still wanted when nobody reads standard output any more.
            Err(error) if self.has_file && error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        });
        self.progress.step();
        self.reporting += start.elapsed();
        match self.outcome {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    }

    /// Puts the table that `complete` gives in place, and prints the summary, with the `keys` and
    /// `lines` of [`Report::print`].
    pub fn finish(
        mut self,
        mut report: Report,
        keys: impl Serialize,
        lines: &[(&str, String)],
        complete: impl FnOnce() -> Result<Option<Table>>,
    ) -> Result<()> {
        report.timings_ms.search = milliseconds(self.start.elapsed() - self.reporting);
        std::mem::replace(&mut self.outcome, Ok(()))?;
        let progress = std::mem::replace(&mut self.progress, Indicator::hidden());
        complete()?.map_or(Ok(()), |table| table.finish_under(progress))?;
        let (first, second) = (&report, keys);
        (self.write_end(&json::Merged { first, second }))
            .context("cannot write to standard output")?;
        if report.style == SummaryStyle::Text {
            terminal::field(self.name, Count(self.rows))?;
            report.print((), lines)?;
        }
        Ok(())
    }

    fn write_row(&mut self, values: &[Value<'_>]) -> io::Result<()> {
        let (columns, ids, arrow) = (self.columns, self.ids, self.arrow);
        self.rows += 1;
        if self.rows == 1 {
            self.write_start()?;
        }
        match self.style {
            SummaryStyle::Json => {
                let comma: &[u8] = if self.rows > 1 { b"," } else { b"" };
                self.stdout.write_all(comma)?;
                json::write(&mut self.stdout, &json::Row::new(columns, values, ids))
            }
            SummaryStyle::Text => self.write_line(values.iter().map(|value| match *value {
                Value::Id(vertex) => ids.name(vertex).to_string(),
                Value::Integer(number) => number.to_string(),
                Value::Real(number) => rounded(number),
                Value::Path(path) => Vec::from_iter(Names(ids, path).iter()).join(arrow),
                Value::Missing => "-".to_owned(),
            })),
            SummaryStyle::Silent => Ok(()),
        }
    }

    fn write_start(&mut self) -> io::Result<()> {
        match self.style {
            SummaryStyle::Json => write!(self.stdout, r#"{{"{}":["#, self.name),
            SummaryStyle::Text => self.write_line(self.columns.iter().map(|it| it.name().into())),
            SummaryStyle::Silent => Ok(()),
        }
    }

    fn write_line(&mut self, cells: impl Iterator<Item = String>) -> io::Result<()> {
        let (stdout, width) = (&mut self.stdout, self.id_width);
        for (index, (column, cell)) in self.columns.iter().zip(cells).enumerate() {
            let cell = escape(&cell);
            match column {
                Column::Id(_) if index == 0 => write!(stdout, "{cell:<width$}"),
                Column::Id(_) => write!(stdout, "  {cell:<width$}"),
                Column::Path(_) => write!(stdout, "  {cell}"),
                _ => write!(stdout, " {cell:>11}"),
            }?;
        }
        writeln!(stdout)
    }

    fn write_end(&mut self, summary: &impl Serialize) -> io::Result<()> {
        if self.rows == 0 {
            self.write_start()?;
        }
        if self.style == SummaryStyle::Json {
            // The summary's keys go on in the object that is open.
            let mut object = Vec::new();
            json::write(&mut object, summary)?;
            self.stdout.write_all(&[b"],", &object[1..]].concat())?;
        }
        if self.style != SummaryStyle::Silent {
            writeln!(self.stdout)?;
        }
        self.stdout.flush()
    }
}
