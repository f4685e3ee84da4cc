//! Questions about the whole graph.

use super::Array;
use crate::error::Result;
use crate::scope::Scope;
use bfs_host::Job;
use pyo3::prelude::*;
use std::ops::ControlFlow;

/// The number of each vertex's component.
#[pyfunction]
pub fn components(py: Python<'_>, scope: &Scope) -> Result<Array> {
    scope.ask(py, Job::Searches(1), |searcher| {
        Ok(Array(searcher.components()?.into_labels()))
    })
}

#[pyfunction]
pub fn diameter(py: Python<'_>, scope: &Scope) -> Result<u32> {
    scope.ask(py, Job::Diameter, |searcher| {
        // The bounds of a cancelled job are never seen: its caller gets the signal's exception.
        let diameter = searcher.diameter(|_| match scope.token.is_cancelled() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })?;
        Ok(diameter.lower_bound())
    })
}
