//! Distances and paths between given ends.

use super::{Array, Lists, Vertices};
use crate::error::Result;
use crate::graph::Graph;
use crate::limits::{Limits, limited};
use crate::running::{briefly, lock};
use bfs_host::{Pair, Pairs, ShortestPaths, UNREACHED};
use numpy::PyReadwriteArray2;
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::sync::Mutex;

/// The places of the edges that the graph lacks. `ends` has the two of each in turn.
#[pyfunction]
pub fn absent_edges(py: Python<'_>, graph: &Graph, ends: Vertices<'_>) -> Result<Vec<usize>> {
    let (edges, _) = ends.as_slice()?.as_chunks();
    graph.ask(py, 0, |searcher, _| Ok(searcher.absent_edges(edges)?))
}

/// The depth of each pair, and on request the paths end to end. `ends` has the source
/// and the target of each in turn.
#[pyfunction]
pub fn pairs(
    py: Python<'_>,
    graph: &Graph,
    limits: &Limits,
    ends: Vertices<'_>,
    paths: bool,
) -> Result<(Array, Array)> {
    let (ends, _) = ends.as_slice()?.as_chunks();
    graph.ask(py, ends.len(), |searcher, token| {
        let (mut depths, mut found) = (Vec::new(), Lists::default());
        depths.try_reserve_exact(ends.len())?;
        let pairs = limited!(Pairs::new(ends), limits, token);
        searcher.pairs(&if paths { pairs.paths() } else { pairs }, |distance| {
            depths.push(distance.depth().unwrap_or(UNREACHED));
            match paths {
                true => found.push(distance.path().unwrap_or_default()),
                false => ControlFlow::Continue(()),
            }
        })?;
        Ok((Array(depths), found.finish()?.0))
    })
}

/// Fills a row of `out` with the depth of each target, for each source.
#[pyfunction]
pub fn pair_matrix(
    py: Python<'_>,
    graph: &Graph,
    limits: &Limits,
    sources: Vertices<'_>,
    targets: Vertices<'_>,
    mut out: PyReadwriteArray2<'_, u32>,
) -> Result<()> {
    let (sources, targets) = (sources.as_slice()?, targets.as_slice()?);
    let mut cells = out.as_slice_mut()?.iter_mut();
    graph.ask(py, cells.len(), |searcher, token| {
        let matrix = limited!(Pairs::matrix(sources, targets), limits, token);
        Ok(searcher.pairs(&matrix, |distance| {
            if let Some(cell) = cells.next() {
                *cell = distance.depth().unwrap_or(UNREACHED);
            }
            ControlFlow::Continue(())
        })?)
    })
}

#[pyfunction]
pub fn all_paths(
    py: Python<'_>,
    graph: &Graph,
    limits: &Limits,
    source: u32,
    target: u32,
) -> Result<Paths> {
    graph.ask(py, 1, |searcher, token| {
        let all = searcher.shortest_paths(&limited!(Pair::new(source, target), limits, token))?;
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
