//! JSON Lines: one object a row.

use super::json;
use super::table::{Column, Encoder, Value};
use anyhow::Result;
use serde::ser::{Serialize, Serializer};
use std::io::{BufWriter, Write};

pub(super) struct JsonLines {
    writer: BufWriter<Box<dyn Write + Send>>,
    columns: Vec<Column>,
}

impl JsonLines {
    pub fn new(writer: Box<dyn Write + Send>, columns: &[Column]) -> Self {
        Self {
            writer: BufWriter::with_capacity(1 << 16, writer),
            columns: columns.to_vec(),
        }
    }
}

impl Encoder for JsonLines {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        json::write(&mut self.writer, &json::Row(&self.columns, values))?;
        Ok(self.writer.write_all(b"\n")?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.writer.flush()?)
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Id(id) => serializer.collect_str(id),
            Self::Integer(number) => serializer.serialize_u64(number),
            Self::Real(number) => serializer.serialize_f64(number),
        }
    }
}
