//! An independent search from each of many sources.

use super::{Array, Lists, Vertices};
use crate::error::Result;
use crate::scope::{Scope, within};
use bfs_host::{Batch, Job, Pairs, UNREACHED};
use numpy::PyReadwriteArray2;
use pyo3::prelude::*;
use std::ops::ControlFlow;

/// For each source: `reached`, `max_depth` and `depth_sum`; and `closeness` and `harmonic`.
#[pyfunction]
pub fn batch(
    py: Python<'_>,
    scope: &Scope,
    sources: Vertices<'_>,
) -> Result<(Array<u64>, Array<f64>)> {
    let sources = sources.as_slice()?;
    scope.ask(py, Job::Searches(sources.len() as u64), |searcher| {
        let (mut counts, mut centralities) = (Vec::new(), Vec::new());
        counts.try_reserve_exact(3 * sources.len())?;
        centralities.try_reserve_exact(2 * sources.len())?;
        searcher.batch(&within!(scope, Batch::new(sources)), |summary| {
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
    scope: &Scope,
    sources: Vertices<'_>,
) -> Result<((Array, Array), Array)> {
    let sources = sources.as_slice()?;
    scope.ask(py, Job::Searches(sources.len() as u64), |searcher| {
        let (mut levels, mut level_counts) = (Lists::default(), Vec::new());
        level_counts.try_reserve_exact(sources.len())?;
        searcher.batch(&within!(scope, Batch::new(sources)).levels(), |summary| {
            level_counts.push(summary.max_depth() + 1);
            (summary.levels().into_iter().flatten()).try_for_each(|level| levels.push(level))
        })?;
        Ok((levels.finish()?, Array(level_counts)))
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
        Ok(match targets {
            Some(targets) => {
                let pairs = within!(scope, Pairs::matrix(sources, targets));
                searcher.pairs(&pairs, |pair| add(&[pair.depth().unwrap_or(UNREACHED)]))?
            }
            None => {
                let batch = within!(scope, Batch::new(sources)).depths();
                searcher.batch(&batch, |search| add(search.depths().unwrap_or_default()))?
            }
        })
    })
}
