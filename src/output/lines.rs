//! Spells a row as a line of CSV, TSV, JSON Lines, or the results of LDBC Graphalytics.

use super::format::TableFormat;
use super::json;
use super::row::{Column, Names, Value};
use crate::terminal;
use anyhow::{Result, ensure};
use bfs_host::IdType;
use bfs_host::io::{Ids, defuse_formula, needs_quotes};
use std::borrow::Cow;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// All that decides the bytes of a line. Any number of threads may share it.
pub(super) struct Lines {
    pub format: TableFormat,
    pub columns: Vec<Column>,
    pub ids: Ids,
    pub on_terminal: bool,
    /// If formulas are defused, a bit for each vertex whose id was. They are made for the first.
    pub defused: Option<OnceLock<Vec<AtomicU64>>>,
}

impl Lines {
    pub fn header(&self) -> Vec<u8> {
        let names: Vec<_> = self.columns.iter().map(|column| column.name()).collect();
        match self.format {
            TableFormat::Csv => format!("{}\n", names.join(",")).into(),
            TableFormat::Tsv => format!("{}\n", names.join("\t")).into(),
            _ => Vec::new(),
        }
    }

    /// Adds the whole line to `text`, or nothing.
    pub fn add(&self, values: &[Value<'_>], text: &mut Vec<u8>) -> Result<()> {
        let start = text.len();
        let added = match self.format {
            TableFormat::Csv => self.add_fields(values, b',', text),
            TableFormat::Tsv => self.add_fields(values, b'\t', text),
            TableFormat::Graphalytics => self.add_fields(values, b' ', text),
            _ => self.add_object(values, text),
        };
        text.push(b'\n');
        added.inspect_err(|_| text.truncate(start))
    }

    pub fn defused_count(&self) -> u32 {
        let words = self.defused.iter().flat_map(OnceLock::get).flatten();
        words.map(|word| word.load(Relaxed).count_ones()).sum()
    }

    fn add_object(&self, values: &[Value<'_>], text: &mut Vec<u8>) -> Result<()> {
        let mut row = json::Row::new(&self.columns, values, &self.ids);
        row.integer_ids = self.ids.declared_type().is_some_and(IdType::is_integer);
        Ok(json::write(text, &row)?)
    }

    fn add_fields(&self, values: &[Value<'_>], delimiter: u8, text: &mut Vec<u8>) -> Result<()> {
        for (index, value) in values.iter().enumerate() {
            text.extend((index > 0).then_some(delimiter));
            let start = text.len();
            match *value {
                Value::Id(vertex) => self.add_id(vertex, text)?,
                Value::Integer(number) => write!(text, "{number}")?,
                Value::Real(number) => write!(text, "{number}")?,
                // No separator is safe between ids, so the field is a JSON array.
                Value::Path(vertices) => json::write(text, &Names(&self.ids, vertices))?,
                Value::Missing => {}
            }
            let is_special = |byte: &u8| [delimiter, b'"', b'\n', b'\r'].contains(byte);
            let is_quoted = text[start..].iter().any(is_special)
                || matches!(value, Value::Id(_)) && needs_quotes(str::from_utf8(&text[start..])?);
            if is_quoted && self.format != TableFormat::Graphalytics {
                let field = String::from_utf8(text.split_off(start))?;
                write!(text, "\"{}\"", field.replace('"', "\"\""))?;
            }
        }
        Ok(())
    }

    /// Adds an id that is safe for where it is going.
    fn add_id(&self, vertex: u32, text: &mut Vec<u8>) -> Result<()> {
        let start = text.len();
        write!(text, "{}", self.ids.name(vertex))?;
        let mut id = Cow::from(str::from_utf8(&text[start..])?);
        ensure!(
            self.format != TableFormat::Graphalytics || !id.contains(char::is_whitespace),
            "the Graphalytics format cannot hold the id \"{id}\", which has white space; use CSV"
        );
        if let Some(defused) = &self.defused
            && let Cow::Owned(safe) = defuse_formula(&id)
        {
            let zeros = || (0..self.ids.len().div_ceil(64)).map(|_| 0.into()).collect();
            defused.get_or_init(zeros)[vertex as usize / 64].fetch_or(1 << (vertex % 64), Relaxed);
            id = safe.into();
        }
        if self.on_terminal {
            id = terminal::escape(&id).into_owned().into();
        }
        if let Cow::Owned(safe) = id {
            text.splice(start.., safe.into_bytes());
        }
        Ok(())
    }
}
