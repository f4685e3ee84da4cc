//! A graph on its engine, and the searchers that threads take turns with.

use crate::device::{BorrowedCsr, DeviceArray, Pool};
use crate::engines;
use crate::error::Result;
use crate::host_graph::{HostGraph, direction};
use crate::running::{briefly, cancellably, enter, is_forked};
use bfs_host::{Backend, CancelToken, DeviceGraph, Direction, Engine, Searcher};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// Searches over fewer vertices and arcs than this, in all, end within milliseconds.
const BRIEF_WORK: u64 = 1 << 20;

/// For a list that is whole between any two steps, so that a panic cannot have harmed it.
pub fn lock<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Parts {
    idle: Mutex<Vec<Searcher>>,
    graph: DeviceGraph,
    /// `None` on the CPU.
    gpu: Option<u32>,
    results: OnceLock<Arc<Pool>>,
    /// Last, so that the arrays outlive all that reads them.
    _borrowed: Option<BorrowedCsr>,
}

#[pyclass(frozen, module = "gpubfs._native")]
pub struct Graph(ManuallyDrop<Parts>);

impl Drop for Graph {
    fn drop(&mut self) {
        // The driver must not be called in a fork.
        if !is_forked() {
            // SAFETY: the parts are not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}

impl Graph {
    fn assemble(graph: DeviceGraph, device: u32, borrowed: Option<BorrowedCsr>) -> Self {
        Self(ManuallyDrop::new(Parts {
            gpu: (graph.backend() == Backend::Gpu).then_some(device),
            idle: Mutex::default(),
            graph,
            results: OnceLock::new(),
            _borrowed: borrowed,
        }))
    }

    fn with_searcher<T>(&self, work: impl FnOnce(&mut Searcher) -> Result<T>) -> Result<T> {
        let idle = lock(&self.0.idle).pop();
        let mut searcher = idle.map_or_else(|| Searcher::new(&self.0.graph), Ok)?;
        let outcome = work(&mut searcher);
        lock(&self.0.idle).push(searcher);
        outcome
    }

    /// Runs `work`, of at most so many `searches`, without the GIL until a signal cancels it.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        searches: usize,
        work: impl FnOnce(&mut Searcher, &CancelToken) -> Result<T> + Send,
    ) -> Result<T> {
        let run = |token: &CancelToken| self.with_searcher(|searcher| work(searcher, token));
        let size = u64::from(self.vertex_count()) + self.arc_count();
        match size.saturating_mul(searches as u64) {
            ..BRIEF_WORK => briefly(py, || run(&CancelToken::new())),
            _ => cancellably(py, run),
        }
    }

    /// Runs `work` on the calling thread, with no delay and no signals.
    pub fn ask_at_once<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Searcher) -> Result<T> + Send,
    ) -> Result<T> {
        briefly(py, || self.with_searcher(work))
    }

    pub fn owns(&self, array: &DeviceArray) -> bool {
        self.0.results.get().is_some_and(|pool| array.is_from(pool))
    }
}

#[pymethods]
impl Graph {
    /// Puts `host` on that GPU, or on the CPU if there is none. `automatic` lets it fall back.
    #[new]
    fn new(py: Python<'_>, host: &HostGraph, gpu: Option<u32>, automatic: bool) -> Result<Self> {
        let uploaded = briefly(py, || {
            let engine = match gpu {
                Some(device) => engines::on_gpu(device, automatic)?,
                None => Engine::cpu(),
            };
            Ok(engine.upload(&host.0)?)
        })?;
        Ok(Self::assemble(uploaded, gpu.unwrap_or(0), None))
    }

    /// Searches two DLPack arrays where they are.
    #[staticmethod]
    fn borrow(
        py: Python<'_>,
        offsets: &Bound<'_, PyAny>,
        targets: &Bound<'_, PyAny>,
        undirected: bool,
    ) -> Result<Self> {
        enter()?;
        let arrays = BorrowedCsr::import(offsets, targets, direction(undirected))?;
        let uploaded = briefly(py, || {
            let engine = engines::on_gpu(arrays.device, false)?;
            arrays.wait_for_writes()?;
            // SAFETY: DLPack gives the lengths and the device, the writes have finished, and the
            // parts keep the arrays until last. `from_csr` tells the user not to change them.
            Ok(unsafe { engine.borrow_csr(arrays.csr) }?)
        })?;
        Ok(Self::assemble(uploaded, arrays.device, Some(arrays)))
    }

    /// Device memory for one label of each vertex, for `depths_into` to fill.
    fn device_array(&self, py: Python<'_>, shape: Vec<i64>) -> Result<DeviceArray> {
        let on_cpu = || PyValueError::new_err("the graph is on the CPU");
        let device = self.0.gpu.ok_or_else(on_cpu)?;
        briefly(py, || {
            let pool = match self.0.results.get() {
                Some(pool) => pool,
                None => {
                    let pool = Arc::new(Pool::new(device, self.vertex_count())?);
                    self.0.results.get_or_init(|| pool)
                }
            };
            DeviceArray::new(pool, shape)
        })
    }

    #[getter]
    pub fn vertex_count(&self) -> u32 {
        self.0.graph.vertex_count()
    }

    #[getter]
    fn arc_count(&self) -> u64 {
        self.0.graph.arc_count()
    }

    #[getter]
    fn directed(&self) -> bool {
        self.0.graph.direction() == Direction::Directed
    }

    #[getter]
    fn gpu(&self) -> Option<u32> {
        self.0.gpu
    }

    #[getter]
    fn fallback_reason(&self) -> Option<String> {
        self.0.graph.fallback_reason().map(ToString::to_string)
    }
}
