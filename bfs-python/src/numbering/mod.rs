//! Numbers ids on all cores, where NumPy, pandas and Arrow would take one.

pub mod integers;
pub mod text;

use crate::error::Result;
use bfs_host::MAX_VERTICES;
use pyo3::exceptions::PyValueError;

fn check_count(ids: usize) -> Result<()> {
    if ids > MAX_VERTICES as usize {
        let message = format!("there are more ids than the limit of {MAX_VERTICES}");
        return Err(PyValueError::new_err(message).into());
    }
    Ok(())
}
