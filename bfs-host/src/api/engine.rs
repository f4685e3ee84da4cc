//! Where searches run, and graphs that are ready for them.

use crate::engine::allowance::Allowance;
use crate::engine::backend::Resident;
use crate::engine::cpu;
use crate::engine::gpu::runtime::device::Device;
use crate::engine::gpu::{Gpu, driver};
use crate::{Connectivity, DeviceCsr, DeviceInfo, Diameter, Direction, Graph, Grid, MemoryPlan};
use crate::{Error, Result};
use getset::CopyGetters;
use std::fmt;
use std::sync::Arc;

/// The kind of processor that runs a search. It displays as `gpu` or `cpu`.
///
/// ```
/// assert_eq!(bfs_host::Engine::cpu().backend().to_string(), "cpu");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// An NVIDIA GPU.
    Gpu,
    /// The host's cores, through the current rayon pool.
    Cpu,
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
        })
    }
}

/// A GPU or the CPU. Clones share the same device.
///
/// ```
/// use bfs_host::{Direction, Engine, Graph};
///
/// let graph = Graph::from_edges(3, [(0, 1), (1, 2)], Direction::Directed)?;
/// let uploaded = Engine::auto(0).upload(&graph)?;
/// if let Some(reason) = uploaded.fallback_reason() {
///     eprintln!("searching on the CPU: {reason}");
/// }
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Engine {
    pub(crate) gpu: Option<Arc<Gpu>>,
    /// An upload that fails on the GPU goes to the CPU, and so does betweenness that lacks room there.
    pub(crate) falls_back: bool,
    /// Why there is no GPU, if one was wanted.
    pub(super) fallback_reason: Option<Arc<Error>>,
    pub(crate) allowance: Allowance,
}

impl Engine {
    /// The parallel CPU engine.
    pub fn cpu() -> Self {
        Self {
            gpu: None,
            falls_back: false,
            fallback_reason: None,
            allowance: Allowance {
                device_bytes: u64::MAX,
                uses_host: false,
            },
        }
    }

    /// The GPU with the number `device`, counted from 0. It never falls back to the CPU.
    ///
    /// # Errors
    ///
    /// If there is no usable driver, no such device, or the card is too old.
    pub fn gpu(device: u32) -> Result<Self> {
        driver::open(device).map(Self::on_device)
    }

    /// That GPU if it can be opened, and the CPU if not. A graph that is too large for the card gets
    /// [host memory](Self::with_host_memory). One that the GPU cannot take even so
    /// goes to the CPU, and [`DeviceGraph::fallback_reason`] says why.
    pub fn auto(device: u32) -> Self {
        match Self::gpu(device) {
            Ok(engine) => Self {
                falls_back: true,
                ..engine.with_host_memory()
            },
            Err(reason) => Self::cpu_because(reason),
        }
    }

    pub(super) fn cpu_because(reason: Error) -> Self {
        Self {
            fallback_reason: Some(Arc::new(reason)),
            ..Self::cpu()
        }
    }

    pub(crate) fn on_device(device: Arc<dyn Device>) -> Self {
        Self {
            gpu: Some(Arc::new(Gpu::new(device))),
            ..Self::cpu()
        }
    }

    /// The visible GPUs, in the order of their numbers.
    ///
    /// # Errors
    ///
    /// If there is no usable driver.
    pub fn devices() -> Result<Vec<DeviceInfo>> {
        driver::devices()
    }

    /// Where this engine first tries to put a graph.
    pub fn backend(&self) -> Backend {
        match self.gpu {
            Some(_) => Backend::Gpu,
            None => Backend::Cpu,
        }
    }

    /// Caps the device memory that one graph, one searcher and its batch may use. Indexes that do
    /// not fit are left out. Then lists go to [host memory](Self::with_host_memory) if they may, and
    /// otherwise in-edges are left out. A query's avoided edges come on top. The CPU engine has no cap.
    #[must_use]
    pub fn with_memory_limit(mut self, bytes: u64) -> Self {
        self.allowance.device_bytes = bytes;
        self
    }

    /// Lets an upload leave the lists that do not fit on the device in page-locked host memory,
    /// which searches then read across the bus. The device still needs about 30 bytes a vertex.
    ///
    /// ```no_run
    /// use bfs_host::{Engine, Graph};
    ///
    /// let engine = Engine::gpu(0)?.with_memory_limit(1 << 20).with_host_memory();
    /// let uploaded = engine.upload(&Graph::generate("kron:14".parse()?, 1)?)?;
    /// let memory = uploaded.memory().unwrap();
    /// assert!(memory.total_bytes() <= 1 << 20 && memory.host_bytes() > 0);
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    #[must_use]
    pub fn with_host_memory(mut self) -> Self {
        self.allowance.uses_host = true;
        self
    }

    /// Loads every kernel now, so that no upload, search or batch waits for one. Where the driver
    /// has to compile them, that takes seconds the first time on a machine. The kernels stay until
    /// the last engine, graph and searcher of this GPU are dropped. The CPU engine has nothing to do.
    ///
    /// ```
    /// use bfs_host::{Engine, Graph};
    ///
    /// let starting = std::thread::spawn(|| {
    ///     let engine = Engine::auto(0);
    ///     engine.warm_up().map(|()| engine)
    /// });
    /// let graph = Graph::generate("kron:10".parse()?, 1)?;
    /// let uploaded = starting.join().unwrap()?.upload(&graph)?;
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the driver fails. Never for an engine from [`auto`](Self::auto), whose uploads fall back
    /// if they meet the same failure.
    pub fn warm_up(&self) -> Result<()> {
        match self.gpu.as_ref().map(|gpu| gpu.device.compile_all()) {
            Some(Err(error)) if !self.falls_back => Err(error),
            _ => Ok(()),
        }
    }

    /// A part of [`warm_up`](Self::warm_up): loads the kernels that a first search is likeliest to
    /// need, one at a time, while `has_time`. A failure is left for the call that needs the kernel.
    pub fn warm_up_while(&self, has_time: impl Fn() -> bool) {
        if let Some(gpu) = &self.gpu {
            gpu.compile_while(has_time);
        }
    }

    /// Waits for all work in the GPU's primary context, on any stream. Call it before
    /// [`borrow_csr`](Self::borrow_csr) if other code may still be writing the arrays.
    ///
    /// # Errors
    ///
    /// If the driver fails.
    pub fn wait_until_idle(&self) -> Result<()> {
        (self.gpu.as_ref()).map_or(Ok(()), |gpu| gpu.device.wait_until_idle())
    }

    /// Prepares `graph` for searching. The result does not borrow it: the CPU engine shares arrays
    /// that the graph owns, and copies borrowed ones.
    ///
    /// # Errors
    ///
    /// If the graph and one searcher do not fit in memory, or the driver fails.
    pub fn upload(&self, graph: &Graph<'_>) -> Result<DeviceGraph> {
        let resident = match (self.gpu.as_ref()).map(|gpu| gpu.upload(graph, self.allowance)) {
            Some(Err(reason)) if self.falls_back => return Self::cpu_because(reason).upload(graph),
            Some(on_gpu) => on_gpu?,
            None => cpu::prepare(graph)?,
        };
        Ok(DeviceGraph {
            grid: graph.grid().cloned(),
            ..self.holding(resident, graph.vertex_count(), graph.direction())
        })
    }

    /// Searches arrays that are already on the device. They are validated there, and never written.
    /// Where it fits, the index of a skewed graph includes a reordered copy of the targets.
    /// [`DeviceCsr`] has an example.
    ///
    /// # Safety
    ///
    /// The arrays must have the stated lengths and belong to this device's primary context. All
    /// writes to them must have finished. They must stay allocated and unchanged until the result,
    /// its clones and their searchers have been dropped.
    ///
    /// # Errors
    ///
    /// As for [`Graph::from_csr`] and [`upload`](Self::upload), and on the CPU engine.
    pub unsafe fn borrow_csr(&self, csr: DeviceCsr) -> Result<DeviceGraph> {
        let gpu = self.needed_gpu()?;
        csr.check()?;
        // SAFETY: the caller makes the same promises.
        let resident = unsafe { gpu.borrow_csr(csr, self.allowance.device_bytes)? };
        Ok(self.holding(Arc::new(resident), csr.vertex_count, csr.direction))
    }

    /// For the calls that take or give device memory.
    pub(super) fn needed_gpu(&self) -> Result<&Gpu> {
        let what = "device memory";
        self.gpu.as_deref().ok_or(Error::NeedsGpu { what })
    }

    pub(super) fn holding(
        &self,
        resident: Arc<dyn Resident>,
        vertex_count: u32,
        direction: Direction,
    ) -> DeviceGraph {
        DeviceGraph {
            resident,
            engine: self.clone(),
            vertex_count,
            direction,
            grid: None,
            diameter: None,
        }
    }
}

/// A graph that is ready to be searched, by any number of [`Searcher`](crate::Searcher)s on any
/// threads. Its memory is released when the last clone and the last searcher are dropped.
///
/// ```
/// use bfs_host::{Engine, Graph, Searcher};
///
/// let uploaded = Engine::auto(0).upload(&Graph::generate("chain:3".parse()?, 1)?)?;
/// let shared = uploaded.clone();
/// let worker = std::thread::spawn(move || Searcher::new(&shared)?.run(2));
/// assert_eq!(Searcher::new(&uploaded)?.run(0)?, [0, 1, 2]);
/// assert_eq!(worker.join().unwrap()?, [2, 1, 0]);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, derive_more::Debug, CopyGetters)]
pub struct DeviceGraph {
    #[debug(skip)]
    pub(crate) resident: Arc<dyn Resident>,
    pub(super) engine: Engine,
    /// The number of vertices.
    #[getset(get_copy = "pub")]
    vertex_count: u32,
    /// Whether the edges are directed.
    #[getset(get_copy = "pub")]
    direction: Direction,
    pub(crate) grid: Option<Grid>,
    /// What a trial for [`Job::Diameter`](crate::Job::Diameter) found, if it came to an end.
    pub(super) diameter: Option<Diameter>,
}

impl DeviceGraph {
    /// Where its searches run.
    pub fn backend(&self) -> Backend {
        self.engine.backend()
    }

    /// Why [`Engine::auto`] put it on the CPU, if it did.
    pub fn fallback_reason(&self) -> Option<&Error> {
        self.engine.fallback_reason.as_deref()
    }

    /// The total length of all lists of out-neighbours. An undirected edge counts twice.
    pub fn arc_count(&self) -> u64 {
        self.resident.arc_count()
    }

    /// False for a directed graph that only fitted without its in-edges. Its searches run top-down,
    /// and cannot run in reverse.
    pub fn has_in_edges(&self) -> bool {
        self.resident.has_in_edges()
    }

    /// The device memory that it uses, and that each searcher will. `None` on the CPU.
    pub fn memory(&self) -> Option<MemoryPlan> {
        self.resident.memory()
    }

    /// The graph in host memory, as for another engine. Only a GPU's lists are copied.
    ///
    /// # Errors
    ///
    /// If host memory runs out, or the driver fails.
    pub fn download(&self) -> Result<Graph<'static>> {
        match &self.grid {
            Some(grid) => Ok(Graph::from_grid(grid.clone())),
            None => self.resident.download(),
        }
    }

    /// The grid, if this is one that has diagonal moves.
    pub(crate) fn diagonal_grid(&self) -> Option<&Grid> {
        let has_diagonals = |grid: &&Grid| grid.connectivity() == Connectivity::All;
        self.grid.as_ref().filter(has_diagonals)
    }

    /// Whether a search that was asked to run in `reverse` has to follow in-edges.
    pub(crate) fn follows_in_edges(&self, reverse: bool) -> Result<bool> {
        if reverse && !self.has_in_edges() {
            return Err(Error::InEdgesDropped);
        }
        Ok(reverse && self.direction == Direction::Directed)
    }
}
