//! What `batch` and `pairs` print on standard output, a result at a time.

use super::units::{Count, rounded};
use super::{Subject, Timings};
use crate::args::OutputArgs;
use crate::lease::Checked;
use crate::output::{Column, Value, json};
use crate::progress::Indicator;
use crate::terminal::{self, escape};
use anyhow::{Context, Result};
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

/// Longer ids push the rest of their line aside.
const WIDEST_ID: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    /// A line for each result, then the totals.
    Table,
    Totals,
    Json,
    Silent,
}

pub struct Listing {
    /// What the results are called, in the totals and in the JSON.
    name: &'static str,
    columns: &'static [Column],
    style: Style,
    has_file: bool,
    stdout: BufWriter<Checked<Stdout>>,
    id_width: usize,
    arrow: &'static str,
    progress: Indicator,
    rows: u64,
}

impl Listing {
    /// Shows the progress towards `count` results. The columns are made wide enough for `ids`.
    pub fn new(
        output: &OutputArgs,
        name: &'static str,
        columns: &'static [Column],
        count: usize,
        ids: impl Iterator<Item = impl Display>,
    ) -> Self {
        let style = match output.output {
            _ if output.json => Style::Json,
            None => Style::Table,
            Some(_) if output.rows_go_to_stdout() => Style::Silent,
            Some(_) => Style::Totals,
        };
        let on_terminal = io::stdout().is_terminal();
        let widths = ids.map(|id| id.to_string().chars().count().min(WIDEST_ID));
        Self {
            name,
            columns,
            style,
            has_file: output.output.is_some(),
            // A person sees each line at once; a program gets them in bulk.
            stdout: BufWriter::with_capacity(
                if on_terminal { 0 } else { 1 << 16 },
                terminal::stdout(),
            ),
            id_width: match style {
                Style::Table => widths.fold("source".len(), usize::max),
                _ => 0,
            },
            arrow: "",
            progress: match style != Style::Totals && on_terminal {
                true => Indicator::hidden(),
                false => Indicator::steps("searching", count),
            },
            rows: 0,
        }
    }

    /// Sets what stands between the ids of a path.
    pub fn with_arrow(self, arrow: &'static str) -> Self {
        Self { arrow, ..self }
    }

    /// Prints values in the order of the columns.
    pub fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.progress.step();
        match self.write_row(values) {
            // The file is still wanted when nobody reads standard output any more.
            Err(error) if self.has_file && error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        }
    }

    pub fn finish(mut self, subject: &Subject, validated: bool, timings: Timings) -> Result<()> {
        self.progress = Indicator::hidden();
        self.write_totals(subject, validated, timings)
            .context("cannot write to standard output")
    }

    fn write_row(&mut self, values: &[Value<'_>]) -> io::Result<()> {
        match (self.style, self.rows) {
            (Style::Json | Style::Table, 0) => self.write_start()?,
            (Style::Json, _) => self.stdout.write_all(b",")?,
            _ => {}
        }
        self.rows += 1;
        let arrow = self.arrow;
        match self.style {
            Style::Json => json::write(&mut self.stdout, &json::Row(self.columns, values)),
            Style::Table => self.write_line(values.iter().map(|value| match *value {
                Value::Id(id) => id.to_string(),
                Value::Integer(number) => number.to_string(),
                Value::Real(number) => rounded(number),
                Value::Path(ids) => ids.iter().collect::<Vec<_>>().join(arrow),
                Value::Missing => "-".to_owned(),
            })),
            Style::Totals | Style::Silent => Ok(()),
        }
    }

    fn write_start(&mut self) -> io::Result<()> {
        match self.style {
            Style::Json => write!(self.stdout, r#"{{"{}":["#, self.name),
            _ => self.write_line(self.columns.iter().map(|column| column.name().to_owned())),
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

    fn write_totals(
        &mut self,
        subject: &Subject,
        validated: bool,
        timings: Timings,
    ) -> io::Result<()> {
        let (backend, vertices, arcs) = (&subject.backend, subject.vertices, subject.arcs);
        match self.style {
            Style::Json => {
                if self.rows == 0 {
                    self.write_start()?;
                }
                write!(
                    self.stdout,
                    r#"],"backend":"{backend}","vertices":{vertices},"arcs":{arcs},"validated":{validated},"timings_ms":"#
                )?;
                json::write(&mut self.stdout, &timings)?;
                writeln!(self.stdout, "}}")?;
            }
            Style::Table | Style::Totals => {
                if self.style == Style::Table {
                    writeln!(self.stdout)?;
                }
                let checked = if validated { ", validated" } else { "" };
                writeln!(
                    self.stdout,
                    "{:<11}{}{checked}",
                    self.name,
                    Count(self.rows)
                )?;
                writeln!(self.stdout, "backend    {backend}\ntime       {timings}")?;
            }
            Style::Silent => {}
        }
        self.stdout.flush()
    }
}
