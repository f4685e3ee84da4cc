//! A graph on its engine.

use crate::device::DeviceVector;
use crate::engines::engine;
use crate::error::Result;
use crate::host_graph::{HostGraph, direction};
use crate::ids::{Chunk, Ids, columns};
use crate::running::{Unforked, briefly, cancellably};
use bfs_host::Column::Chunks;
use bfs_host::{Backend, CancelToken, DeviceGraph, Direction, Edges, Searcher, SearcherPool};
use pyo3::prelude::*;

/// Searches over fewer vertices and arcs than this, in all, end within milliseconds.
const BRIEF_WORK: u64 = 1 << 20;
/// On a GPU, one search of so many vertices usually ends sooner than a thread would start.
const BRIEF_GPU_VERTICES: u32 = 1 << 22;

#[pyclass(frozen, module = "gpubfs._native")]
pub struct Graph {
    pub searchers: Unforked<SearcherPool>,
    /// `None` on the CPU.
    #[pyo3(get)]
    pub gpu: Option<u32>,
    /// Last, so that the arrays outlive all that reads them.
    _borrowed: Option<[Py<DeviceVector>; 2]>,
}

impl Graph {
    pub fn assemble(graph: &DeviceGraph, gpu: Option<u32>) -> Self {
        Self {
            searchers: Unforked::new(SearcherPool::new(graph)),
            gpu: gpu.filter(|_| graph.backend() == Backend::Gpu),
            _borrowed: None,
        }
    }

    fn of_edges(edges: Edges<'_>, gpu: Option<u32>, automatic: bool) -> Result<(Self, Ids)> {
        let built = engine(gpu, automatic)?.build(&edges)?;
        Ok((Self::assemble(built.graph(), gpu), built.into()))
    }

    /// Runs `work`, of at most so many `searches`, without the GIL until a signal cancels it.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        searches: usize,
        work: impl FnOnce(&mut Searcher, &CancelToken) -> Result<T> + Send,
    ) -> Result<T> {
        let run = |token: &CancelToken| self.searchers.with(|searcher| work(searcher, token));
        let size = u64::from(self.vertex_count()) + self.arc_count();
        let is_brief = size.saturating_mul(searches as u64) < BRIEF_WORK
            || (searches == 1 && self.gpu.is_some() && self.vertex_count() <= BRIEF_GPU_VERTICES);
        match is_brief {
            true => briefly(py, || run(&CancelToken::new())),
            false => cancellably(py, run),
        }
    }
}

#[pymethods]
impl Graph {
    /// Puts `host` on that GPU, or on the CPU if there is none. `automatic` lets it fall back.
    #[new]
    fn new(py: Python<'_>, host: &HostGraph, gpu: Option<u32>, automatic: bool) -> Result<Self> {
        let uploaded = briefly(py, || Ok(engine(gpu, automatic)?.upload(&host.0)?))?;
        Ok(Self::assemble(&uploaded, gpu))
    }

    /// The same for columns of sources, targets and more vertices.
    #[staticmethod]
    fn build(
        py: Python<'_>,
        chunks: [Vec<Chunk<'_>>; 3],
        undirected: bool,
        gpu: Option<u32>,
        automatic: bool,
    ) -> Result<(Self, Ids)> {
        let [sources, targets, more] = chunks.each_ref().map(|chunks| columns(chunks));
        let (sources, targets, more) = (sources?, targets?, more?);
        let edges = Edges::new(Chunks(&sources), Chunks(&targets), direction(undirected));
        briefly(py, || {
            Self::of_edges(edges.vertices(Chunks(&more)), gpu, automatic)
        })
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
        let (gpu, direction) = (Some(sources.gpu), direction(undirected));
        briefly(py, || {
            engine(gpu, false)?.wait_until_idle()?;
            // SAFETY: DLPack gives the lengths and the device, the writes have finished, and `ends`
            // keeps the columns until the build has read them.
            let edges = unsafe { Edges::on_device(sources.column(), targets.column(), direction) };
            Self::of_edges(edges.vertices(Chunks(&more)), gpu, automatic)
        })
    }

    /// Searches offsets and targets where they are, on one GPU.
    #[staticmethod]
    fn borrow(py: Python<'_>, arrays: [Py<DeviceVector>; 2], undirected: bool) -> Result<Self> {
        let [offsets, targets] = arrays.each_ref().map(Py::get);
        let (csr, gpu) = (
            offsets.csr(targets, direction(undirected))?,
            Some(offsets.gpu),
        );
        let uploaded = briefly(py, || {
            let engine = engine(gpu, false)?;
            engine.wait_until_idle()?;
            // SAFETY: DLPack gives the lengths and the device, the writes have finished, and the
            // graph keeps the arrays until last. `from_csr` tells the user not to change them.
            Ok(unsafe { engine.borrow_csr(csr) }?)
        })?;
        Ok(Self {
            _borrowed: Some(arrays),
            ..Self::assemble(&uploaded, gpu)
        })
    }

    #[getter]
    pub fn vertex_count(&self) -> u32 {
        self.searchers.graph().vertex_count()
    }

    #[getter]
    fn arc_count(&self) -> u64 {
        self.searchers.graph().arc_count()
    }

    #[getter]
    fn directed(&self) -> bool {
        self.searchers.graph().direction() == Direction::Directed
    }

    #[getter]
    fn fallback_reason(&self) -> Option<String> {
        (self.searchers.graph().fallback_reason()).map(ToString::to_string)
    }
}
