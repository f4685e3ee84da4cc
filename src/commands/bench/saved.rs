//! The file of `bench --save-sources`.

use crate::args::BenchArgs;
use crate::exit::usage;
use crate::output::{Column, Destination, Names, TableFile, TableFormat, Value, is_stdout};
use crate::terminal;
use anyhow::{Context, Result, ensure};
use bfs_host::io::Ids;
use std::io::Write;

/// By this name, the reader knows that the ids are defused.
const COLUMNS: &[Column] = &[Column::Id("timed_source")];

pub enum SavedSources {
    /// For a name that asks for a table's format.
    Table(TableFile),
    /// One id a line.
    Lines(Destination),
}

impl SavedSources {
    pub fn open(args: &BenchArgs) -> Result<Option<Self>> {
        let Some(path) = args.save_sources.as_deref() else {
            return Ok(None);
        };
        if args.graphs.len() > 1 {
            return Err(usage(
                "--save-sources takes the sources of one graph; give only one",
            ));
        }
        if is_stdout(path) {
            return Err(usage(
                "--save-sources needs a file, since the results go to standard output",
            ));
        }
        let defuses = !args.formulas.no_defuse_formulas;
        Ok(Some(match TableFormat::named_by(path)? {
            Some(format) => Self::Table(TableFile::open(path, format, defuses, COLUMNS)?),
            None => Self::Lines(Destination::open(path)?),
        }))
    }

    pub fn write(self, sources: &[u32], ids: &Ids) -> Result<()> {
        match self {
            Self::Table(table) => table.fill(ids, |table| {
                table.rows(sources.len(), |at, sink| sink(&[Value::Id(sources[at])]))
            }),
            Self::Lines(file) => write_lines(file, Names(ids, sources)),
        }
    }
}

fn write_lines(file: Destination, names: Names<'_>) -> Result<()> {
    let mut text = String::new();
    for id in names.iter() {
        ensure!(
            !id.contains(['\n', '\r']),
            "the id {id} has a line break, so --save-sources needs a .csv file"
        );
        text += &match file.is_terminal() {
            true => terminal::escape(&id),
            false => id.as_str().into(),
        };
        text.push('\n');
    }
    (file.writer()?.write_all(text.as_bytes())).with_context(|| file.failure())?;
    file.commit()
}
