//! A graph on its engine, and the searchers that threads take turns with.

use crate::device::{BorrowedCsr, DeviceArray, Pool};
use crate::error::Result;
use crate::host_graph::{HostGraph, direction};
use crate::limits::Limits;
use crate::running::{briefly, cancellably, enter, is_forked};
use bfs_host::{Backend, CancelToken, DeviceGraph, Direction, Engine, Searcher};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// Searches over fewer vertices and arcs than this, in all, end within milliseconds.
const BRIEF_WORK: u64 = 1 << 20;

/// What a question asks of an engine.
#[derive(Clone, Copy)]
pub struct Job {
    /// The most searches that it can take.
    searches: usize,
    /// The GPU engine refuses it, or is slower at it.
    suits_cpu: bool,
}

impl Job {
    pub fn searches(searches: usize, limits: &Limits) -> Self {
        Self {
            searches,
            suits_cpu: limits.avoids_anything(),
        }
    }

    pub fn for_cpu(searches: usize) -> Self {
        Self {
            searches,
            suits_cpu: true,
        }
    }
}

struct Placed {
    idle: Mutex<Vec<Searcher>>,
    graph: DeviceGraph,
}

impl Placed {
    fn new(graph: DeviceGraph) -> Self {
        Self {
            idle: Mutex::default(),
            graph,
        }
    }

    fn with_searcher<T>(&self, work: impl FnOnce(&mut Searcher) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let mut searcher = idle.map_or_else(|| Searcher::new(&self.graph), Ok)?;
        let outcome = work(&mut searcher);
        lock(&self.idle).push(searcher);
        outcome
    }
}

/// For a list that is whole between any two steps, so that a panic cannot have harmed it.
pub fn lock<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets a graph that was put on the GPU automatically take jobs that suit the CPU.
struct CpuStandby {
    host: bfs_host::Graph<'static>,
    placed: Mutex<Option<Arc<Placed>>>,
}

impl CpuStandby {
    fn placed(&self) -> Result<Arc<Placed>> {
        let mut slot = lock(&self.placed);
        let placed = match slot.take() {
            Some(placed) => placed,
            None => Arc::new(Placed::new(Engine::cpu().upload(&self.host)?)),
        };
        Ok(slot.insert(placed).clone())
    }
}

struct Parts {
    placed: Placed,
    standby: Option<CpuStandby>,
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
            placed: Placed::new(graph),
            standby: None,
            results: OnceLock::new(),
            _borrowed: borrowed,
        }))
    }

    /// Runs `work` without the GIL, on the engine that suits the job, until a signal cancels it.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        job: Job,
        work: impl FnOnce(&mut Searcher, &CancelToken) -> Result<T> + Send,
    ) -> Result<T> {
        let run = |token: &CancelToken| match &self.0.standby {
            Some(standby) if job.suits_cpu => standby.placed()?.with_searcher(|s| work(s, token)),
            _ => self.0.placed.with_searcher(|s| work(s, token)),
        };
        let size = u64::from(self.vertex_count()) + self.arc_count();
        match size.saturating_mul(job.searches as u64) {
            ..BRIEF_WORK => briefly(py, || run(&CancelToken::new())),
            _ => cancellably(py, run),
        }
    }

    /// Runs `work` on the graph's own engine and the calling thread, with no delay and no signals.
    pub fn ask_at_once<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Searcher) -> Result<T> + Send,
    ) -> Result<T> {
        briefly(py, || self.0.placed.with_searcher(work))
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
                Some(device) if automatic => Engine::auto(device),
                Some(device) => Engine::gpu(device)?,
                None => Engine::cpu(),
            };
            Ok(engine.upload(&host.0)?)
        })?;
        let mut graph = Self::assemble(uploaded, gpu.unwrap_or(0), None);
        graph.0.standby = (automatic && graph.0.gpu.is_some()).then(|| CpuStandby {
            host: host.0.clone(),
            placed: Mutex::default(),
        });
        Ok(graph)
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
            let engine = Engine::gpu(arrays.device)?;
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
        self.0.placed.graph.vertex_count()
    }

    #[getter]
    fn arc_count(&self) -> u64 {
        self.0.placed.graph.arc_count()
    }

    #[getter]
    fn directed(&self) -> bool {
        self.0.placed.graph.direction() == Direction::Directed
    }

    #[getter]
    fn gpu(&self) -> Option<u32> {
        self.0.gpu
    }

    #[getter]
    fn fallback_reason(&self) -> Option<String> {
        self.0
            .placed
            .graph
            .fallback_reason()
            .map(ToString::to_string)
    }
}
