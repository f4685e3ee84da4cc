//! Parquet: two columns of ids, in one file or in a folder of parts.

mod claims;
mod column;
mod folder;
mod outline;
mod pages;
mod panics;

use hashbrown::hash_map::{Entry, HashMap};
use parquet::errors::ParquetError;
use parquet::file::metadata::{
    FooterTail, ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData,
};
use rayon::prelude::*;

use super::super::Dataset;
use super::super::content::Content;
use super::super::fault::{Fault, Parsed, Quoted};
use super::super::ids::{Gatherer, Numbering, PendingEdges};
use super::super::load::Load;
use super::super::options::Options;
use super::super::source::Source;
use super::super::source::expansion::PastLimit;
use crate::Direction;
use crate::support::host_memory;
use crate::support::limits::check_arc_count;
use column::{Cell, Column};
pub(in crate::io) use folder::read_folder;
use pages::Chunks;
use panics::guarded;

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let table = Table::open(load.content(source)?)?;
    let ends = outline::ends(&table, None, load)?;
    let numbering = load.options.numbering();
    let rows = table.read(ends, &numbering, load.options)?;
    rows.into_dataset(numbering, load)
}

/// The decoder recurses once for each level of the schema, and would overflow its stack.
fn check_nesting(content: &Content) -> Parsed<()> {
    const MAX_DEPTH: usize = 100;
    let mut tail = [0; 8];
    let tail_start = content.length().saturating_sub(tail.len() as u64);
    let footer_start = (content.fill(tail_start, &mut tail).ok())
        .and_then(|()| FooterTail::try_new(&tail).ok())
        .filter(|tail| !tail.is_encrypted_footer())
        .and_then(|tail| tail_start.checked_sub(tail.metadata_length() as u64));
    match footer_start.map(|start| claims::schema_depth(content.reader(start))) {
        // The decoder says why there is no footer to read.
        None | Some(Ok(..=MAX_DEPTH)) => Ok(()),
        Some(Ok(_)) => Err(Fault::new(format!(
            "the columns are nested past the limit of {MAX_DEPTH} levels"
        ))),
        Some(Err(_)) => Err(damaged("its schema is malformed")),
    }
}

fn damaged(how: impl std::fmt::Display) -> Fault {
    Fault::new(format!("the Parquet file is damaged or truncated: {how}"))
}

impl From<ParquetError> for Fault {
    fn from(error: ParquetError) -> Self {
        match error {
            ParquetError::External(cause) => match cause.downcast::<crate::Error>() {
                Ok(own) => Self::from(*own),
                Err(cause) if cause.downcast_ref().is_some_and(PastLimit::is_in) => {
                    Self::new(cause.to_string())
                }
                Err(cause) => damaged(cause.to_string().escape_debug()),
            },
            ParquetError::General(cause) => damaged(cause.escape_debug()),
            ParquetError::NYI(what) => Self::new(format!(
                "the Parquet file uses what is not supported ({}); write it again with Snappy",
                what.escape_debug()
            )),
            other => damaged(other.to_string().escape_debug()),
        }
    }
}

/// What has been read of a table.
#[derive(Default)]
struct Rows {
    edges: PendingEdges,
    incomplete: u64,
}

impl Rows {
    fn append(&mut self, later: Self) -> Parsed<()> {
        self.incomplete += later.incomplete;
        self.edges.append(later.edges)
    }

    fn into_dataset(self, numbering: Numbering, load: &mut Load) -> Parsed<Dataset> {
        if self.edges.count() == 0 && load.options.pairs_of.is_none() {
            return Err(Fault::new(
                "the file holds no edges: the table has no whole rows",
            ));
        }
        load.warnings.count_skipped_rows(self.incomplete);
        load.build_numbered(numbering, self.edges, Direction::Directed)
    }
}

/// One file.
struct Table {
    chunks: Chunks,
    metadata: ParquetMetaData,
    names: Vec<Vec<u8>>,
    rows: u64,
}

impl Table {
    fn open(content: Content) -> Parsed<Self> {
        guarded(|| check_nesting(&content))?;
        let chunks = Chunks(content);
        let metadata = guarded(|| Ok(ParquetMetaDataReader::new().parse_and_finish(&chunks)?))?;
        let mut sizes = metadata.row_groups().iter().map(RowGroupMetaData::num_rows);
        let rows = (sizes.try_fold(0, |sum: u64, rows| sum.checked_add(rows.try_into().ok()?)))
            .filter(|&rows| rows.try_into() == Ok(metadata.file_metadata().num_rows()))
            .ok_or_else(|| damaged("its row groups do not add up to the rows that it declares"))?;
        let columns = metadata.file_metadata().schema_descr().columns().iter();
        let names = columns.map(|column| column.path().string().into_bytes());
        Ok(Self {
            chunks,
            names: names.collect(),
            metadata,
            rows,
        })
    }

    fn read(&self, ends: [usize; 2], numbering: &Numbering, options: &Options) -> Parsed<Rows> {
        let schema = self.metadata.file_metadata().schema_descr();
        for end in ends {
            column::check_type(&schema.column(end), options.numeric_ids)?;
        }
        check_arc_count(self.rows)?;
        self.chunks.count_rows(self.rows)?;
        if !options.skip_incomplete {
            host_memory::ensure_free(self.rows * size_of::<[u32; 2]>() as u64)?;
        }
        let groups = self.metadata.row_groups();
        let rows_before = groups.iter().scan(0, |rows, group| {
            Some(std::mem::replace(rows, *rows + group.num_rows() as u64))
        });
        let results: Vec<_> = (groups.par_iter().zip(rows_before.collect::<Vec<_>>()))
            .map(|(group, rows_before)| {
                guarded(|| self.read_group(group, rows_before, ends, numbering, options))
            })
            .collect();
        let mut rows = Rows::default();
        results
            .into_iter()
            .try_for_each(|more| rows.append(more?))?;
        Ok(rows)
    }

    fn read_group(
        &self,
        group: &RowGroupMetaData,
        rows_before: u64,
        ends: [usize; 2],
        numbering: &Numbering,
        options: &Options,
    ) -> Parsed<Rows> {
        let [from, to] = ends.map(|end| Column::open(&self.chunks, group, end));
        let (mut from, mut to) = (from?, to?);
        let (mut edges, mut incomplete) = (Gatherer::new(numbering), 0);
        // The provisional numbers of the entries of each column's dictionary.
        let mut known = [HashMap::new(), HashMap::new()];
        for row in (1..=group.num_rows() as u64).map(|row| rows_before + row) {
            let cells = [from.next()?, to.next()?];
            let in_row = |side: usize, fault: Fault| {
                let name = Quoted(&self.names[ends[side]]);
                fault.within(format_args!("row {row}, column {name}"))
            };
            let id = |side: usize| cells[side].id(options).map_err(|fault| in_row(side, fault));
            let is_missing = |cell: &Cell| cell.is_missing(options);
            if let Some(side) = cells.iter().position(is_missing) {
                if !options.skip_incomplete {
                    let reason = "expected an id, found null or nothing; --skip-incomplete passes \
                                  over such rows";
                    return Err(in_row(side, Fault::new(reason)));
                }
                incomplete += 1;
            } else if cells.iter().any(|cell| cell.entry().is_some()) {
                let mut number =
                    |side: usize| match cells[side].entry().map(|at| known[side].entry(at)) {
                        Some(Entry::Occupied(number)) => Ok(*number.get()),
                        Some(Entry::Vacant(place)) => Ok(*place.insert(edges.number(id(side)?)?)),
                        None => edges.number(id(side)?),
                    };
                let numbers = [number(0)?, number(1)?];
                edges.push_numbered(numbers)?;
            } else {
                edges.push(id(0)?, id(1)?)?;
            }
        }
        [from, to].into_iter().try_for_each(Column::finish)?;
        Ok(Rows {
            edges: edges.finish()?,
            incomplete,
        })
    }
}
