//! Parquet: two integer or string columns of a table.

use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;
use rayon::prelude::*;

use super::super::fault::{Fault, Parsed, Quoted};
use super::super::ids::{BlockEdges, Id, Numbering, PendingEdges};
use super::super::load::Load;
use super::super::source::Source;
use super::super::{Dataset, columns};
use crate::Direction;

const BATCH_ROWS: usize = 1 << 16;

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    // Threads cannot share a file's position, but they can share a mapping.
    let bytes = bytes::Bytes::from_owner(load.map(source)?);
    // The `parquet` crate panics on some damaged files.
    catch_unwind(AssertUnwindSafe(|| {
        read_table(&SerializedFileReader::new(bytes)?, load)
    }))
    .unwrap_or_else(|_| Err(Fault::new("the Parquet file is damaged")))
}

impl From<ParquetError> for Fault {
    fn from(error: ParquetError) -> Self {
        let error = error.to_string();
        Self::new(format!(
            "the Parquet file is damaged, truncated, or compressed with other than Snappy, Zstandard or gzip: {}",
            error.escape_debug()
        ))
    }
}

fn read_table(file: &dyn FileReader, load: &mut Load) -> Parsed<Dataset> {
    let schema = file.metadata().file_metadata().schema_descr();
    let names: Vec<_> = schema
        .columns()
        .iter()
        .map(|column| column.path().string().into_bytes())
        .collect();
    if names.len() < 2 {
        return Err(Fault::new(format!(
            "expected at least two columns, found {}",
            names.len()
        )));
    }
    let columns = match &load.options.columns {
        Some(choice) => choice.resolve(&names, names.len())?,
        None => columns::by_default(&names, &[0, 1], &mut load.warnings),
    };
    columns
        .iter()
        .try_for_each(|&column| check_type(&schema.column(column)))?;

    let groups = file.metadata().row_groups();
    let first_rows = groups.iter().scan(0, |rows: &mut u64, group| {
        Some(std::mem::replace(
            rows,
            rows.saturating_add(group.num_rows() as u64),
        ))
    });
    let numbering = Numbering::default();
    let results: Vec<_> = (first_rows.collect::<Vec<_>>().into_par_iter().enumerate())
        .map(|(group, first_row)| {
            read_group(&*file.get_row_group(group)?, columns, first_row, &numbering)
        })
        .collect();
    let mut edges = PendingEdges::default();
    results
        .into_iter()
        .try_for_each(|group| edges.append(group?))?;
    let declared = file.metadata().file_metadata().num_rows();
    match edges.count() {
        found if found != declared as u64 => Err(Fault::new(format!(
            "expected the {declared} rows that the footer declares, found {found}: the file is damaged"
        ))),
        0 => Err(Fault::new("the file holds no edges: the table has no rows")),
        _ => load.build_numbered(numbering, edges, Direction::Directed),
    }
}

fn check_type(column: &ColumnDescriptor) -> Parsed<()> {
    let stored = column.physical_type();
    let found = match column.logical_type_ref() {
        _ if column.max_rep_level() > 0 => "lists".into(),
        _ if column.converted_type() == ConvertedType::DECIMAL => "decimals".into(),
        Some(LogicalType::Date | LogicalType::Time { .. } | LogicalType::Timestamp { .. }) => {
            "dates or times".into()
        }
        _ if matches!(stored, Type::INT32 | Type::INT64 | Type::BYTE_ARRAY) => return Ok(()),
        _ => stored.to_string(),
    };
    Err(Fault::new(format!(
        "expected integers or strings in column {}, found {found}; --columns chooses the endpoints",
        Quoted(column.name().as_bytes())
    )))
}

fn read_group(
    group: &dyn RowGroupReader,
    columns: [usize; 2],
    first_row: u64,
    numbering: &Numbering,
) -> Parsed<PendingEdges> {
    let [from, to] = columns.map(|column| Column::open(group, column));
    let (mut from, mut to) = (from?, to?);
    let mut edges = PendingEdges::default();
    loop {
        let first_row = first_row.saturating_add(edges.count());
        let rows = from.advance(first_row)?;
        if rows != to.advance(first_row)? {
            return Err(Fault::new(
                "the two columns differ in length: the file is damaged",
            ));
        }
        if rows == 0 {
            return Ok(edges);
        }
        let mut block = BlockEdges::default();
        (0..rows).for_each(|row| block.push(from.id(row), to.id(row)));
        edges.append(numbering.admit(block)?)?;
    }
}

/// One column of a row group, read a batch at a time. Only the buffer of its type is used.
struct Column<'a> {
    descriptor: &'a ColumnDescriptor,
    reader: ColumnReader,
    is_unsigned: bool,
    narrow: Vec<i32>,
    wide: Vec<i64>,
    texts: Vec<ByteArray>,
}

impl<'a> Column<'a> {
    fn open(group: &'a dyn RowGroupReader, index: usize) -> Parsed<Self> {
        let descriptor = group.metadata().column(index).column_descr();
        Ok(Self {
            descriptor,
            reader: group.get_column_reader(index)?,
            is_unsigned: matches!(
                descriptor.converted_type(),
                ConvertedType::UINT_32 | ConvertedType::UINT_64
            ),
            narrow: Vec::new(),
            wide: Vec::new(),
            texts: Vec::new(),
        })
    }

    /// Reads the next batch, which follows `rows_before` rows, and returns its length.
    fn advance(&mut self, rows_before: u64) -> Parsed<usize> {
        let mut levels = Vec::new();
        let rows = match &mut self.reader {
            ColumnReader::Int32ColumnReader(reader) => {
                read_batch(reader, &mut levels, &mut self.narrow)?
            }
            ColumnReader::Int64ColumnReader(reader) => {
                read_batch(reader, &mut levels, &mut self.wide)?
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                read_batch(reader, &mut levels, &mut self.texts)?
            }
            _ => 0,
        };
        let null = levels
            .iter()
            .position(|&level| level != self.descriptor.max_def_level());
        let is_bad = |text: &ByteArray| text.is_empty() || text.as_utf8().is_err();
        let (row, found) = match (null, self.texts.iter().position(is_bad)) {
            (Some(row), _) => (row, "null".into()),
            (None, Some(row)) => (row, Quoted(self.texts[row].data()).to_string()),
            (None, None) => return Ok(rows),
        };
        Err(Fault::new(format!(
            "row {}: expected an id in column {}, found {found}",
            rows_before.saturating_add(row as u64 + 1),
            Quoted(self.descriptor.name().as_bytes())
        )))
    }

    #[inline]
    fn id(&self, row: usize) -> Id<'_> {
        match (&self.reader, self.is_unsigned) {
            (ColumnReader::Int32ColumnReader(_), true) => {
                Id::Unsigned((self.narrow[row] as u32).into())
            }
            (ColumnReader::Int32ColumnReader(_), false) => i64::from(self.narrow[row]).into(),
            (ColumnReader::Int64ColumnReader(_), true) => Id::Unsigned(self.wide[row] as u64),
            (ColumnReader::Int64ColumnReader(_), false) => self.wide[row].into(),
            _ => Id::spelt(self.texts[row].data()),
        }
    }
}

fn read_batch<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    levels: &mut Vec<i16>,
    values: &mut Vec<T::T>,
) -> Parsed<usize> {
    values.clear();
    Ok(reader
        .read_records(BATCH_ROWS, Some(levels), None, values)?
        .0)
}
