//! An independent search from each of many sources.

use super::{Array, Lists, Vertices};
use crate::error::Result;
use crate::graph::Graph;
use crate::limits::{Limits, limited};
use bfs_host::Batch;
use numpy::PyReadwriteArray2;
use pyo3::prelude::*;
use std::ops::ControlFlow;

/// For each source: `reached`, `max_depth` and `depth_sum`; and `closeness` and `harmonic`.
#[pyfunction]
pub fn batch(
    py: Python<'_>,
    graph: &Graph,
    limits: &Limits,
    sources: Vertices<'_>,
) -> Result<(Array<u64>, Array<f64>)> {
    let sources = sources.as_slice()?;
    graph.ask(py, sources.len(), |searcher, token| {
        let (mut counts, mut centralities) = (Vec::new(), Vec::new());
        counts.try_reserve_exact(3 * sources.len())?;
        centralities.try_reserve_exact(2 * sources.len())?;
        searcher.batch(&limited!(Batch::new(sources), limits, token), |summary| {
            counts.extend([
                summary.reached().into(),
                summary.max_depth().into(),
                summary.depth_sum(),
            ]);
            centralities.extend([summary.closeness(), summary.harmonic()]);
            ControlFlow::Continue(())
        })?;
        Ok((Array(counts), Array(centralities)))
    })
}

/// The levels of every search, end to end, with their sizes; and how many each search has.
#[pyfunction]
pub fn neighborhoods(
    py: Python<'_>,
    graph: &Graph,
    limits: &Limits,
    sources: Vertices<'_>,
) -> Result<((Array, Array), Array)> {
    let sources = sources.as_slice()?;
    graph.ask(py, sources.len(), |searcher, token| {
        let (mut levels, mut level_counts) = (Lists::default(), Vec::new());
        level_counts.try_reserve_exact(sources.len())?;
        searcher.batch(
            &limited!(Batch::new(sources), limits, token).levels(),
            |summary| {
                level_counts.push(summary.max_depth() + 1);
                (summary.levels().into_iter().flatten()).try_for_each(|level| levels.push(level))
            },
        )?;
        Ok((levels.finish()?, Array(level_counts)))
    })
}

/// Fills a row of `out` with the depth of every vertex, for each source.
#[pyfunction]
pub fn depth_matrix(
    py: Python<'_>,
    graph: &Graph,
    limits: &Limits,
    sources: Vertices<'_>,
    mut out: PyReadwriteArray2<'_, u32>,
) -> Result<()> {
    let (sources, out) = (sources.as_slice()?, out.as_slice_mut()?);
    let mut rows = out.chunks_exact_mut(graph.vertex_count().max(1) as usize);
    graph.ask(py, sources.len(), |searcher, token| {
        Ok(searcher.batch(
            &limited!(Batch::new(sources), limits, token).depths(),
            |summary| {
                if let Some((row, depths)) = rows.next().zip(summary.depths()) {
                    row.copy_from_slice(depths);
                }
                ControlFlow::Continue(())
            },
        )?)
    })
}
