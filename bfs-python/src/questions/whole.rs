//! Questions about the whole graph.

use super::Array;
use crate::error::Result;
use crate::graph::{Graph, Job};
use pyo3::prelude::*;
use std::ops::ControlFlow;

/// The number of each vertex's component.
#[pyfunction]
pub fn components(py: Python<'_>, graph: &Graph) -> Result<Array> {
    graph.ask(py, Job::for_cpu(1), |searcher, _| {
        Ok(Array(searcher.components()?.into_labels()))
    })
}

#[pyfunction]
pub fn diameter(py: Python<'_>, graph: &Graph) -> Result<u32> {
    let job = Job::for_cpu(graph.vertex_count() as usize);
    graph.ask(py, job, |searcher, token| {
        // The bounds of a cancelled job are never seen: its caller gets the signal's exception.
        let diameter = searcher.diameter(|_| match token.is_cancelled() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })?;
        Ok(diameter.lower_bound())
    })
}
