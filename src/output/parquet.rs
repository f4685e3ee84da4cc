//! Parquet, with Snappy compression. Rows are gathered into columns, a row group at a time.

use super::table::{Column, Encoder, IdType, RowSource, Value};
use anyhow::{Context, Result, bail};
use bytes::Bytes;
use parquet::basic::Compression;
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::properties::{WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::SchemaDescriptor;
use rayon::prelude::*;
use std::io::{self, Write};
use std::mem::take;
use std::sync::Arc;

const ROWS_PER_GROUP: usize = 1 << 18;
/// Each takes tens of megabytes while it is gathered.
const MAX_GROUPS_AT_ONCE: usize = 16;

pub(super) struct Parquet {
    writer: SerializedFileWriter<Box<dyn Write + Send>>,
    /// Not yet full.
    group: Group,
}

#[derive(Clone)]
struct Group {
    columns: Vec<Gathered>,
    id_type: IdType,
    rows: usize,
}

/// The pages of each of a group's columns, and their description.
type EncodedGroup = Vec<(Bytes, ColumnCloseResult)>;

#[derive(Clone)]
enum Gathered {
    Ids(Vec<ByteArray>),
    Integers(Vec<i64>),
    Reals(Vec<f64>),
}

impl Parquet {
    pub fn new(writer: Box<dyn Write + Send>, columns: &[Column], id_type: IdType) -> Result<Self> {
        let (fields, columns): (String, _) = columns
            .iter()
            .map(|column| match column {
                Column::Id(name) if id_type == IdType::Text => (
                    format!("required binary {name} (UTF8);"),
                    Gathered::Ids(vec![]),
                ),
                Column::Id(name) if id_type == IdType::Unsigned => (
                    format!("required int64 {name} (INTEGER(64,false));"),
                    Gathered::Integers(vec![]),
                ),
                Column::Id(name) | Column::Integer(name) => (
                    format!("required int64 {name};"),
                    Gathered::Integers(vec![]),
                ),
                Column::Real(name) => (format!("required double {name};"), Gathered::Reals(vec![])),
            })
            .unzip();
        let schema = parse_message_type(&format!("message gpubfs {{ {fields} }}"))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
        Ok(Self {
            writer: SerializedFileWriter::new(
                writer,
                Arc::new(schema),
                Arc::new(properties.build()),
            )?,
            group: Group {
                columns,
                id_type,
                rows: 0,
            },
        })
    }

    fn write_group(&mut self) -> Result<()> {
        let encoded = (self.group).encode(self.writer.schema_descr(), self.writer.properties())?;
        self.append(encoded).map_err(unwrap_io)
    }

    fn append(&mut self, encoded: EncodedGroup) -> Result<(), ParquetError> {
        let mut group = self.writer.next_row_group()?;
        for (pages, description) in encoded {
            group.append_column(&pages, description)?;
        }
        group.close().map(drop)
    }
}

impl Encoder for Parquet {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.group.push(values)?;
        if self.group.rows == ROWS_PER_GROUP {
            self.write_group()?;
        }
        Ok(())
    }

    /// A thread takes a whole group at a time.
    fn rows(&mut self, count: usize, source: RowSource<'_>) -> Result<()> {
        let to_boundary = count.min((ROWS_PER_GROUP - self.group.rows) % ROWS_PER_GROUP);
        let rest = count - (count - to_boundary) % ROWS_PER_GROUP;
        self.rows_one_by_one(0..to_boundary, source)?;
        let starts: Vec<_> = (to_boundary..rest).step_by(ROWS_PER_GROUP).collect();
        for starts in starts.chunks(rayon::current_num_threads().min(MAX_GROUPS_AT_ONCE)) {
            let (schema, properties) = (self.writer.schema_descr(), self.writer.properties());
            let empty = &self.group;
            let encoded = starts.par_iter().map(|&start| {
                let mut group = empty.clone();
                for index in start..start + ROWS_PER_GROUP {
                    source(index, &mut |values| group.push(values))?;
                }
                group.encode(schema, properties)
            });
            for group in encoded.collect::<Vec<_>>() {
                self.append(group?).map_err(unwrap_io)?;
            }
        }
        self.rows_one_by_one(rest..count, source)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if self.group.rows > 0 {
            self.write_group()?;
        }
        self.writer.close().map(drop).map_err(unwrap_io)
    }
}

impl Group {
    fn push(&mut self, values: &[Value<'_>]) -> Result<()> {
        for pair in self.columns.iter_mut().zip(values) {
            match pair {
                (Gathered::Ids(ids), Value::Id(id)) => ids.push(id.to_string().into_bytes().into()),
                (Gathered::Integers(numbers), &Value::Integer(n)) => numbers.push(n.try_into()?),
                (Gathered::Integers(numbers), Value::Id(id)) => {
                    numbers.push(stored_integer(&id.to_string(), self.id_type)?);
                }
                (Gathered::Reals(numbers), &Value::Real(n)) => numbers.push(n),
                _ => bail!("a value is not of its column's type"),
            }
        }
        self.rows += 1;
        Ok(())
    }

    /// Leaves the group empty.
    fn encode(
        &mut self,
        schema: &SchemaDescriptor,
        properties: &WriterPropertiesPtr,
    ) -> Result<EncodedGroup> {
        self.rows = 0;
        let columns = self.columns.iter_mut().zip(schema.columns());
        let encoded = columns.map(|(gathered, column)| {
            let mut pages = TrackedWrite::new(Vec::new());
            let page_writer = Box::new(SerializedPageWriter::new(&mut pages));
            let mut writer = get_column_writer(column.clone(), properties.clone(), page_writer);
            match (&mut writer, gathered) {
                (ColumnWriter::ByteArrayColumnWriter(writer), Gathered::Ids(ids)) => {
                    writer.write_batch(&take(ids), None, None)?
                }
                (ColumnWriter::Int64ColumnWriter(writer), Gathered::Integers(numbers)) => {
                    writer.write_batch(&take(numbers), None, None)?
                }
                (ColumnWriter::DoubleColumnWriter(writer), Gathered::Reals(numbers)) => {
                    writer.write_batch(&take(numbers), None, None)?
                }
                _ => bail!("a column is not of the schema's type"),
            };
            let description = writer.close()?;
            Ok((pages.into_inner()?.into(), description))
        });
        encoded.collect()
    }
}

fn stored_integer(id: &str, id_type: IdType) -> Result<i64> {
    let stored = match id_type {
        IdType::Unsigned => id.parse().map(u64::cast_signed),
        _ => id.parse(),
    };
    stored.context("no integer column holds both negative ids and ids past 2^63; write CSV")
}

/// Exposes the I/O error inside, whose message is the one that helps.
fn unwrap_io(error: ParquetError) -> anyhow::Error {
    match error {
        ParquetError::External(cause) => match cause.downcast::<io::Error>() {
            Ok(cause) => (*cause).into(),
            Err(cause) => anyhow::anyhow!(cause),
        },
        other => other.into(),
    }
}
