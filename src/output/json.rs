//! JSON that is safe to show on a terminal.

use super::table::{Column, Value};
use crate::terminal::{self, is_control};
use anyhow::Result;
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

/// A row of a table, as an object.
pub struct Row<'a>(pub &'a [Column], pub &'a [Value<'a>]);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|column| column.name()).zip(self.1))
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
