//! Integers that are too scattered for a table.

use super::check_count;
use crate::error::{Result, collect};
use crate::running::abandonably;
use foldhash::HashMap;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rayon::prelude::*;

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// The distinct values in ascending order, and each value's place among them.
#[pyfunction]
pub fn number_integers<'py>(
    py: Python<'py>,
    values: PyReadonlyArray1<'py, u64>,
) -> Result<(Array<'py, u64>, Array<'py, u32>)> {
    let values = collect(values.as_slice()?.iter().copied())?;
    let (distinct, places) = abandonably(py, move || {
        let distinct = distinct(&values)?;
        let mut place_of = HashMap::default();
        place_of.try_reserve(distinct.len())?;
        place_of.extend(distinct.iter().copied().zip(0u32..));
        let mut places = Vec::new();
        places.try_reserve_exact(values.len())?;
        places.par_extend(values.par_iter().map(|value| place_of[value]));
        Ok((distinct, places))
    })?;
    Ok((
        PyArray1::from_vec(py, distinct),
        PyArray1::from_vec(py, places),
    ))
}

fn distinct(values: &[u64]) -> Result<Vec<u64>> {
    let mut values = collect(values.iter().copied())?;
    values.par_sort_unstable();
    values.dedup();
    values.shrink_to_fit();
    check_count(values.len())?;
    Ok(values)
}
