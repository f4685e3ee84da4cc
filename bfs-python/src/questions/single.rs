//! One search, from all of its sources at once.

use super::{Array, Vertices};
use crate::device::DeviceArray;
use crate::error::{Result, collect};
use crate::graph::Graph;
use crate::limits::{Limits, limited};
use bfs_host::{CancelToken, DeviceBuffers, Query, UNREACHED, Visit};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::iter::repeat_n;

fn query<'a>(
    sources: &'a [u32],
    limits: &'a Limits,
    reverse: bool,
    token: &CancelToken,
) -> Query<'a> {
    let query = limited!(Query::new(sources), limits, token);
    if reverse { query.reverse() } else { query }
}

/// The depth, and on request the parent, of every vertex.
#[pyfunction]
pub fn depths(
    py: Python<'_>,
    graph: &Graph,
    sources: Vertices<'_>,
    limits: &Limits,
    reverse: bool,
    parents: bool,
) -> Result<(Array, Option<Array>)> {
    let sources = sources.as_slice()?;
    graph.ask(py, 1, |searcher, token| {
        let query = query(sources, limits, reverse, token);
        let search = searcher.search(&if parents { query.parents() } else { query })?;
        let parents = parents.then(|| search.parents()).transpose()?;
        Ok((Array(search.depths()?), parents.map(Array)))
    })
}

/// The same, into new arrays from the graph's `device_array`.
#[pyfunction]
pub fn depths_into(
    py: Python<'_>,
    graph: &Graph,
    sources: Vertices<'_>,
    limits: &Limits,
    reverse: bool,
    depths: &DeviceArray,
    parents: Option<&DeviceArray>,
) -> Result<()> {
    if !graph.owns(depths) || !parents.is_none_or(|parents| graph.owns(parents)) {
        return Err(PyValueError::new_err("the array is another graph's").into());
    }
    let query = query(sources.as_slice()?, limits, reverse, &CancelToken::new());
    let buffers = DeviceBuffers::new(depths.address());
    let buffers = parents.map_or(buffers, |parents| buffers.parents(parents.address()));
    graph.ask_at_once(py, |searcher| {
        // SAFETY: the graph's pool made the buffers, on its device and of its length, and the
        // package shows them to nobody before this returns.
        unsafe { searcher.search_into(&query, buffers) }?;
        Ok(())
    })
}

/// The reached vertices by depth, the level sizes, and on request their parents and sources.
#[pyfunction]
pub fn visits(
    py: Python<'_>,
    graph: &Graph,
    sources: Vertices<'_>,
    targets: Option<Vertices<'_>>,
    limits: &Limits,
    reverse: bool,
    labels: (bool, bool),
) -> Result<(Array, Array, Option<Array>, Option<Array>)> {
    let (parents, nearest_sources) = labels;
    let sources = sources.as_slice()?;
    let targets = targets.as_ref().map(Vertices::as_slice).transpose()?;
    graph.ask(py, 1, |searcher, token| {
        let mut query = query(sources, limits, reverse, token);
        if let Some(targets) = targets {
            query = query.targets(targets);
        }
        if parents {
            query = query.parents();
        }
        if nearest_sources {
            query = query.nearest_sources();
        }
        let search = searcher.search(&query)?;
        let level_sizes = Array(collect(search.level_sizes().iter().copied())?);
        if !parents && !nearest_sources {
            let mut vertices = collect(repeat_n(0, search.reached() as usize))?;
            search.levels_into(&mut vertices)?;
            return Ok((Array(vertices), level_sizes, None, None));
        }
        let visits = search.visits()?;
        let column = |label: fn(&Visit) -> Option<u32>| {
            collect(visits.iter().map(|visit| label(visit).unwrap_or(UNREACHED))).map(Array)
        };
        Ok((
            column(|visit| Some(visit.vertex))?,
            level_sizes,
            parents.then(|| column(|visit| visit.parent)).transpose()?,
            (nearest_sources.then(|| column(|visit| visit.nearest_source))).transpose()?,
        ))
    })
}

/// A shortest path from any of the sources to any of the targets.
#[pyfunction]
pub fn nearest_path(
    py: Python<'_>,
    graph: &Graph,
    sources: Vertices<'_>,
    targets: Vertices<'_>,
    limits: &Limits,
) -> Result<Option<Array>> {
    let (sources, targets) = (sources.as_slice()?, targets.as_slice()?);
    graph.ask(py, 1, |searcher, token| {
        let query = query(sources, limits, false, token).targets(targets);
        Ok(searcher.search(&query)?.path()?.map(Array))
    })
}
