//! Graphs from files, generators and arrays in host memory.

use crate::error::{Result, copy};
use crate::graph::{Graph, direction};
use crate::ids::Ids;
use crate::placement::Placement;
use crate::reading::{keyword, reader};
use crate::running::abandonably;
use bfs_host::{Connectivity, Grid, Size};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::path::PathBuf;

type HostGraph = bfs_host::Graph<'static>;

/// Offsets, targets, and whether each edge is listed at both of its ends.
pub type Csr<'py> = (PyReadonlyArray1<'py, u64>, PyReadonlyArray1<'py, u32>, bool);

/// Also gives the reader's warnings. A GPU that the graph is to go to builds it and keeps it.
#[pyfunction]
pub fn read(
    path: PathBuf,
    options: &Bound<'_, PyDict>,
    on: Placement,
) -> Result<(Graph, Ids, Vec<String>)> {
    let (py, reader) = (options.py(), reader(options)?);
    let dataset = abandonably(py, move |fate| {
        let file = path.metadata().ok().filter(|file| file.is_file());
        let waits = file.map_or(Ok(false), |file| on.waits(Size::EdgeFile(file.len())))?;
        let builds = on.gpu.is_some() && !waits;
        let offer = move |_| (builds && fate.insist()).then(|| on.engine())?.ok();
        Ok(reader.build_on(offer).open(path)?)
    })?;
    let graph = match dataset.on_gpu() {
        Some(built) => Graph::placed(built, on),
        None => Graph::of_host(py, dataset.graph(), on)?,
    };
    let warnings = dataset.typed_warnings().iter();
    let warnings = warnings.map(|warning| warning.spelt(keyword)).collect();
    Ok((graph, dataset.ids().clone().into(), warnings))
}

#[pyfunction]
pub fn generate(py: Python<'_>, generator: &str, seed: u64, on: Placement) -> Result<Graph> {
    let generator = generator.parse()?;
    let host = abandonably(py, move |_| Ok(HostGraph::generate(generator, seed)?))?;
    Graph::of_host(py, &host, on)
}

/// With `mirrors`, every edge is made to lead both ways.
#[pyfunction]
pub fn from_csr(py: Python<'_>, csr: Csr<'_>, mirrors: bool, on: Placement) -> Result<Graph> {
    let mut host = checked(py, csr)?;
    if mirrors {
        host = abandonably(py, move |_| Ok(host.to_undirected()?))?;
    }
    Graph::of_host(py, &host, on)
}

/// `cells` has a bit for each cell, in vertex order from the lowest bit.
#[pyfunction]
pub fn from_grid(
    size: [u32; 3],
    cells: PyReadonlyArray1<'_, u8>,
    diagonal: bool,
    on: Placement,
) -> Result<Graph> {
    let bytes = copy(cells.as_slice()?)?.into_iter();
    let mut bits = bytes.flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 != 0));
    let connectivity = [Connectivity::Faces, Connectivity::All][usize::from(diagonal)];
    let host = abandonably(cells.py(), move |_| {
        let grid = Grid::new(size, connectivity, |_| bits.next() == Some(true))?;
        Ok(HostGraph::from_grid(grid))
    })?;
    Graph::of_host(cells.py(), &host, on)
}

/// The arrays are copied, as work that may be abandoned cannot borrow.
pub fn checked(py: Python<'_>, (offsets, targets, undirected): Csr<'_>) -> Result<HostGraph> {
    let (offsets, targets) = (copy(offsets.as_slice()?)?, copy(targets.as_slice()?)?);
    let check = move || HostGraph::from_owned_csr(offsets, targets, direction(undirected));
    abandonably(py, |_| Ok(check()?))
}
