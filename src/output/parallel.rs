//! Encodes the rows of a text format on all cores, and writes them in order.

use super::table::{Encoder, RowWriter, Style};
use anyhow::Result;
use rayon::prelude::*;
use std::io::{self, Write};
use std::ops::Range;

/// The rows that a thread encodes at a time.
pub const PIECE_ROWS: usize = 1 << 12;
/// A longer piece is not held in memory.
const MAX_PIECE_BYTES: usize = 4 << 20;
/// Enough that threads seldom wait for the slowest.
const PIECES_PER_THREAD: usize = 4;

/// Some rows, and their bytes unless a row failed or they were too long.
type Piece = (Range<usize>, Option<Vec<u8>>);

/// Writes `count` rows to `output`, which `serial` writes to as well. That one takes each piece
/// that has no bytes, so a row fails just where it would have on one thread.
pub fn write_rows(
    style: &Style,
    serial: &mut dyn Encoder,
    output: &mut dyn Write,
    count: usize,
    row: &impl RowWriter,
) -> Result<()> {
    let round_rows = rayon::current_num_threads() * PIECES_PER_THREAD * PIECE_ROWS;
    let encode_round = |first: usize| -> Vec<Piece> {
        let starts = (first..count.min(first + round_rows)).into_par_iter();
        let pieces = starts.step_by(PIECE_ROWS).map(|start| {
            let rows = start..count.min(start + PIECE_ROWS);
            (rows.clone(), encode(style, rows, row).ok())
        });
        pieces.collect()
    };
    let mut write = |(rows, bytes): Piece| match bytes {
        Some(bytes) => serial.flush().and_then(|()| Ok(output.write_all(&bytes)?)),
        None => rows.into_iter().try_for_each(|index| row(index, serial)),
    };

    let mut next = encode_round(0);
    for first in (0..count).step_by(round_rows) {
        let encoded = std::mem::take(&mut next);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| next = encode_round(first + round_rows));
            encoded.into_iter().try_for_each(&mut write)
        })?;
    }
    Ok(())
}

fn encode(style: &Style, mut rows: Range<usize>, row: &impl RowWriter) -> Result<Vec<u8>> {
    let mut bytes = Bounded(Vec::new());
    let mut encoder = style.encoder(&mut bytes, false)?;
    rows.try_for_each(|index| row(index, &mut *encoder))?;
    encoder.finish()?;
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
