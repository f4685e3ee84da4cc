//! A graph on its engine.

use crate::array::Array;
use crate::device::DeviceVector;
use crate::error::{Result, collect};
use crate::ids::{Chunk, Ids, columns};
use crate::placement::Placement;
use crate::running::{Unforked, briefly, enter};
use bfs_host::Column::Chunks;
use bfs_host::{Backend, DeviceGraph, Direction, Edges, Engine, Grid, Job, SearcherPool, Size};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use std::sync::OnceLock;

#[pyclass(frozen, module = "gpubfs._native")]
pub struct Graph {
    first: Unforked<SearcherPool>,
    /// Present if the graph waits on the CPU, and filled once it has gone where it was to be placed.
    moved: Option<Unforked<OnceLock<SearcherPool>>>,
    pub placement: Placement,
    grid: Option<Grid>,
    /// Last, so that the arrays outlive all that reads them.
    _borrowed: Option<[Py<DeviceVector>; 2]>,
}

impl Graph {
    /// A graph that is where it was to be placed.
    pub fn placed(graph: &DeviceGraph, placement: Placement) -> Self {
        Self {
            first: Unforked::new(SearcherPool::new(graph)),
            moved: None,
            placement,
            grid: None,
            _borrowed: None,
        }
    }

    /// `make` takes a graph to an engine, which is the CPU's if it `waits`.
    pub fn place(
        py: Python<'_>,
        placement: Placement,
        waits: bool,
        make: impl FnOnce(&Engine) -> bfs_host::Result<DeviceGraph> + Send,
    ) -> Result<Self> {
        briefly(py, || {
            let engine = match waits {
                true => Engine::cpu(),
                false => placement.engine()?,
            };
            Ok(Self {
                moved: waits.then(|| Unforked::new(OnceLock::new())),
                ..Self::placed(&make(&engine)?, placement)
            })
        })
    }

    pub fn of_host(py: Python<'_>, host: &bfs_host::Graph<'_>, on: Placement) -> Result<Self> {
        let size = Size::Graph(host.vertex_count(), host.arc_count(), host.direction());
        let mut graph = Self::place(py, on, on.waits(size)?, |engine| engine.upload(host))?;
        graph.grid = host.grid().cloned();
        Ok(graph)
    }

    fn of_edges(py: Python<'_>, on: Placement, waits: bool, edges: Edges) -> Result<(Self, Ids)> {
        let mut built = None;
        let graph = Self::place(py, on, waits, |engine| {
            Ok(built.insert(engine.build(&edges)?).graph().clone())
        })?;
        Ok((graph, Unforked::new(built.expect("it was built")).into()))
    }

    /// Those for `job`. A graph that waits moves if a GPU is faster for that, or if there is no job.
    pub fn searchers(&self, py: Python<'_>, job: Option<Job<'_>>) -> Result<&SearcherPool> {
        let Some(moved) = &self.moved else {
            return Ok(&self.first);
        };
        enter()?;
        let graph = self.first.graph();
        let size = Size::Graph(graph.vertex_count(), graph.arc_count(), graph.direction());
        if moved.get().is_none() && job.is_none_or(|job| job.faster_backend(size) == Backend::Gpu) {
            let uploaded = briefly(py, || {
                Ok(self.placement.engine()?.upload(&graph.download()?)?)
            })?;
            moved.get_or_init(|| SearcherPool::new(&uploaded));
        }
        Ok(moved.get().unwrap_or(&self.first))
    }
}

#[pymethods]
impl Graph {
    /// From columns of sources, targets and more vertices.
    #[staticmethod]
    fn build(
        py: Python<'_>,
        chunks: [Vec<Chunk<'_>>; 3],
        undirected: bool,
        placement: Placement,
    ) -> Result<(Self, Ids)> {
        let [sources, targets, more] = chunks.each_ref().map(|chunks| columns(chunks));
        let (sources, targets, more) = (Chunks(&sources?), Chunks(&targets?), Chunks(&more?));
        let (direction, ends) = (direction(undirected), 2 * sources.len());
        let most_vertices = (ends + more.len()).try_into().unwrap_or(u32::MAX);
        let size = Size::Graph(most_vertices, ends as u64, direction);
        let edges = Edges::new(sources, targets, direction).vertices(more);
        Self::of_edges(py, placement, placement.waits(size)?, edges)
    }

    /// The same for sources and targets that are on one GPU.
    #[staticmethod]
    fn build_on_device(
        py: Python<'_>,
        ends: [Py<DeviceVector>; 2],
        more: Vec<Chunk<'_>>,
        undirected: bool,
        automatic: bool,
    ) -> Result<(Self, Ids)> {
        let ([sources, targets], more) = (ends.each_ref().map(Py::get), columns(&more)?);
        let holder = Placement::on(sources.gpu, false);
        briefly(py, || Ok(holder.engine()?.wait_until_idle()?))?;
        let (placement, direction) = (Placement::on(sources.gpu, automatic), direction(undirected));
        // SAFETY: DLPack gives the lengths and the device, the writes have finished, and `ends`
        // keeps the columns until the build has read them.
        let edges = unsafe { Edges::on_device(sources.column(), targets.column(), direction) };
        Self::of_edges(py, placement, false, edges.vertices(Chunks(&more)))
    }

    /// Searches offsets and targets where they are, on one GPU.
    #[staticmethod]
    fn borrow(py: Python<'_>, arrays: [Py<DeviceVector>; 2], undirected: bool) -> Result<Self> {
        let [offsets, targets] = arrays.each_ref().map(Py::get);
        let csr = offsets.csr(targets, direction(undirected))?;
        let mut graph = Self::place(py, Placement::on(offsets.gpu, false), false, |engine| {
            engine.wait_until_idle()?;
            // SAFETY: DLPack gives the lengths and the device, the writes have finished, and the
            // graph keeps the arrays until last. `from_csr` tells the user not to change them.
            unsafe { engine.borrow_csr(csr) }
        })?;
        graph._borrowed = Some(arrays);
        Ok(graph)
    }

    /// The places of the edges that the graph lacks. `ends` has the two of each in turn.
    fn absent_edges(&self, py: Python<'_>, ends: PyReadonlyArray1<'_, u32>) -> Result<Vec<usize>> {
        let (edges, _) = ends.as_slice()?.as_chunks();
        let searchers = self.searchers(py, Some(Job::Searches(0)))?;
        briefly(py, || {
            Ok(searchers.with(|searcher| searcher.absent_edges(edges))?)
        })
    }

    /// Which cells are open, and the size, if this is a grid.
    fn open_cells(&self, py: Python<'_>) -> Result<Option<(Array<bool>, [u32; 3])>> {
        let Some(grid) = &self.grid else {
            return Ok(None);
        };
        let is_open = |vertex| grid.cell(vertex).is_some_and(|cell| grid.is_open(cell));
        let cells = py.detach(|| collect((0..self.vertex_count()).map(is_open)))?;
        Ok(Some((Array(cells), grid.size())))
    }

    /// `None` on the CPU.
    #[getter]
    fn gpu(&self, py: Python<'_>) -> Result<Option<u32>> {
        let backend = self.searchers(py, None)?.graph().backend();
        Ok(self.placement.gpu.filter(|_| backend == Backend::Gpu))
    }

    #[getter]
    pub fn vertex_count(&self) -> u32 {
        self.first.graph().vertex_count()
    }

    #[getter]
    fn arc_count(&self) -> u64 {
        self.first.graph().arc_count()
    }

    #[getter]
    fn directed(&self) -> bool {
        self.first.graph().direction() == Direction::Directed
    }

    #[getter]
    fn fallback_reason(&self, py: Python<'_>) -> Result<Option<String>> {
        let reason = self.searchers(py, None)?.graph().fallback_reason();
        Ok(reason.map(ToString::to_string))
    }
}

pub fn direction(undirected: bool) -> Direction {
    match undirected {
        true => Direction::Undirected,
        false => Direction::Directed,
    }
}
