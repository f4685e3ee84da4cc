//! Graphs in host memory, from files, generators and arrays.

use crate::array::Array;
use crate::error::{Result, collect};
use crate::ids::Ids;
use crate::placement::Placement;
use crate::reading::{ReadOptions, keyword};
use crate::running::abandonably;
use bfs_host::{Connectivity, Direction, Graph, Grid, Size};
use numpy::{Element, PyReadonlyArray1};
use pyo3::prelude::*;
use std::path::PathBuf;

#[pyclass(frozen, module = "gpubfs._native")]
pub struct HostGraph(pub Graph<'static>);

#[derive(IntoPyObject)]
enum Read {
    OnHost(HostGraph),
    OnGpu(crate::graph::Graph),
}

#[pymethods]
impl HostGraph {
    /// A GPU that the graph is to go to builds it and keeps it.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        options: ReadOptions,
        placement: Placement,
    ) -> Result<(Read, Ids, Vec<String>)> {
        let reader = options.reader()?;
        abandonably(py, move |fate| {
            let file = path.metadata().ok().filter(|file| file.is_file());
            let waits = file.is_some_and(|file| placement.waits(Size::EdgeFile(file.len())));
            let builds = placement.gpu.is_some() && !waits;
            let offer = move |_| (builds && fate.insist()).then(|| placement.engine())?.ok();
            let dataset = reader.build_on(offer).open(path)?;
            let warnings = dataset.typed_warnings().iter();
            let warnings = warnings.map(|warning| warning.spelt(keyword)).collect();
            let graph = match dataset.on_gpu() {
                Some(built) => Read::OnGpu(crate::graph::Graph::placed(built, placement)),
                None => Read::OnHost(Self(dataset.graph().clone())),
            };
            Ok((graph, dataset.ids().clone().into(), warnings))
        })
    }

    #[staticmethod]
    fn generate(py: Python<'_>, generator: &str, seed: u64) -> Result<Self> {
        let generator = generator.parse()?;
        abandonably(py, move |_| Ok(Self(Graph::generate(generator, seed)?)))
    }

    #[staticmethod]
    fn from_csr(
        py: Python<'_>,
        offsets: PyReadonlyArray1<'_, u64>,
        targets: PyReadonlyArray1<'_, u32>,
        undirected: bool,
    ) -> Result<Self> {
        let (offsets, targets) = (copy(&offsets)?, copy(&targets)?);
        let check = move || Graph::from_owned_csr(offsets, targets, direction(undirected));
        abandonably(py, |_| Ok(Self(check()?)))
    }

    /// `cells` has a bit for each cell, in vertex order from the lowest bit.
    #[staticmethod]
    fn from_grid(
        py: Python<'_>,
        size: [u32; 3],
        cells: PyReadonlyArray1<'_, u8>,
        diagonal: bool,
    ) -> Result<Self> {
        let bytes = copy(&cells)?.into_iter();
        let mut bits = bytes.flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 != 0));
        let connectivity = [Connectivity::Faces, Connectivity::All][usize::from(diagonal)];
        abandonably(py, move |_| {
            let grid = Grid::new(size, connectivity, |_| bits.next() == Some(true))?;
            Ok(Self(Graph::from_grid(grid)))
        })
    }

    fn to_undirected(&self, py: Python<'_>) -> Result<Self> {
        let graph = self.0.clone();
        abandonably(py, move |_| Ok(Self(graph.to_undirected()?)))
    }

    #[getter]
    fn vertex_count(&self) -> u32 {
        self.0.vertex_count()
    }

    #[getter]
    fn grid_size(&self) -> Option<[u32; 3]> {
        self.0.grid().map(Grid::size)
    }

    /// Which cells are open, or nothing if this is not a grid.
    fn open_cells(&self, py: Python<'_>) -> Result<Array<bool>> {
        let Some(grid) = self.0.grid() else {
            return Ok(Array(Vec::new()));
        };
        let is_open = |vertex| grid.cell(vertex).is_some_and(|cell| grid.is_open(cell));
        py.detach(|| collect((0..self.0.vertex_count()).map(is_open)).map(Array))
    }
}

pub fn direction(undirected: bool) -> Direction {
    match undirected {
        true => Direction::Undirected,
        false => Direction::Directed,
    }
}

/// Work that may be abandoned cannot borrow.
fn copy<T: Element + Copy>(array: &PyReadonlyArray1<'_, T>) -> Result<Vec<T>> {
    collect(array.as_slice()?.iter().copied())
}
