//! Distances and paths between given ends.

use super::{Array, Vertices, append};
use crate::error::Result;
use crate::running::{briefly, lock};
use crate::scope::{Scope, within};
use bfs_host::{Job, Pair, Pairs, ShortestPaths, UNREACHED};
use pyo3::prelude::*;
use std::sync::Mutex;

/// The depth of each pair, and on request the paths end to end. `ends` has the source
/// and the target of each in turn.
#[pyfunction]
pub fn pairs(py: Python<'_>, scope: &Scope, ends: Vertices<'_>, paths: bool) -> Result<[Array; 2]> {
    let (ends, _) = ends.as_slice()?.as_chunks();
    scope.ask(py, Job::Searches(ends.len() as u64), |searcher| {
        let (mut depths, mut found) = (Vec::new(), Ok(Vec::new()));
        depths.try_reserve_exact(ends.len())?;
        let pairs = within!(scope, Pairs::new(ends));
        searcher.pairs(&if paths { pairs.paths() } else { pairs }, |distance| {
            depths.push(distance.depth().unwrap_or(UNREACHED));
            append(&mut found, distance.path().unwrap_or_default())
        })?;
        Ok([depths, found?].map(Array))
    })
}

#[pyfunction]
pub fn all_paths(py: Python<'_>, scope: &Scope, source: u32, target: u32) -> Result<Paths> {
    scope.ask(py, Job::Searches(1), |searcher| {
        let all = searcher.shortest_paths(&within!(scope, Pair::new(source, target)))?;
        let left = Mutex::new(Box::new(all.iter()) as _);
        Ok(Paths { all, left })
    })
}

/// An iterator over the shortest paths of one pair.
#[pyclass(frozen, module = "gpubfs._native")]
pub struct Paths {
    all: ShortestPaths,
    left: Mutex<Box<dyn Iterator<Item = Vec<u32>> + Send>>,
}

#[pymethods]
impl Paths {
    /// How many there are in all, in decimal.
    fn count(&self, py: Python<'_>) -> Result<String> {
        briefly(py, || Ok(self.all.count()))
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> Result<Option<Array>> {
        briefly(py, || Ok(lock(&self.left).next().map(Array)))
    }
}
