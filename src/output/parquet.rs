//! Parquet, with Snappy compression. Rows are gathered into columns, a row group at a time.

use super::table::{Column, Encoder, IdType, Value};
use anyhow::{Context, Result, bail};
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::{properties::WriterProperties, writer::SerializedFileWriter};
use parquet::schema::parser::parse_message_type;
use std::io::{self, Write};
use std::sync::Arc;

const ROWS_PER_GROUP: usize = 1 << 18;

pub(super) struct Parquet<W: Write + Send> {
    writer: SerializedFileWriter<W>,
    columns: Vec<Gathered>,
    id_type: IdType,
    rows: usize,
}

enum Gathered {
    Ids(Vec<ByteArray>),
    Integers(Vec<i64>),
    Reals(Vec<f64>),
}

impl<W: Write + Send> Parquet<W> {
    pub fn new(writer: W, columns: &[Column], id_type: IdType) -> Result<Self> {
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
            columns,
            id_type,
            rows: 0,
        })
    }

    fn write_group(&mut self) -> Result<(), ParquetError> {
        let mut group = self.writer.next_row_group()?;
        for gathered in &mut self.columns {
            let mut column = group.next_column()?.expect("the schema has every column");
            match gathered {
                Gathered::Ids(ids) => {
                    column
                        .typed::<ByteArrayType>()
                        .write_batch(&std::mem::take(ids), None, None)
                }
                Gathered::Integers(numbers) => {
                    column
                        .typed::<Int64Type>()
                        .write_batch(&std::mem::take(numbers), None, None)
                }
                Gathered::Reals(numbers) => {
                    column
                        .typed::<DoubleType>()
                        .write_batch(&std::mem::take(numbers), None, None)
                }
            }?;
            column.close()?;
        }
        self.rows = 0;
        group.close().map(drop)
    }
}

impl<W: Write + Send> Encoder for Parquet<W> {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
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
        if self.rows == ROWS_PER_GROUP {
            self.write_group().map_err(unwrap_io)?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        if self.rows > 0 {
            self.write_group().map_err(unwrap_io)?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.flush()?;
        self.writer.close().map(drop).map_err(unwrap_io)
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
