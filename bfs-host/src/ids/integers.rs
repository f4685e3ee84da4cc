//! Numbers integer ids: through a bitmap if they lie close together, and else through a table.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use multiversion::multiversion;
use rayon::prelude::*;

use super::sparse::Table;
use super::{Column, Ids};
use crate::support::bitmap::ones;
use crate::support::host_memory;
use crate::{MAX_VERTICES, Result};

/// The ids that a thread takes at a time.
pub(super) const PIECE_ROWS: usize = if cfg!(fuzzing) { 4 } else { 1 << 10 };
/// A bitmap serves while the ids' span is at most this many times their count, repeats included.
/// It then takes 3 bytes an edge.
const MAX_SPAN_PER_ROW: u64 = 8;

/// Up to [`PIECE_ROWS`] ids, and where their vertices go.
pub(super) struct Piece<'a> {
    /// `None` if the ids stand in `vertices`.
    ids: Option<Column<'a>>,
    vertices: &'a mut [u32],
}

impl<'a> Piece<'a> {
    pub fn of_column((ids, vertices): (Column<'a>, &'a mut [u32])) -> Self {
        let ids = Some(ids);
        Self { ids, vertices }
    }

    fn column(&self) -> Column<'_> {
        self.ids.unwrap_or(Column::U32(self.vertices))
    }

    fn bounds(&self) -> [i128; 2] {
        #[multiversion(targets("x86_64+avx2"))]
        fn of<T: Copy + Ord + Into<i128>>(ids: &[T]) -> [i128; 2] {
            let (mut low, mut high) = (ids[0], ids[0]);
            for &id in ids {
                (low, high) = (low.min(id), high.max(id));
            }
            [low.into(), high.into()]
        }
        match self.column() {
            Column::I32(ids) => of(ids),
            Column::U32(ids) => of(ids),
            Column::I64(ids) => of(ids),
            Column::U64(ids) => of(ids),
            _ => unreachable!("text is interned"),
        }
    }

    /// How far each id lies above `lowest`, which is in two's complement.
    fn keys<'k>(&self, lowest: u64, buffer: &'k mut Vec<u64>) -> &'k [u64] {
        let key = |id: u64| id.wrapping_sub(lowest);
        buffer.clear();
        match self.column() {
            Column::I32(ids) => buffer.extend(ids.iter().map(|&id| key(id as u64))),
            Column::U32(ids) => buffer.extend(ids.iter().map(|&id| key(id.into()))),
            Column::I64(ids) => buffer.extend(ids.iter().map(|&id| key(id as u64))),
            Column::U64(ids) => buffer.extend(ids.iter().map(|&id| key(id))),
            _ => unreachable!("text is interned"),
        }
        buffer
    }
}

/// Replaces each id by its place in ascending order.
#[cfg(feature = "formats")]
pub(crate) fn number_in_place<'a>(parts: impl Iterator<Item = &'a mut [u32]>) -> Result<Ids> {
    let pieces = parts.flat_map(|part| part.chunks_mut(PIECE_ROWS));
    let pieces = pieces.map(|vertices| Piece {
        ids: None,
        vertices,
    });
    Ok(number(pieces.collect())?.expect("ids of 32 bits fit 64"))
}

/// `None` if neither `i64` nor `u64` holds all the ids.
pub(super) fn number(mut pieces: Vec<Piece>) -> Result<Option<Ids>> {
    let widen = |a: [i128; 2], b: [i128; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let Some([lowest, highest]) = pieces.par_iter().map(Piece::bounds).reduce_with(widen) else {
        return Ok(Some(Ids::consecutive(0, 0)));
    };
    if lowest < 0 && highest > i64::MAX.into() {
        return Ok(None);
    }
    let rows: u64 = pieces.iter().map(|piece| piece.vertices.len() as u64).sum();
    let (is_signed, span, lowest) = (lowest < 0, highest - lowest + 1, lowest as u64);
    let mut distinct = if span <= (rows * MAX_SPAN_PER_ROW).min(MAX_VERTICES.into()).into() {
        let bitmap = Bitmap::of(&pieces, lowest, span as u32)?;
        let is_full = i128::from(bitmap.len) == span;
        write_vertices(&mut pieces, lowest, |keys, vertices| match is_full {
            true => (vertices.iter_mut().zip(keys)).for_each(|(to, &key)| *to = key as u32),
            false => write_ranks(&bitmap, keys, vertices),
        });
        if is_full && !is_signed {
            return Ok(Some(Ids::consecutive(lowest, bitmap.len)));
        }
        bitmap.keys()?
    } else if span >> 32 == 0 {
        rank_in_table::<1>(&mut pieces, lowest)?
    } else {
        rank_in_table::<2>(&mut pieces, lowest)?
    };
    (distinct.par_iter_mut()).for_each(|key| *key = key.wrapping_add(lowest));
    Ok(Some(Ids::from_ascending(distinct, is_signed)))
}

fn write_vertices(pieces: &mut [Piece], lowest: u64, write: impl Fn(&[u64], &mut [u32]) + Sync) {
    (pieces.par_iter_mut()).for_each_init(Vec::new, |buffer, piece| {
        write(piece.keys(lowest, buffer), piece.vertices);
    });
}

/// Writes the vertices, and gives the distinct keys. It inserts in rounds, each of as many pieces as
/// the table has room for if all their ids are new.
fn rank_in_table<const WORDS: usize>(pieces: &mut [Piece], lowest: u64) -> Result<Vec<u64>> {
    let (mut table, mut rest) = (Table::<WORDS>::new(4 * PIECE_ROWS)?, &*pieces);
    while !rest.is_empty() {
        let round;
        (round, rest) = rest.split_at(rest.len().min(table.room() / PIECE_ROWS));
        let insert = |buffer: &mut _, piece: &Piece| table.insert_all(piece.keys(lowest, buffer));
        let added = round.par_iter().map_init(Vec::new, insert).sum();
        table = table.after_adding(added)?;
    }
    let distinct = table.rank_keys()?;
    write_vertices(pieces, lowest, |keys, ranks| table.look_up(keys, ranks));
    Ok(distinct)
}

/// A set of keys, whose vertices are the counts of set bits before their own.
struct Bitmap {
    words: Vec<u64>,
    before: Vec<u32>,
    len: u32,
}

impl Bitmap {
    fn of(pieces: &[Piece], lowest: u64, span: u32) -> Result<Self> {
        let words: Vec<AtomicU64> = host_memory::zeroed(span.div_ceil(64) as usize)?;
        pieces.par_iter().for_each_init(Vec::new, |buffer, piece| {
            for &key in piece.keys(lowest, buffer) {
                let (word, bit) = (&words[key as usize / 64], 1 << (key % 64));
                // Most ids are repeats, and a load leaves the cache line shared.
                if word.load(Relaxed) & bit == 0 {
                    word.fetch_or(bit, Relaxed);
                }
            }
        });
        let words: Vec<u64> = words.into_iter().map(AtomicU64::into_inner).collect();
        let (mut before, mut len) = (host_memory::with_capacity(words.len())?, 0);
        for word in &words {
            before.push(len);
            len += word.count_ones();
        }
        Ok(Self { words, before, len })
    }

    fn keys(self) -> Result<Vec<u64>> {
        let keys = (self.words.into_iter().enumerate()).flat_map(|(index, word)| ones(index, word));
        host_memory::collect(self.len as usize, keys.map(u64::from))
    }
}

/// Counting bits takes one instruction, which the baseline x86-64 lacks.
#[multiversion(targets("x86_64+popcnt+bmi2"))]
fn write_ranks(bitmap: &Bitmap, keys: &[u64], ranks: &mut [u32]) {
    let (words, before) = (&bitmap.words[..], &bitmap.before[..]);
    for (rank, &key) in ranks.iter_mut().zip(keys) {
        let word = key as usize / 64;
        *rank = before[word] + (words[word] & ((1 << (key % 64)) - 1)).count_ones();
    }
}
