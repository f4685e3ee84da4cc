//! Parquet, with Snappy compression. Rows are gathered into columns, a row group at a time.

mod column;

use super::row::{Column, Encoder, RowSource, Value};
use anyhow::Result;
use bfs_host::io::Ids;
use bytes::Bytes;
use column::Gathered;
use parquet::basic::Compression;
use parquet::column::writer::{ColumnCloseResult, get_column_writer};
use parquet::errors::ParquetError;
use parquet::file::properties::{WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::SchemaDescriptor;
use rayon::prelude::*;
use std::io::{self, Write};

const ROWS_PER_GROUP: usize = 1 << 18;
/// Long paths end a group sooner.
const LIST_ENTRIES_PER_GROUP: usize = 1 << 19;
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
    rows: usize,
}

/// The pages of each of a group's columns, and their description.
type EncodedGroup = Vec<(Bytes, ColumnCloseResult)>;

impl Parquet {
    pub fn new(writer: Box<dyn Write + Send>, columns: &[Column], ids: &Ids) -> Result<Self> {
        let gather = |&column| Gathered::new(column, ids);
        let columns: Vec<_> = columns.iter().map(gather).collect();
        let fields: String = columns.iter().map(Gathered::field).collect();
        let schema = parse_message_type(&format!("message gpubfs {{ {fields} }}"))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
        let writer = SerializedFileWriter::new(writer, schema.into(), properties.build().into())?;
        let group = Group { columns, rows: 0 };
        Ok(Self { writer, group })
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
        let is_long = |column: &Gathered| column.list_entries() >= LIST_ENTRIES_PER_GROUP;
        if self.group.rows == ROWS_PER_GROUP || self.group.columns.iter().any(is_long) {
            self.write_group()?;
        }
        Ok(())
    }

    /// A thread takes a whole group at a time.
    fn rows(&mut self, count: usize, source: RowSource<'_>) -> Result<()> {
        let mut to_boundary = 0;
        while to_boundary < count && self.group.rows > 0 {
            source(to_boundary, &mut |values| self.row(values))?;
            to_boundary += 1;
        }
        let rest = count - (count - to_boundary) % ROWS_PER_GROUP;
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

    fn finish(mut self: Box<Self>) -> Result<u32> {
        if self.group.rows > 0 {
            self.write_group()?;
        }
        self.writer.close().map(|_| 0).map_err(unwrap_io)
    }
}

impl Group {
    fn push(&mut self, values: &[Value<'_>]) -> Result<()> {
        for (column, value) in self.columns.iter_mut().zip(values) {
            column.push(value)?;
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
            gathered.write(&mut writer)?;
            let description = writer.close()?;
            Ok((pages.into_inner()?.into(), description))
        });
        encoded.collect()
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::RowSink;
    use parquet::file::reader::{FileReader, SerializedFileReader};

    #[test]
    fn whole_groups_follow_one_that_a_long_path_ended() {
        let file = tempfile::tempfile().unwrap();
        let (writer, columns) = (Box::new(file.try_clone().unwrap()), [Column::Path("path")]);
        let dataset = bfs_host::io::Reader::new().read(&b"0 1\n"[..]).unwrap();
        let mut parquet = Box::new(Parquet::new(writer, &columns, dataset.ids()).unwrap());
        let vertices = &vec![0; LIST_ENTRIES_PER_GROUP];
        let row = |index, sink: RowSink<'_>| match index {
            1 => sink(&[Value::Path(vertices)]),
            _ => sink(&[Value::Missing]),
        };
        parquet.row(&[Value::Missing]).unwrap();
        parquet.rows(2 * ROWS_PER_GROUP, &row).unwrap();
        parquet.finish().unwrap();

        let reader = SerializedFileReader::new(file).unwrap();
        let groups = reader.metadata().row_groups().iter();
        let sizes: Vec<_> = groups.map(|group| group.num_rows() as usize).collect();
        assert_eq!(sizes, [3, ROWS_PER_GROUP, ROWS_PER_GROUP - 2]);
    }
}
