//! Borrowed columns of ids.

use std::ops::Range;

use rayon::prelude::*;

use super::{Id, IdType};
use crate::{Error, Result};

/// A borrowed column of ids. Slices, arrays and vectors convert with `into()`.
///
/// Text is compared byte by byte, and is never taken for a number.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are named for their types")]
pub enum Column<'a> {
    I32(&'a [i32]),
    U32(&'a [u32]),
    I64(&'a [i64]),
    U64(&'a [u64]),
    Strs(&'a [&'a str]),
    /// Arrow's `string`: row `i` is `bytes[offsets[i]..offsets[i + 1]]`.
    Text {
        offsets: &'a [i32],
        bytes: &'a [u8],
    },
    /// Arrow's `large_string`, laid out likewise.
    LargeText {
        offsets: &'a [i64],
        bytes: &'a [u8],
    },
    /// The rows of several columns in turn, as in Arrow's chunked array.
    Chunks(&'a [Column<'a>]),
}

macro_rules! column_from {
    ($($element:ty => $variant:ident),*) => {$(
        impl<'a> From<&'a [$element]> for Column<'a> {
            fn from(rows: &'a [$element]) -> Self {
                Self::$variant(rows)
            }
        }

        impl<'a> From<&'a Vec<$element>> for Column<'a> {
            fn from(rows: &'a Vec<$element>) -> Self {
                Self::$variant(rows)
            }
        }

        impl<'a, const N: usize> From<&'a [$element; N]> for Column<'a> {
            fn from(rows: &'a [$element; N]) -> Self {
                Self::$variant(rows)
            }
        }
    )*};
}

column_from!(i32 => I32, u32 => U32, i64 => I64, u64 => U64, &'a str => Strs);

impl<'a> Column<'a> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        match self {
            Self::I32(rows) => rows.len(),
            Self::U32(rows) => rows.len(),
            Self::I64(rows) => rows.len(),
            Self::U64(rows) => rows.len(),
            Self::Strs(rows) => rows.len(),
            Self::Text { offsets, .. } => offsets.len().saturating_sub(1),
            Self::LargeText { offsets, .. } => offsets.len().saturating_sub(1),
            Self::Chunks(chunks) => chunks.iter().map(Self::len).sum(),
        }
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The type that holds all its rows. `None` if it has no chunks.
    pub(crate) fn id_type(&self) -> Result<Option<IdType>> {
        Ok(Some(match self {
            Self::I32(_) => IdType::Signed(32),
            Self::U32(_) => IdType::Unsigned(32),
            Self::I64(_) => IdType::Signed(64),
            Self::U64(_) => IdType::Unsigned(64),
            Self::Strs(_) | Self::Text { .. } | Self::LargeText { .. } => IdType::Text,
            Self::Chunks(chunks) => return common_type(chunks),
        }))
    }

    /// The id in a row of a piece.
    #[inline(always)]
    pub(super) fn get(&self, row: usize) -> Id<'a> {
        match *self {
            Self::I32(rows) => i64::from(rows[row]).into(),
            Self::U32(rows) => Id::Unsigned(rows[row].into()),
            Self::I64(rows) => rows[row].into(),
            Self::U64(rows) => Id::Unsigned(rows[row]),
            Self::Strs(rows) => Id::Text(rows[row].as_bytes()),
            Self::Text { offsets, bytes } => {
                Id::Text(&bytes[offsets[row] as usize..offsets[row + 1] as usize])
            }
            Self::LargeText { offsets, bytes } => {
                Id::Text(&bytes[offsets[row] as usize..offsets[row + 1] as usize])
            }
            Self::Chunks(_) => unreachable!("a piece lies within one chunk"),
        }
    }

    /// Checks the offsets, and cuts the column into pieces of up to `rows` rows, each with its
    /// share of `vertices`.
    pub(super) fn pieces(
        self,
        rows: usize,
        mut vertices: &mut [u32],
    ) -> Result<Vec<(Self, &mut [u32])>> {
        let mut pieces = Vec::new();
        match self {
            Self::Text { offsets, bytes } => check_offsets(offsets, bytes)?,
            Self::LargeText { offsets, bytes } => check_offsets(offsets, bytes)?,
            Self::Chunks(chunks) => {
                for chunk in chunks {
                    let share;
                    (share, vertices) = vertices.split_at_mut(chunk.len());
                    pieces.append(&mut chunk.pieces(rows, share)?);
                }
                return Ok(pieces);
            }
            _ => {}
        }
        for (start, share) in (0..).step_by(rows).zip(vertices.chunks_mut(rows)) {
            pieces.push((self.slice(start..start + share.len()), share));
        }
        Ok(pieces)
    }

    fn slice(self, rows: Range<usize>) -> Self {
        let ends = rows.start..=rows.end;
        match self {
            Self::I32(all) => Self::I32(&all[rows]),
            Self::U32(all) => Self::U32(&all[rows]),
            Self::I64(all) => Self::I64(&all[rows]),
            Self::U64(all) => Self::U64(&all[rows]),
            Self::Strs(all) => Self::Strs(&all[rows]),
            Self::Text { offsets, bytes } => Self::Text {
                offsets: &offsets[ends],
                bytes,
            },
            Self::LargeText { offsets, bytes } => Self::LargeText {
                offsets: &offsets[ends],
                bytes,
            },
            Self::Chunks(_) => unreachable!("each chunk is cut by itself"),
        }
    }
}

/// An empty column has a say only if all are empty.
fn common_type(columns: &[Column]) -> Result<Option<IdType>> {
    let mut common = None::<IdType>;
    for column in columns.iter().filter(|column| !column.is_empty()) {
        common = match (common, column.id_type()?) {
            (Some(a), Some(b)) if a.is_integer() != b.is_integer() => {
                return Err(Error::invalid_argument(
                    "some of the ids are text and some are integers; convert one kind, so that \
                     it is clear which ids are the same vertex",
                ));
            }
            (Some(a), Some(b)) => Some(a.common(b)),
            (a, b) => a.or(b),
        };
    }
    match (common, columns.first()) {
        (None, Some(first)) => first.id_type(),
        _ => Ok(common),
    }
}

fn check_offsets<O: Copy + Into<i64> + Sync>(offsets: &[O], bytes: &[u8]) -> Result<()> {
    let fits = |ends: &[O]| {
        let (start, end) = (ends[0].into(), ends[1].into());
        0 <= start && start <= end && end <= bytes.len() as i64
    };
    match (offsets.par_windows(2).with_min_len(1 << 14)).position_first(|ends| !fits(ends)) {
        None => Ok(()),
        Some(row) => Err(Error::invalid_argument(format!(
            "a column of text is damaged: the offsets of row {row} do not rise within its {} bytes",
            bytes.len()
        ))),
    }
}
