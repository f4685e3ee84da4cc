//! A stream of rows, written in the format that the user chose.

use super::{Destination, Names, parquet::Parquet, text::Text};
use crate::{exit::usage, terminal};
use anyhow::{Context, Result};
use std::fmt::Display;
use std::ops::Range;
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
    /// An integer that may be [`Value::Missing`].
    OptionalInteger(&'static str),
    /// A list of ids, which may be [`Value::Missing`].
    Path(&'static str),
}

impl Column {
    pub fn name(self) -> &'static str {
        let (Self::Id(name)
        | Self::Integer(name)
        | Self::Real(name)
        | Self::OptionalInteger(name)
        | Self::Path(name)) = self;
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
    /// Never empty.
    Path(Names<'a>),
    Missing,
}

/// Takes one row.
pub type RowSink<'a> = &'a mut dyn FnMut(&[Value<'_>]) -> Result<()>;

/// Gives a sink the row with some index. It may be asked for a row twice.
pub(super) type RowSource<'a> = &'a (dyn Fn(usize, RowSink<'_>) -> Result<()> + Sync);

/// What each kind of file provides.
pub(super) trait Encoder {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()>;

    /// Gives the bytes and errors of [`rows_one_by_one`](Self::rows_one_by_one), on all cores.
    fn rows(&mut self, count: usize, source: RowSource<'_>) -> Result<()>;

    fn rows_one_by_one(&mut self, mut rows: Range<usize>, source: RowSource<'_>) -> Result<()> {
        rows.try_for_each(|index| source(index, &mut |values| self.row(values)))
    }

    /// Writes all that is still held back.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// All that decides the bytes of a row.
#[derive(Clone)]
pub(super) struct Style {
    pub format: TableFormat,
    pub defuse_formulas: bool,
    pub on_terminal: bool,
    pub columns: Vec<Column>,
    pub id_type: IdType,
}

/// A table being written, in bounded memory. Dropping it leaves the file as it was.
pub struct Table {
    /// Made for the first row, as the type of the ids is known only once the graph is loaded.
    encoder: Option<Box<dyn Encoder>>,
    destination: Destination,
    style: Style,
}

impl Table {
    pub fn create(file: TableFile<'_>, columns: &[Column]) -> Result<Self> {
        let destination = Destination::open(file.path)?;
        let on_terminal = destination.is_terminal();
        if file.format == TableFormat::Parquet && on_terminal {
            return Err(usage("Parquet is binary; write it to a file or a pipe"));
        }
        Ok(Self {
            encoder: None,
            destination,
            style: Style {
                format: file.format,
                defuse_formulas: file.defuse_formulas,
                on_terminal,
                columns: columns.to_vec(),
                id_type: IdType::Text,
            },
        })
    }

    /// Ids are text, unless this is called before the first row.
    pub fn with_ids(mut self, id_type: IdType) -> Self {
        self.style.id_type = id_type;
        self
    }

    fn take_encoder(&mut self) -> Result<Box<dyn Encoder>> {
        let (style, destination) = (&self.style, &self.destination);
        Ok(match self.encoder.take() {
            Some(encoder) => encoder,
            None if style.format == TableFormat::Parquet => Box::new(Parquet::new(
                destination.writer()?,
                &style.columns,
                style.id_type,
            )?),
            None => Box::new(Text::new(style, destination)?),
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.style.on_terminal
    }

    pub fn is_file(&self) -> bool {
        self.destination.is_file()
    }

    pub fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        let encoder = self.take_encoder()?;
        let written = self.encoder.insert(encoder).row(values);
        written.with_context(|| self.destination.failure())
    }

    /// Adds `count` rows, in order. `source` gives its sink the one row that has an index.
    pub fn rows(
        &mut self,
        count: usize,
        source: impl Fn(usize, RowSink<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let encoder = self.take_encoder()?;
        let written = self.encoder.insert(encoder).rows(count, &source);
        written.with_context(|| self.destination.failure())
    }

    /// Completes the file and puts it in place.
    pub fn finish(mut self) -> Result<()> {
        let finished = self.take_encoder()?.finish();
        finished.with_context(|| self.destination.failure())?;
        self.destination.commit()
    }
}

/// What to say if `count` ids were defused. `exact` names the formats that need no defusing.
pub fn defusing_note(count: u32, exact: &str) -> Option<String> {
    let ids = if count == 1 { "id" } else { "ids" };
    (count > 0).then(|| format!(
        "put ' before {count} {ids} that a spreadsheet would run as a formula; gpubfs reads the file back \
         as the same ids. For other programs, --no-defuse-formulas leaves them alone, and {exact} ids exact"
    ))
}
