//! Vectors as NumPy arrays.

use numpy::{Element, PyArray1};
use pyo3::prelude::*;

/// A vector that NumPy takes over, with no copy.
pub struct Array<T = u32>(pub Vec<T>);

impl<'py, T: Element> IntoPyObject<'py> for Array<T> {
    type Target = PyArray1<T>;
    type Output = Bound<'py, PyArray1<T>>;
    type Error = std::convert::Infallible;

    fn into_pyobject(self, py: Python<'py>) -> std::result::Result<Self::Output, Self::Error> {
        Ok(PyArray1::from_vec(py, self.0))
    }
}
