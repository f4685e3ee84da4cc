//! An independent search from each of many sources.

use super::{Array, Vertices, append};
use crate::error::Result;
use crate::scope::{Scope, within};
use bfs_host::{Batch, Job, Pairs, UNREACHED};
use numpy::PyReadwriteArray2;
use pyo3::prelude::*;
use std::ops::ControlFlow;

/// For each source: `reached`, `max_depth` and `depth_sum`; and `closeness` and `harmonic`.
#[pyfunction]
pub fn batch(py: Python, scope: &Scope, sources: Vertices) -> Result<(Array<u64>, Array<f64>)> {
    let sources = sources.as_slice()?;
    scope.ask(py, Job::Searches(sources.len() as u64), |searcher| {
        let (mut counts, mut centralities) = (Vec::new(), Vec::new());
        counts.try_reserve_exact(3 * sources.len())?;
        centralities.try_reserve_exact(2 * sources.len())?;
        searcher.batch(&within!(scope, Batch::new(sources)), |summary| {
            counts.extend([summary.reached(), summary.max_depth()].map(u64::from));
            counts.push(summary.depth_sum());
            centralities.extend([summary.closeness(), summary.harmonic()]);
            ControlFlow::Continue(())
        })?;
        Ok((Array(counts), Array(centralities)))
    })
}

/// The levels of every search, end to end; their sizes; and how many each search has.
#[pyfunction]
pub fn neighborhoods(py: Python<'_>, scope: &Scope, sources: Vertices<'_>) -> Result<[Array; 3]> {
    let sources = sources.as_slice()?;
    scope.ask(py, Job::Searches(sources.len() as u64), |searcher| {
        let (mut vertices, mut sizes, mut level_counts) = (Ok(vec![]), Ok(vec![]), vec![]);
        level_counts.try_reserve_exact(sources.len())?;
        searcher.batch(&within!(scope, Batch::new(sources)).levels(), |summary| {
            level_counts.push(summary.max_depth() + 1);
            append(&mut sizes, summary.level_sizes())?;
            (summary.levels().into_iter().flatten())
                .try_for_each(|level| append(&mut vertices, level))
        })?;
        Ok([vertices?, sizes?, level_counts].map(Array))
    })
}

/// Fills a row of `out` for each source, with the depth of each target or else of every vertex.
#[pyfunction]
pub fn matrix(
    py: Python<'_>,
    scope: &Scope,
    sources: Vertices<'_>,
    targets: Option<Vertices<'_>>,
    mut out: PyReadwriteArray2<'_, u32>,
) -> Result<()> {
    let (sources, mut cells) = (sources.as_slice()?, out.as_slice_mut()?);
    let targets = targets.as_ref().map(Vertices::as_slice).transpose()?;
    let job = Job::Searches(targets.map_or(sources.len(), |_| cells.len()) as u64);
    let mut add = |depths: &[u32]| {
        if let Some(place) = cells.split_off_mut(..depths.len()) {
            place.copy_from_slice(depths);
        }
        ControlFlow::Continue(())
    };
    scope.ask(py, job, |searcher| {
        let asked = match targets {
            Some(targets) => {
                let pairs = within!(scope, Pairs::matrix(sources, targets));
                searcher.pairs(&pairs, |pair| add(&[pair.depth().unwrap_or(UNREACHED)]))
            }
            None => {
                let batch = within!(scope, Batch::new(sources)).depths();
                searcher.batch(&batch, |search| add(search.depths().unwrap_or_default()))
            }
        };
        Ok(asked?)
    })
}
