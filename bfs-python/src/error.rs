//! The library's errors as Python's usual exceptions.

use crate::reading::keyword;
use bfs_host::{Error, ErrorKind};
use derive_more::{From, Into};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};
use std::collections::TryReserveError;

create_exception!(
    gpubfs._native,
    AvoidedError,
    PyValueError,
    "Holds the number of a source or target that is avoided, for the package to name by its id."
);

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception, which can be made without the GIL.
#[derive(From, Into)]
pub struct Failure(PyErr);

impl From<numpy::AsSliceError> for Failure {
    fn from(error: numpy::AsSliceError) -> Self {
        Self(error.into())
    }
}

impl From<TryReserveError> for Failure {
    fn from(error: TryReserveError) -> Self {
        PyMemoryError::new_err(format!("out of host memory: {error}")).into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let message = error.spelt(keyword);
        Self(match (error.kind(), error) {
            (_, Error::Avoided { vertex, .. }) => AvoidedError::new_err(vertex),
            (_, Error::Io { path, cause, .. }) => match cause.raw_os_error() {
                // With these arguments Python picks the subclass, such as `FileNotFoundError`.
                Some(code) => {
                    let number = format!(" (os error {code})");
                    let reason = cause.to_string().replace(&number, "");
                    PyOSError::new_err((code, reason, path.into_os_string()))
                }
                None => PyOSError::new_err(message),
            },
            (ErrorKind::InvalidInput | ErrorKind::BadFile | ErrorKind::TooLarge, _) => {
                PyValueError::new_err(message)
            }
            (ErrorKind::OutOfMemory, _) => PyMemoryError::new_err(message),
            _ => PyRuntimeError::new_err(message),
        })
    }
}

/// Collects `items`, and fails instead of aborting if there is no room for them.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(items.len())?;
    vector.extend(items);
    Ok(vector)
}

pub fn copy<T: Copy>(items: &[T]) -> Result<Vec<T>> {
    collect(items.iter().copied())
}
