//! JSON Lines: one object a row.

use super::json;
use super::table::{Column, IdType, Value};
use super::text::LineEncoder;
use anyhow::Result;
use serde::ser::{Error, Serialize, SerializeMap, Serializer};
use std::io::{BufWriter, Write};

pub(super) struct JsonLines<W: Write> {
    writer: BufWriter<W>,
    columns: Vec<Column>,
    id_type: IdType,
}

impl<W: Write> JsonLines<W> {
    pub fn new(writer: W, columns: &[Column], id_type: IdType) -> Self {
        Self {
            writer: BufWriter::with_capacity(1 << 16, writer),
            columns: columns.to_vec(),
            id_type,
        }
    }
}

impl<W: Write> LineEncoder for JsonLines<W> {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        let row = json::Row(&self.columns, values);
        match self.id_type {
            IdType::Text => json::write(&mut self.writer, &row)?,
            _ => json::write(&mut self.writer, &WithIntegerIds(row))?,
        }
        Ok(self.writer.write_all(b"\n")?)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.writer.flush()?)
    }
}

struct WithIntegerIds<'a>(json::Row<'a>);

impl Serialize for WithIntegerIds<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(json::Row(columns, values)) = self;
        let mut object = serializer.serialize_map(Some(columns.len()))?;
        let integer = |id: String| id.parse::<i128>().map_err(S::Error::custom);
        for (column, value) in columns.iter().zip(*values) {
            match value {
                Value::Id(id) => {
                    object.serialize_entry(column.name(), &integer(id.to_string())?)?
                }
                Value::Path(ids) => {
                    let ids: Vec<_> = ids.iter().map(integer).collect::<Result<_, _>>()?;
                    object.serialize_entry(column.name(), &ids)?;
                }
                _ => object.serialize_entry(column.name(), value)?,
            }
        }
        object.end()
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Id(id) => serializer.collect_str(id),
            Self::Integer(number) => serializer.serialize_u64(number),
            Self::Real(number) => serializer.serialize_f64(number),
            Self::Path(ids) => ids.serialize(serializer),
            Self::Missing => serializer.serialize_none(),
        }
    }
}
