//! CSV, TSV, and the space-separated results of LDBC Graphalytics.

use super::json;
use super::table::{Style, TableFormat, Value};
use super::text::LineEncoder;
use crate::terminal;
use anyhow::{Result, ensure};
use bfs_host::io::defuse_formula;
use std::fmt::Write as _;
use std::io::Write;

pub(super) struct Delimited<W: Write> {
    writer: csv::Writer<W>,
    /// Held back until there is a result, so that a failed search prints nothing.
    header: Option<Vec<&'static str>>,
    can_quote: bool,
    defuse_formulas: bool,
    on_terminal: bool,
    field: String,
}

impl<W: Write> Delimited<W> {
    /// Only the one that `starts_file` writes a header.
    pub fn new(writer: W, style: &Style, starts_file: bool) -> Self {
        let (delimiter, quote_style) = match style.format {
            TableFormat::Graphalytics => (b' ', csv::QuoteStyle::Never),
            TableFormat::Tsv => (b'\t', csv::QuoteStyle::Necessary),
            _ => (b',', csv::QuoteStyle::Necessary),
        };
        let is_graphalytics = style.format == TableFormat::Graphalytics;
        Self {
            writer: csv::WriterBuilder::new()
                .delimiter(delimiter)
                .quote_style(quote_style)
                .buffer_capacity(1 << 16)
                .from_writer(writer),
            header: (starts_file && !is_graphalytics)
                .then(|| style.columns.iter().map(|c| c.name()).collect()),
            can_quote: !is_graphalytics,
            defuse_formulas: style.defuse_formulas,
            on_terminal: style.on_terminal,
            field: String::new(),
        }
    }

    fn write_header(&mut self) -> Result<()> {
        match self.header.take() {
            Some(names) => self.writer.write_record(names).map_err(unwrap_io),
            None => Ok(()),
        }
    }

    /// Makes the id in `self.field` safe for where it is going.
    fn protect_id(&mut self) -> Result<()> {
        ensure!(
            self.can_quote || !self.field.contains(char::is_whitespace),
            "the Graphalytics format cannot hold the id \"{}\", which has white space; use CSV",
            self.field
        );
        if self.defuse_formulas {
            self.field = defuse_formula(&self.field).into_owned();
        }
        if self.on_terminal {
            self.field = terminal::escape(&self.field).into_owned();
        }
        Ok(())
    }
}

impl<W: Write> LineEncoder for Delimited<W> {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.write_header()?;
        for value in values {
            self.field.clear();
            match value {
                Value::Id(id) => {
                    write!(self.field, "{id}")?;
                    self.protect_id()?;
                }
                Value::Integer(number) => write!(self.field, "{number}")?,
                Value::Real(number) => write!(self.field, "{number}")?,
                // No separator is safe between ids, so the field is a JSON array.
                Value::Path(ids) => {
                    let mut array = std::mem::take(&mut self.field).into_bytes();
                    json::write(&mut array, ids)?;
                    self.field = String::from_utf8(array)?;
                }
                Value::Missing => {}
            }
            self.writer.write_field(&self.field).map_err(unwrap_io)?;
        }
        self.writer.write_record(None::<&[u8]>).map_err(unwrap_io)
    }

    fn flush(&mut self) -> Result<()> {
        self.write_header()?;
        Ok(self.writer.flush()?)
    }
}

/// Exposes the I/O error inside, so that a closed pipe is known for what it is.
fn unwrap_io(error: csv::Error) -> anyhow::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => anyhow::anyhow!("{other:?}"),
    }
}
