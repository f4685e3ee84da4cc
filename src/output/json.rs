//! JSON that is safe to show on a terminal.

use super::row::{Column, Names, Value};
use crate::terminal::{self, is_control};
use anyhow::Result;
use bfs_host::io::Ids;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use std::io::{self, Write};

/// Prints `value` as one line on standard output.
pub fn print(value: &impl Serialize) -> Result<()> {
    terminal::line_by(|stdout| write(stdout, value))
}

/// Writes `value` with no line break.
pub fn write(writer: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(writer, EscapeAllControls);
    Ok(value.serialize(&mut serializer)?)
}

/// One object with the keys of two.
#[derive(Serialize)]
pub struct Merged<A, B> {
    #[serde(flatten)]
    pub first: A,
    #[serde(flatten)]
    pub second: B,
}

/// A row of a table, as an object.
pub struct Row<'a> {
    pub columns: &'a [Column],
    pub values: &'a [Value<'a>],
    pub ids: &'a Ids,
    /// Whether ids are written as integers, and not as strings.
    pub integer_ids: bool,
}

impl<'a> Row<'a> {
    /// Its ids are strings.
    pub fn new(columns: &'a [Column], values: &'a [Value<'a>], ids: &'a Ids) -> Self {
        Self {
            columns,
            values,
            ids,
            integer_ids: false,
        }
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (ids, mut object) = (self.ids, serializer.serialize_map(None)?);
        for (column, value) in self.columns.iter().zip(self.values) {
            object.serialize_key(column.name())?;
            match *value {
                Value::Id(vertex) if self.integer_ids => {
                    object.serialize_value(&ids.integer(vertex))
                }
                Value::Id(vertex) => object.serialize_value(&format_args!("{}", ids.name(vertex))),
                Value::Integer(number) => object.serialize_value(&number),
                Value::Real(number) => object.serialize_value(&number),
                Value::Path(path) if self.integer_ids => {
                    object.serialize_value(&Vec::from_iter(path.iter().map(|&at| ids.integer(at))))
                }
                Value::Path(path) => object.serialize_value(&Names(ids, path)),
                Value::Missing => object.serialize_value(&()),
            }?;
        }
        object.end()
    }
}

/// JSON itself requires escapes only below U+0020, but terminals also act on some characters above.
struct EscapeAllControls;

impl serde_json::ser::Formatter for EscapeAllControls {
    fn write_string_fragment<W>(&mut self, writer: &mut W, mut text: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        while let Some((at, control)) = text.char_indices().find(|&(_, c)| is_control(c)) {
            write!(writer, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        writer.write_all(text.as_bytes())
    }
}
