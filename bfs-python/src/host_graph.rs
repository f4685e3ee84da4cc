//! Graphs in host memory, from files, generators and arrays.

use crate::error::{Result, collect};
use crate::ids::FileIds;
use crate::running::abandonably;
use bfs_host::io::Reader;
use bfs_host::{Connectivity, Direction, Graph, Grid};
use numpy::{Element, PyReadonlyArray1};
use pyo3::prelude::*;
use std::path::PathBuf;

#[pyclass(frozen, module = "gpubfs._native")]
pub struct HostGraph(pub Graph<'static>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct ReadOptions {
    format: Option<String>,
    columns: Option<[String; 2]>,
    header: Option<bool>,
    comments: Option<bool>,
    member: Option<String>,
    undirected: bool,
    numeric_ids: bool,
    skip_incomplete: bool,
    strict: bool,
    diagonal: Option<bool>,
}

impl ReadOptions {
    fn reader(self) -> Result<Reader> {
        let mut reader = Reader::new();
        if let Some(format) = self.format {
            reader = reader.format(format.parse()?);
        }
        if let Some([source, target]) = self.columns {
            reader = reader.columns(source, target);
        }
        if let Some(present) = self.header {
            reader = reader.header(present);
        }
        if let Some(present) = self.comments {
            reader = reader.comments(present);
        }
        if let Some(member) = self.member {
            reader = reader.member(member);
        }
        if let Some(diagonal) = self.diagonal {
            reader = reader.connectivity(connectivity(diagonal));
        }
        let switches: [(bool, fn(_) -> _); _] = [
            (self.undirected, Reader::undirected),
            (self.numeric_ids, Reader::numeric_ids),
            (self.skip_incomplete, Reader::skip_incomplete),
            (self.strict, Reader::strict),
        ];
        let switched_on = switches.into_iter().filter(|(is_on, _)| *is_on);
        Ok(switched_on.fold(reader, |reader, (_, switch)| switch(reader)))
    }
}

#[pymethods]
impl HostGraph {
    #[staticmethod]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        options: ReadOptions,
    ) -> Result<(Self, FileIds, Vec<String>)> {
        let reader = options.reader()?;
        abandonably(py, move || {
            let dataset = reader.open(path)?;
            let warnings = dataset.warnings().to_vec();
            Ok((
                Self(dataset.graph().clone()),
                FileIds::of(&dataset)?,
                warnings,
            ))
        })
    }

    #[staticmethod]
    fn generate(py: Python<'_>, generator: &str, seed: u64) -> Result<Self> {
        let generator = generator.parse()?;
        abandonably(py, move || Ok(Self(Graph::generate(generator, seed)?)))
    }

    #[staticmethod]
    fn from_edges(
        py: Python<'_>,
        vertex_count: u32,
        sources: PyReadonlyArray1<'_, u32>,
        targets: PyReadonlyArray1<'_, u32>,
        undirected: bool,
    ) -> Result<Self> {
        let edges = copy(&sources)?.into_iter().zip(copy(&targets)?);
        let build = move || Graph::from_edges(vertex_count, edges, direction(undirected));
        abandonably(py, || Ok(Self(build()?)))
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
        abandonably(py, || Ok(Self(check()?)))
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
        abandonably(py, move || {
            let grid = Grid::new(size, connectivity(diagonal), |_| bits.next() == Some(true))?;
            Ok(Self(Graph::from_grid(grid)))
        })
    }

    fn to_undirected(&self, py: Python<'_>) -> Result<Self> {
        let graph = self.0.clone();
        abandonably(py, move || Ok(Self(graph.to_undirected()?)))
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
    fn open_cells<'py>(&self, py: Python<'py>) -> Result<Bound<'py, numpy::PyArray1<bool>>> {
        let cells = py.detach(|| {
            self.0.grid().map_or(Ok(Vec::new()), |grid| {
                let is_open = |vertex| grid.cell(vertex).is_some_and(|cell| grid.is_open(cell));
                collect((0..self.0.vertex_count()).map(is_open))
            })
        })?;
        Ok(numpy::PyArray1::from_vec(py, cells))
    }
}

pub fn direction(undirected: bool) -> Direction {
    match undirected {
        true => Direction::Undirected,
        false => Direction::Directed,
    }
}

fn connectivity(diagonal: bool) -> Connectivity {
    match diagonal {
        true => Connectivity::All,
        false => Connectivity::Faces,
    }
}

/// Work that may be abandoned cannot borrow.
fn copy<T: Element + Copy>(array: &PyReadonlyArray1<'_, T>) -> Result<Vec<T>> {
    collect(array.as_slice()?.iter().copied())
}
