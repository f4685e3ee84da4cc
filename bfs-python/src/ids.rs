//! A file's ids, in the form in which Python takes them fastest.

use crate::error::Result;
use bfs_host::io::{Dataset, Ids};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;
use rayon::prelude::*;
use std::fmt::Write;
use std::str::FromStr;

/// In the order of the vertices.
pub enum FileIds {
    /// A grid's. In Python, `None`.
    Cells,
    /// In Python, the first.
    Consecutive(i64),
    Signed(Vec<i64>),
    Unsigned(Vec<u64>),
    /// Integers that no one 64-bit type holds.
    Wide(Vec<i128>),
    Text(Ids),
}

impl FileIds {
    pub fn of(dataset: &Dataset) -> Result<Self> {
        let ids = dataset.ids();
        if dataset.graph().grid().is_some() {
            return Ok(Self::Cells);
        }
        let Some(last) = ids.len().checked_sub(1) else {
            return Ok(Self::Consecutive(0));
        };
        // Integers come first and ascend, so the two ends tell what lies between.
        let (Some(lowest), Some(highest)) = (integer(ids, 0), integer(ids, last)) else {
            return Ok(Self::Text(ids.clone()));
        };
        Ok(match (i64::try_from(lowest), i64::try_from(highest)) {
            (Ok(first), Ok(_)) if highest - lowest == i128::from(last) => Self::Consecutive(first),
            (Ok(_), Ok(_)) => Self::Signed(integers(ids)?),
            _ if lowest >= 0 => Self::Unsigned(integers(ids)?),
            _ => Self::Wide(integers(ids)?),
        })
    }
}

/// The id of `vertex`, if the library counts it as an integer: `007` is text.
fn integer(ids: &Ids, vertex: u32) -> Option<i128> {
    let name = ids.name(vertex).to_string();
    let range = i128::from(i64::MIN)..=i128::from(u64::MAX);
    let value: i128 = name.parse().ok()?;
    (range.contains(&value) && value.to_string() == name).then_some(value)
}

fn integers<T: FromStr + Send>(ids: &Ids) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(ids.len() as usize)?;
    let parse = |name: &mut String, vertex| {
        let value = spell(ids, vertex, name).parse().ok();
        value.expect("every id lies between the two ends")
    };
    values.par_extend((0..ids.len()).into_par_iter().map_init(String::new, parse));
    Ok(values)
}

fn spell<'b>(ids: &Ids, vertex: u32, buffer: &'b mut String) -> &'b str {
    buffer.clear();
    write!(buffer, "{}", ids.name(vertex)).expect("a string takes any text");
    buffer
}

impl<'py> IntoPyObject<'py> for FileIds {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::Cells => Ok(py.None().into_bound(py)),
            Self::Consecutive(first) => first.into_bound_py_any(py),
            Self::Signed(values) => Ok(PyArray1::from_vec(py, values).into_any()),
            Self::Unsigned(values) => Ok(PyArray1::from_vec(py, values).into_any()),
            Self::Wide(values) => values.into_bound_py_any(py),
            Self::Text(ids) => {
                let (names, mut buffer) = (PyList::empty(py), String::new());
                for vertex in 0..ids.len() {
                    names.append(spell(&ids, vertex, &mut buffer))?;
                }
                Ok(names.into_any())
            }
        }
    }
}
