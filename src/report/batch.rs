//! What `batch` prints on standard output, a search at a time.

use super::Timings;
use super::units::{Count, rounded};
use crate::output::json;
use crate::output::{Column, Value};
use crate::terminal::escape;
use anyhow::{Context, Result};
use bfs_host::DeviceGraph;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

/// The summary of one search.
pub const COLUMNS: [Column; 6] = [
    Column::Id("source"),
    Column::Integer("reached"),
    Column::Integer("max_depth"),
    Column::Integer("depth_sum"),
    Column::Real("closeness"),
    Column::Real("harmonic"),
];
/// Longer ids push the rest of their line aside.
const WIDEST_ID: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A line for each search, then the totals.
    Table,
    Totals,
    Json,
    Silent,
}

pub struct BatchPrinter {
    style: Style,
    stdout: BufWriter<Stdout>,
    id_width: usize,
    rows: u64,
}

impl BatchPrinter {
    pub fn new(style: Style, sources: impl Iterator<Item = impl Display>) -> Self {
        let widths = sources.map(|source| source.to_string().chars().count().min(WIDEST_ID));
        // A person sees each line at once; a program gets them in bulk.
        let buffer = if io::stdout().is_terminal() {
            0
        } else {
            1 << 16
        };
        Self {
            style,
            stdout: BufWriter::with_capacity(buffer, io::stdout()),
            id_width: if style == Style::Table {
                widths.fold("source".len(), usize::max)
            } else {
                0
            },
            rows: 0,
        }
    }

    /// Prints values in the order of [`COLUMNS`].
    pub fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.write_row(values)
            .context("cannot write to standard output")
    }

    pub fn finish(mut self, graph: &DeviceGraph, validated: bool, timings: Timings) -> Result<()> {
        self.write_totals(graph, validated, timings)
            .context("cannot write to standard output")
    }

    fn write_row(&mut self, values: &[Value<'_>]) -> io::Result<()> {
        match (self.style, self.rows) {
            (Style::Json | Style::Table, 0) => self.write_start()?,
            (Style::Json, _) => self.stdout.write_all(b",")?,
            _ => {}
        }
        self.rows += 1;
        match self.style {
            Style::Json => json::write(&mut self.stdout, &json::Row(&COLUMNS, values)),
            Style::Table => self.write_line(values.iter().map(|value| match *value {
                Value::Id(id) => escape(&id.to_string()).into_owned(),
                Value::Integer(number) => number.to_string(),
                Value::Real(number) => rounded(number),
            })),
            Style::Totals | Style::Silent => Ok(()),
        }
    }

    fn write_start(&mut self) -> io::Result<()> {
        match self.style {
            Style::Json => self.stdout.write_all(br#"{"searches":["#),
            _ => self.write_line(COLUMNS.iter().map(|column| column.name().to_owned())),
        }
    }

    fn write_line(&mut self, mut cells: impl Iterator<Item = String>) -> io::Result<()> {
        write!(
            self.stdout,
            "{:<1$}",
            cells.next().unwrap_or_default(),
            self.id_width
        )?;
        cells.try_for_each(|cell| write!(self.stdout, " {cell:>11}"))?;
        writeln!(self.stdout)
    }

    fn write_totals(
        &mut self,
        graph: &DeviceGraph,
        validated: bool,
        timings: Timings,
    ) -> io::Result<()> {
        let (backend, vertices, arcs) = (graph.backend(), graph.vertex_count(), graph.arc_count());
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
                writeln!(self.stdout, "searches   {}{checked}", Count(self.rows))?;
                writeln!(self.stdout, "backend    {backend}\ntime       {timings}")?;
            }
            Style::Silent => {}
        }
        self.stdout.flush()
    }
}
