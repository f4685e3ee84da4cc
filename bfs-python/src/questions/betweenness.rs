//! Betweenness centrality.

use super::{Array, Vertices};
use crate::error::Result;
use crate::graph::Graph;
use crate::limits::{Limits, limited};
use bfs_host::{Betweenness, Error};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// The sources; or the size and the seed of a sample.
#[derive(FromPyObject)]
pub enum Sources<'py> {
    Given(Vertices<'py>),
    Sample(u32, u64),
}

/// The score of each vertex; and on request the two ends of each edge in turn, and their scores.
#[pyfunction]
pub fn betweenness(
    py: Python<'_>,
    graph: &Graph,
    limits: &Limits,
    sources: Option<Sources<'_>>,
    edges: bool,
    endpoints: bool,
    normalized: bool,
) -> Result<(Array<f64>, Array, Array<f64>)> {
    let (mut question, searches) = match &sources {
        None => (Betweenness::exact(), graph.vertex_count() as usize),
        Some(Sources::Given(all)) => (Betweenness::from_sources(all.as_slice()?), all.len()?),
        &Some(Sources::Sample(count, seed)) => (Betweenness::sample(count, seed), count as usize),
    };
    if edges {
        question = question.edges();
    }
    if endpoints {
        question = question.endpoints();
    }
    if !normalized {
        question = question.unnormalized();
    }
    graph.ask(py, searches, |searcher, token| {
        let scores = match searcher.betweenness(&limited!(question, limits, token)) {
            Err(error @ (Error::OutOfDeviceMemory { .. } | Error::InEdgesDropped))
                if graph.gpu.is_some() =>
            {
                let advice = r#"a graph that is made with device="cpu" needs no room on the GPU"#;
                return Err(PyMemoryError::new_err(format!("{error}; {advice}")).into());
            }
            outcome => outcome?,
        };
        let (of_vertices, ends, of_edges) = scores.into_parts();
        Ok((
            Array(of_vertices),
            Array(ends.into_flattened()),
            Array(of_edges),
        ))
    })
}
