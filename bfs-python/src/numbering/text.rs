//! Text, in the layout of Arrow's `large_string`.

use super::check_count;
use crate::error::{Result, collect};
use crate::running::cancellably;
use bfs_host::{CancelToken, Error};
use dashmap::DashMap;
use foldhash::fast::RandomState;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};
use rayon::prelude::*;
use std::iter::repeat_n;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Enough that threads rarely meet in one.
const SHARDS: usize = 4096;

type Numbered<'a> = (&'a [u8], u32);

/// Row `i` is `bytes[offsets[i]..offsets[i + 1]]`.
struct Piece<'a> {
    offsets: &'a [i64],
    bytes: &'a [u8],
}

impl<'a> Piece<'a> {
    fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    fn row(&self, row: usize) -> PyResult<&'a [u8]> {
        let range = self.offsets[row] as usize..self.offsets[row + 1] as usize;
        (self.bytes.get(range)).ok_or_else(|| PyValueError::new_err("an Arrow array is damaged"))
    }
}

/// The distinct texts in ascending order, and each row's place among them.
///
/// A piece is offsets and UTF-8, which may hold lone surrogates, as Python's strings can.
#[pyfunction]
pub fn number_text<'py>(
    py: Python<'py>,
    pieces: Vec<(PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, u8>)>,
) -> Result<(Bound<'py, PyList>, Bound<'py, PyArray1<u32>>)> {
    let pieces = pieces.iter().map(|(offsets, bytes)| {
        let (offsets, bytes) = (offsets.as_slice()?, bytes.as_slice()?);
        Ok(Piece { offsets, bytes })
    });
    let pieces = pieces.collect::<Result<Vec<_>>>()?;
    let (distinct, places) = cancellably(py, |token| {
        let (mut distinct, mut places) = intern(&pieces, token)?;
        // UTF-8 sorts as its code points do.
        distinct.par_sort_unstable();
        let mut place_of = collect(repeat_n(0, distinct.len()))?;
        for (place, &(_, number)) in (0..).zip(&distinct) {
            place_of[number as usize] = place;
        }
        (places.par_iter_mut()).for_each(|number| *number = place_of[*number as usize]);
        Ok((distinct, places))
    })?;
    let texts = PyList::empty(py);
    let (encoding, errors) = (Some(c"utf-8"), Some(c"surrogatepass"));
    for (bytes, _) in distinct {
        py.check_signals()?;
        let bytes = PyBytes::new(py, bytes);
        texts.append(PyString::from_encoded_object(&bytes, encoding, errors)?)?;
    }
    Ok((texts, PyArray1::from_vec(py, places)))
}

/// Each distinct text with a number, in no order, and the number of each row.
fn intern<'a>(pieces: &[Piece<'a>], token: &CancelToken) -> Result<(Vec<Numbered<'a>>, Vec<u32>)> {
    let known = DashMap::with_hasher_and_shard_amount(RandomState::default(), SHARDS);
    let count = AtomicUsize::new(0);
    let next = || count.fetch_add(1, Ordering::Relaxed) as u32;
    let number_of = |text| {
        // Most rows repeat an id, and need only the lock that readers share.
        let found = known.get(text).map(|number| *number);
        found.unwrap_or_else(|| *known.entry(text).or_insert_with(next))
    };
    let mut numbers = collect(repeat_n(0, pieces.iter().map(Piece::len).sum()))?;
    let mut rest = &mut numbers[..];
    let shares = pieces
        .iter()
        .map_while(|piece| rest.split_off_mut(..piece.len()));
    let shares: Vec<_> = shares.collect();
    (pieces, shares)
        .into_par_iter()
        .try_for_each(|(piece, numbers)| {
            if token.is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            for (row, number) in numbers.iter_mut().enumerate() {
                *number = number_of(piece.row(row)?);
            }
            check_count(count.load(Ordering::Relaxed))
        })?;
    let mut distinct = Vec::new();
    distinct.try_reserve_exact(count.into_inner())?;
    distinct.extend(known);
    Ok((distinct, numbers))
}
