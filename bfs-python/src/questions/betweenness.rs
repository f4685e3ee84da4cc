//! Betweenness centrality.

use super::{Array, Vertices};
use crate::error::Result;
use crate::scope::{Scope, within};
use bfs_host::{Betweenness, Job, Searcher};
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
    scope: &Scope,
    sources: Option<Sources<'_>>,
    edges: bool,
    endpoints: bool,
    normalized: bool,
) -> Result<(Array<f64>, Array, Array<f64>)> {
    let mut question = match &sources {
        None => Betweenness::exact(),
        Some(Sources::Given(all)) => Betweenness::from_sources(all.as_slice()?),
        &Some(Sources::Sample(count, seed)) => Betweenness::sample(count, seed),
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
    let question = within!(scope, question);
    let find = |searcher: &mut Searcher| Ok(searcher.betweenness(&question)?.into_parts());
    let (of_vertices, ends, of_edges) = scope.ask(py, Job::Betweenness(&question), find)?;
    let ends = Array(ends.into_flattened());
    Ok((Array(of_vertices), ends, Array(of_edges)))
}
