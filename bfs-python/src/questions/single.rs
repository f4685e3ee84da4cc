//! One search, from all of its sources at once.

use super::{Array, Vertices};
use crate::device::DeviceArray;
use crate::error::{Result, collect, copy};
use crate::running::briefly;
use crate::scope::{Scope, within};
use bfs_host::{Job, Pair, Query, Searcher, UNREACHED, Visit};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::iter::repeat_n;

/// Up to this length, NumPy's allocator has memory at hand that needs neither paging in nor
/// clearing. Longer arrays are always new, and the library pages those in faster.
const RECYCLED_LEN: u32 = 1 << 22;

/// The depth, and on request the parent, of every vertex.
#[pyfunction]
pub fn depths<'py>(
    py: Python<'py>,
    scope: &Scope,
    sources: Vertices<'_>,
    parents: bool,
) -> Result<(Bound<'py, PyArray1<u32>>, Option<Array>)> {
    let (sources, len) = (sources.as_slice()?, scope.graph.get().vertex_count());
    // SAFETY: the array is returned only once the search has written all of it.
    let recycled = (len <= RECYCLED_LEN).then(|| unsafe { PyArray1::new(py, len as usize, false) });
    let mut lent = recycled.as_ref().map(PyArrayMethods::readwrite);
    let room = lent.as_mut().map(|array| array.as_slice_mut());
    let room = room.transpose()?;
    let (depths, parents) = scope.ask(py, Job::Searches(1), |searcher| {
        let query = within!(scope, Query::new(sources));
        let search = searcher.search(&if parents { query.parents() } else { query })?;
        let parents = parents.then(|| search.parents()).transpose()?;
        let depths = match room {
            Some(room) => search.depths_into(room).map(|()| Vec::new())?,
            None => search.depths()?,
        };
        Ok((depths, parents.map(Array)))
    })?;
    drop(lent);
    let depths = recycled.unwrap_or_else(|| PyArray1::from_vec(py, depths));
    Ok((depths, parents))
}

/// The same, as arrays of that shape on the GPU. It runs on the calling thread, with no delay.
#[pyfunction]
pub fn device_depths(
    py: Python<'_>,
    scope: &Scope,
    sources: Vertices<'_>,
    parents: bool,
    shape: Vec<i64>,
) -> Result<(DeviceArray, Option<DeviceArray>)> {
    let query = within!(scope, Query::new(sources.as_slice()?));
    let query = if parents { query.parents() } else { query };
    let search = |searcher: &mut Searcher| Ok(searcher.search_to_device(&query)?);
    let graph = scope.graph.get();
    if shape.iter().product::<i64>() != i64::from(graph.vertex_count()) {
        return Err(PyValueError::new_err("the shape is not that of the graph").into());
    }
    let searchers = graph.searchers(py, None)?;
    let (depths, parents) = briefly(py, || searchers.with(search))?;
    let shaped = |array| DeviceArray::new(array, graph.placement.gpu.unwrap_or(0), &shape);
    Ok((shaped(depths), parents.map(shaped)))
}

/// The reached vertices by depth, the level sizes, and on request their parents and sources.
#[pyfunction]
pub fn visits(
    py: Python<'_>,
    scope: &Scope,
    sources: Vertices<'_>,
    targets: Option<Vertices<'_>>,
    parents: bool,
    nearest_sources: bool,
) -> Result<(Array, Array, Option<Array>, Option<Array>)> {
    let sources = sources.as_slice()?;
    let targets = targets.as_ref().map(Vertices::as_slice).transpose()?;
    scope.ask(py, Job::Searches(1), |searcher| {
        let mut query = within!(scope, Query::new(sources));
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
        let level_sizes = Array(copy(search.level_sizes())?);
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
pub fn path(
    py: Python<'_>,
    scope: &Scope,
    sources: Vertices<'_>,
    targets: Vertices<'_>,
) -> Result<Option<Array>> {
    let (sources, targets) = (sources.as_slice()?, targets.as_slice()?);
    scope.ask(py, Job::Searches(1), |searcher| {
        if let (&[source], &[target]) = (sources, targets) {
            let route = searcher.pair(&within!(scope, Pair::new(source, target)))?;
            return route.path().map(|path| copy(path).map(Array)).transpose();
        }
        let query = within!(scope, Query::new(sources)).targets(targets);
        Ok(searcher.search(&query)?.path()?.map(Array))
    })
}
