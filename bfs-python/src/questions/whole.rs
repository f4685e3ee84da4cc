//! Questions about the whole graph.

use super::Array;
use crate::error::Result;
use crate::graph::Graph;
use pyo3::prelude::*;
use std::ops::ControlFlow;

/// The number of each vertex's component.
#[pyfunction]
pub fn components(py: Python<'_>, graph: &Graph) -> Result<Array> {
    graph.ask(py, 1, |searcher, _| {
        Ok(Array(searcher.components()?.into_labels()))
    })
}

#[pyfunction]
pub fn diameter(py: Python<'_>, graph: &Graph) -> Result<u32> {
    let searches = graph.vertex_count() as usize;
    graph.ask(py, searches, |searcher, token| {
        // The bounds of a cancelled job are never seen: its caller gets the signal's exception.
        let diameter = searcher.diameter(|_| match token.is_cancelled() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })?;
        Ok(diameter.lower_bound())
    })
}
