//! A stream of rows, written in the format that the user chose.

use super::destination::Destination;
use super::format::TableFormat;
use super::row::{Column, Encoder, RowSink, Value};
use super::{lines::Lines, parquet::Parquet, text::Text};
use crate::progress::Indicator;
use crate::{exit::usage, terminal};
use anyhow::{Context, Result};
use bfs_host::io::Ids;
use indicatif::HumanCount;
use std::path::Path;

/// A table's file, which is opened before the graph is loaded, so that a wrong name wastes no time.
pub struct TableFile {
    pub destination: Destination,
    pub format: TableFormat,
    defuses: bool,
    columns: Vec<Column>,
}

impl TableFile {
    /// Only CSV and TSV have formulas that it `defuses`.
    pub fn open(
        path: &Path,
        format: TableFormat,
        defuses: bool,
        columns: &[Column],
    ) -> Result<Self> {
        let destination = Destination::open(path)?;
        if format == TableFormat::Parquet && destination.is_terminal() {
            return Err(usage("Parquet is binary; write it to a file or a pipe"));
        }
        Ok(Self {
            destination,
            format,
            defuses: defuses && matches!(format, TableFormat::Csv | TableFormat::Tsv),
            columns: columns.to_vec(),
        })
    }

    /// For rows that come while other work goes on.
    pub fn start(self, ids: &Ids) -> Result<Table> {
        let writer = self.destination.writer()?;
        let encoder: Box<dyn Encoder> = match self.format {
            TableFormat::Parquet => Box::new(Parquet::new(writer, &self.columns, ids)?),
            format => {
                let lines = Lines {
                    format,
                    columns: self.columns,
                    ids: ids.clone(),
                    on_terminal: self.destination.is_terminal(),
                    defused: self.defuses.then(Default::default),
                };
                Box::new(Text::new(lines, writer))
            }
        };
        Ok(Table {
            encoder,
            destination: self.destination,
        })
    }

    /// Writes the whole table, whose rows `add` gives, and puts it in place.
    pub fn fill(self, ids: &Ids, add: impl FnOnce(&mut Table) -> Result<()>) -> Result<()> {
        let progress = match self.destination.is_file() {
            true => Indicator::spinner("writing the result"),
            false => Indicator::hidden(),
        };
        let mut table = self.start(ids)?;
        add(&mut table)?;
        table.finish_under(progress)
    }
}

/// A table being written, in bounded memory. Dropping it leaves the file as it was.
pub struct Table {
    encoder: Box<dyn Encoder>,
    destination: Destination,
}

impl Table {
    pub fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        (self.encoder.row(values)).with_context(|| self.destination.failure())
    }

    /// Adds `count` rows, in order. `source` gives its sink the one row that has an index.
    pub fn rows(
        &mut self,
        count: usize,
        source: impl Fn(usize, RowSink<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        (self.encoder.rows(count, &source)).with_context(|| self.destination.failure())
    }

    /// Completes the file and puts it in place. `progress` ends before anything is said.
    pub fn finish_under(self, progress: Indicator) -> Result<()> {
        let defused = (self.encoder.finish()).with_context(|| self.destination.failure())?;
        self.destination.commit()?;
        drop(progress);
        defusing_note(defused, "Parquet and JSON Lines keep").inspect(|note| terminal::note(note));
        Ok(())
    }
}

/// What to say if `count` ids were defused. `exact` names the formats that need no defusing.
pub fn defusing_note(count: u32, exact: &str) -> Option<String> {
    let (ids, formulas) = match count {
        0 => return None,
        1 => ("1 id".to_owned(), "a formula"),
        _ => (format!("{} ids", HumanCount(count.into())), "formulas"),
    };
    Some(format!(
        "put ' before {ids} that a spreadsheet would run as {formulas}; gpubfs drops it again when it \
         reads the file. --no-defuse-formulas leaves it out, and {exact} ids exact"
    ))
}
