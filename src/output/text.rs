//! The formats that have a line for each row. Many rows are encoded in pieces, on all cores.

use super::lines::Lines;
use super::row::{Encoder, RowSource, Value};
use anyhow::Result;
use rayon::prelude::*;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

/// The rows that a thread encodes at a time.
const PIECE_ROWS: usize = 1 << 12;
/// A piece ends early at this length.
const MAX_PIECE_BYTES: usize = 4 << 20;
/// Enough that threads seldom wait for the slowest.
const PIECES_PER_THREAD: usize = 4;
const HELD_BYTES: usize = 1 << 16;

pub(super) struct Text {
    lines: Arc<Lines>,
    output: Box<dyn Write + Send>,
    /// Not yet written. At first it is the header, so that a failed search prints nothing.
    held: Vec<u8>,
}

/// The bytes of some rows, and the rows that are left because one failed or they grew too long.
type Piece = (Vec<u8>, Range<usize>);

impl Text {
    pub fn new(lines: Lines, output: Box<dyn Write + Send>) -> Self {
        Self {
            held: lines.header(),
            lines: lines.into(),
            output,
        }
    }

    fn write_held(&mut self) -> Result<()> {
        self.output.write_all(&self.held)?;
        self.held.clear();
        Ok(())
    }

    fn write(&mut self, (bytes, rest): Piece, source: RowSource<'_>) -> Result<()> {
        self.write_held()?;
        self.output.write_all(&bytes)?;
        self.rows_one_by_one(rest, source)
    }
}

impl Encoder for Text {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.lines.add(values, &mut self.held)?;
        if self.held.len() >= HELD_BYTES {
            self.write_held()?;
        }
        Ok(())
    }

    /// Each round of pieces is written while the next is encoded.
    fn rows(&mut self, count: usize, source: RowSource<'_>) -> Result<()> {
        if count <= PIECE_ROWS {
            return self.rows_one_by_one(0..count, source);
        }
        let lines = Arc::clone(&self.lines);
        let round_rows = rayon::current_num_threads() * PIECES_PER_THREAD * PIECE_ROWS;
        let encode_round = |first: usize| -> Vec<Piece> {
            let starts = (first..count.min(first + round_rows)).into_par_iter();
            let piece = |start| encode(&lines, start..count.min(start + PIECE_ROWS), source);
            starts.step_by(PIECE_ROWS).map(piece).collect()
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

    fn finish(mut self: Box<Self>) -> Result<u32> {
        self.write_held()?;
        Ok(self.lines.defused_count())
    }
}

fn encode(lines: &Lines, mut rows: Range<usize>, source: RowSource<'_>) -> Piece {
    let mut bytes = Vec::new();
    while !rows.is_empty()
        && bytes.len() < MAX_PIECE_BYTES
        && source(rows.start, &mut |values| lines.add(values, &mut bytes)).is_ok()
    {
        rows.start += 1;
    }
    (bytes, rows)
}
