//! One column of a row group, while its values are gathered.

use crate::output::row::{Column, Value};
use anyhow::{Context, Result, bail};
use bfs_host::IdType;
use bfs_host::io::Ids;
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use std::mem::take;

#[derive(Clone)]
pub(super) struct Gathered {
    column: Column,
    ids: Ids,
    id_type: IdType,
    // Only the one of the column's type is used.
    texts: Vec<ByteArray>,
    integers: Vec<i64>,
    reals: Vec<f64>,
    // Parquet's levels, for a column that may have no value in a row, or several.
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl Gathered {
    pub fn new(column: Column, ids: &Ids) -> Self {
        Self {
            column,
            ids: ids.clone(),
            id_type: ids.declared_type().unwrap_or(IdType::Text),
            texts: Vec::new(),
            integers: Vec::new(),
            reals: Vec::new(),
            definitions: Vec::new(),
            repetitions: Vec::new(),
        }
    }

    /// The column's part of the schema.
    pub fn field(&self) -> String {
        let id = |name| match self.id_type {
            IdType::Signed(bits @ (32 | 64)) => format!("required int{bits} {name};"),
            IdType::Signed(bits @ ..64) | IdType::Unsigned(bits) => {
                let (stored, is_signed) = (bits.max(32), self.id_type == IdType::Signed(bits));
                format!("required int{stored} {name} (INTEGER({bits},{is_signed}));")
            }
            IdType::Signed(_) => format!("required int64 {name} (INTEGER(64,false));"),
            _ => format!("required binary {name} (UTF8);"),
        };
        match self.column {
            Column::Id(name) => id(name),
            Column::Integer(name) => format!("required int64 {name};"),
            Column::Real(name) => format!("required double {name};"),
            Column::OptionalInteger(name) => format!("optional int64 {name};"),
            Column::Path(name) => {
                let element = id("element");
                format!("optional group {name} (LIST) {{ repeated group list {{ {element} }} }}")
            }
        }
    }

    /// How many entries the lists of all rows have.
    pub fn list_entries(&self) -> usize {
        self.repetitions.len()
    }

    pub fn push(&mut self, value: &Value<'_>) -> Result<()> {
        match (self.column, *value) {
            (Column::Id(_), Value::Id(vertex)) => self.push_id(vertex)?,
            (Column::Integer(_), Value::Integer(number)) => self.integers.push(number.try_into()?),
            (Column::Real(_), Value::Real(number)) => self.reals.push(number),
            (Column::OptionalInteger(_), Value::Missing) => self.definitions.push(0),
            (Column::OptionalInteger(_), Value::Integer(number)) => {
                self.definitions.push(1);
                self.integers.push(number.try_into()?);
            }
            (Column::Path(_), Value::Missing) => {
                self.definitions.push(0);
                self.repetitions.push(0);
            }
            (Column::Path(_), Value::Path(vertices)) => {
                for (index, &vertex) in vertices.iter().enumerate() {
                    self.definitions.push(2);
                    self.repetitions.push((index > 0).into());
                    self.push_id(vertex)?;
                }
            }
            _ => bail!("a value is not of its column's type"),
        }
        Ok(())
    }

    fn push_id(&mut self, vertex: u32) -> Result<()> {
        if !self.id_type.is_integer() {
            let id = self.ids.name(vertex).to_string();
            self.texts.push(id.into_bytes().into());
            return Ok(());
        }
        let id = (self.ids.integer(vertex))
            .filter(|&id| id >= 0 || self.id_type != IdType::Signed(128))
            .context("no integer column holds both negative ids and ids past 2^63; write CSV")?;
        // Parquet keeps an unsigned integer's bits in a signed one.
        self.integers.push(id as i64);
        Ok(())
    }

    /// Leaves the column empty.
    pub fn write(&mut self, writer: &mut ColumnWriter<'_>) -> Result<()> {
        let levels = [take(&mut self.definitions), take(&mut self.repetitions)];
        let [definitions, repetitions] =
            (levels.each_ref()).map(|levels| Some(&levels[..]).filter(|all| !all.is_empty()));
        match writer {
            ColumnWriter::ByteArrayColumnWriter(writer) => {
                writer.write_batch(&take(&mut self.texts), definitions, repetitions)?
            }
            ColumnWriter::Int32ColumnWriter(writer) => {
                let narrow: Vec<_> = self.integers.drain(..).map(|id| id as i32).collect();
                writer.write_batch(&narrow, definitions, repetitions)?
            }
            ColumnWriter::Int64ColumnWriter(writer) => {
                writer.write_batch(&take(&mut self.integers), definitions, repetitions)?
            }
            ColumnWriter::DoubleColumnWriter(writer) => {
                writer.write_batch(&take(&mut self.reals), definitions, repetitions)?
            }
            _ => bail!("a column is not of the schema's type"),
        };
        Ok(())
    }
}
