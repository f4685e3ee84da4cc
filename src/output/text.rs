//! The formats that have a line for each row. Many rows are encoded in pieces, on all cores.

use super::table::{Encoder, RowSource, Style, TableFormat, Value};
use super::{Destination, delimited::Delimited, json_lines::JsonLines};
use anyhow::Result;
use rayon::prelude::*;
use std::io::{self, Write};
use std::ops::Range;

/// The rows that a thread encodes at a time.
const PIECE_ROWS: usize = 1 << 12;
/// A longer piece is not held in memory.
const MAX_PIECE_BYTES: usize = 4 << 20;
/// Enough that threads seldom wait for the slowest.
const PIECES_PER_THREAD: usize = 4;

/// What each of these formats provides.
pub(super) trait LineEncoder {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()>;

    /// Writes the header and the rows that are held back.
    fn flush(&mut self) -> Result<()>;
}

pub(super) struct Text {
    style: Style,
    lines: Box<dyn LineEncoder>,
    /// Leads to the same place as `lines`, for pieces that are already encoded.
    output: Box<dyn Write + Send>,
}

/// Some rows, and their bytes unless a row failed or they were too long.
type Piece = (Range<usize>, Option<Vec<u8>>);

impl Text {
    pub fn new(style: &Style, destination: &Destination) -> Result<Self> {
        Ok(Self {
            style: style.clone(),
            lines: line_encoder(style, destination.writer()?, true),
            output: destination.writer()?,
        })
    }

    fn write(&mut self, (rows, bytes): Piece, source: RowSource<'_>) -> Result<()> {
        let Some(bytes) = bytes else {
            return self.rows_one_by_one(rows, source);
        };
        self.lines.flush()?;
        Ok(self.output.write_all(&bytes)?)
    }
}

impl Encoder for Text {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.lines.row(values)
    }

    /// Each round of pieces is written while the next is encoded.
    fn rows(&mut self, count: usize, source: RowSource<'_>) -> Result<()> {
        if count <= PIECE_ROWS {
            return self.rows_one_by_one(0..count, source);
        }
        let style = self.style.clone();
        let round_rows = rayon::current_num_threads() * PIECES_PER_THREAD * PIECE_ROWS;
        let encode_round = |first: usize| -> Vec<Piece> {
            let starts = (first..count.min(first + round_rows)).into_par_iter();
            let pieces = starts.step_by(PIECE_ROWS).map(|start| {
                let rows = start..count.min(start + PIECE_ROWS);
                (rows.clone(), encode(&style, rows, source).ok())
            });
            pieces.collect()
        };
        let mut next = encode_round(0);
        for first in (0..count).step_by(round_rows) {
            let mut encoded = std::mem::take(&mut next).into_iter();
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = encode_round(first + round_rows));
                encoded.try_for_each(|piece| self.write(piece, source))
            })?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.lines.flush()
    }
}

fn line_encoder<'a>(
    style: &Style,
    writer: impl Write + 'a,
    starts_file: bool,
) -> Box<dyn LineEncoder + 'a> {
    match style.format {
        TableFormat::Jsonl => Box::new(JsonLines::new(writer, &style.columns, style.id_type)),
        _ => Box::new(Delimited::new(writer, style, starts_file)),
    }
}

fn encode(style: &Style, mut rows: Range<usize>, source: RowSource<'_>) -> Result<Vec<u8>> {
    let mut bytes = Bounded(Vec::new());
    let mut lines = line_encoder(style, &mut bytes, false);
    rows.try_for_each(|index| source(index, &mut |values| lines.row(values)))?;
    lines.flush()?;
    drop(lines);
    Ok(bytes.0)
}

/// Takes up to `MAX_PIECE_BYTES`.
struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = MAX_PIECE_BYTES - self.0.len();
        self.0.write(&bytes[..bytes.len().min(room)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
