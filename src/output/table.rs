//! A stream of rows, written in the format that the user chose.

use super::{Destination, delimited::Delimited, json_lines::JsonLines, parquet::Parquet};
use crate::{exit::usage, terminal};
use anyhow::{Context, Result};
use std::fmt::Display;
use std::path::Path;

/// The format of `--output`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum TableFormat {
    Csv,
    Tsv,
    Jsonl,
    Parquet,
    Graphalytics,
}

impl TableFormat {
    /// The format that the extension of `path` asks for. CSV is the default.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Ok(match extension.to_lowercase().as_str() {
            "" | "csv" => Self::Csv,
            "tsv" | "tab" => Self::Tsv,
            "jsonl" | "ndjson" => Self::Jsonl,
            "parquet" | "pq" => Self::Parquet,
            "gz" | "zst" | "bz2" | "xz" | "zip" => {
                return Err(usage(format_args!(
                    "--output does not write .{extension} files; pipe `--output -` into a compressor"
                )));
            }
            _ => {
                terminal::note(format_args!(
                    "writing {} as CSV; --output-format chooses another format",
                    path.display()
                ));
                Self::Csv
            }
        })
    }
}

/// Where a table goes, and how it is written.
#[derive(Clone, Copy, Debug)]
pub struct TableFile<'a> {
    pub path: &'a Path,
    pub format: TableFormat,
    pub defuse_formulas: bool,
}

/// A column's type and name.
#[derive(Clone, Copy, Debug)]
pub enum Column {
    Id(&'static str),
    Integer(&'static str),
    Real(&'static str),
}

impl Column {
    pub fn name(self) -> &'static str {
        let (Self::Id(name) | Self::Integer(name) | Self::Real(name)) = self;
        name
    }
}

/// How ids are written in the formats that have types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdType {
    Text,
    Signed,
    /// For a graph with an id past 2^63 − 1.
    Unsigned,
}

/// One cell of a row, of its column's type.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Id(&'a dyn Display),
    Integer(u64),
    Real(f64),
}

/// What each format provides.
pub(super) trait Encoder {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()>;

    /// Writes all that is still held back.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// A table being written, in bounded memory. Dropping it leaves the file as it was.
pub struct Table {
    /// Made for the first row, as the type of the ids is known only once the graph is loaded.
    encoder: Option<Box<dyn Encoder>>,
    destination: Destination,
    format: TableFormat,
    defuse_formulas: bool,
    columns: Vec<Column>,
    id_type: IdType,
}

impl Table {
    pub fn create(file: TableFile<'_>, columns: &[Column]) -> Result<Self> {
        let destination = Destination::open(file.path)?;
        if file.format == TableFormat::Parquet && destination.is_terminal() {
            return Err(usage("Parquet is binary; write it to a file or a pipe"));
        }
        Ok(Self {
            encoder: None,
            destination,
            format: file.format,
            defuse_formulas: file.defuse_formulas,
            columns: columns.to_vec(),
            id_type: IdType::Text,
        })
    }

    /// Ids are text, unless this is called before the first row.
    pub fn with_ids(self, id_type: IdType) -> Self {
        Self { id_type, ..self }
    }

    fn start(&self) -> Result<Box<dyn Encoder>> {
        let (writer, columns) = (self.destination.writer()?, &self.columns[..]);
        Ok(match self.format {
            TableFormat::Jsonl => Box::new(JsonLines::new(writer, columns, self.id_type)),
            TableFormat::Parquet => Box::new(Parquet::new(writer, columns, self.id_type)?),
            TableFormat::Csv | TableFormat::Tsv | TableFormat::Graphalytics => {
                Box::new(Delimited::new(
                    writer,
                    self.format,
                    columns,
                    self.defuse_formulas,
                    self.is_terminal(),
                ))
            }
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.destination.is_terminal()
    }

    pub fn is_file(&self) -> bool {
        self.destination.is_file()
    }

    pub fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        let written = match &mut self.encoder {
            Some(encoder) => encoder.row(values),
            None => self.encoder.insert(self.start()?).row(values),
        };
        written.with_context(|| self.destination.failure())
    }

    /// Completes the file and puts it in place.
    pub fn finish(mut self) -> Result<()> {
        let finished = self
            .encoder
            .take()
            .map_or_else(|| self.start(), Ok)?
            .finish();
        finished.with_context(|| self.destination.failure())?;
        self.destination.commit()
    }
}
