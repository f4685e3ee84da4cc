//! Opens the engine that the user chose, and says when they get less than they might expect.

use crate::args::{BackendChoice, EngineArgs};
use crate::progress::Indicator;
use crate::report::units::{Bytes, timed};
use crate::terminal;
use anyhow::Result;
use bfs_host::{Backend, DeviceGraph, Engine, Graph, Searcher};

/// Starts the driver, unless the CPU was chosen.
pub fn open(args: EngineArgs) -> Result<Engine> {
    let device = args.gpu.device.unwrap_or(0);
    Ok(args.limit(match args.backend {
        BackendChoice::Auto => Engine::auto(device),
        BackendChoice::Gpu => Engine::gpu(device)?.with_host_memory(),
        BackendChoice::Cpu => Engine::cpu(),
    }))
}

/// As [`open`], with the kernels compiled too: a benchmark keeps both outside its timers.
pub fn open_warm(args: EngineArgs) -> Result<Engine> {
    let engine = open(args)?;
    let _progress = Indicator::spinner("loading the kernels");
    engine.warm_up()?;
    Ok(engine)
}

/// A graph that is ready to search.
pub struct Prepared {
    pub graph: DeviceGraph,
    pub searcher: Searcher,
    /// The time of the upload and of making the searcher.
    pub milliseconds: f64,
}

impl Prepared {
    pub fn new(engine: &Engine, graph: &Graph<'_>) -> Result<Self> {
        Self::by(|| engine.upload(graph))
    }

    pub fn by(upload: impl FnOnce() -> bfs_host::Result<DeviceGraph>) -> Result<Self> {
        let progress = Indicator::spinner("preparing the graph");
        let (graph, upload_ms) = timed(upload)?;
        let (searcher, searcher_ms) = timed(|| Searcher::new(&graph))?;
        drop(progress);

        if let Some(reason) = graph.fallback_reason() {
            terminal::note(format_args!("using the CPU: {reason}"));
        }
        if let Some(bytes @ 1..) = graph.memory().map(|plan| plan.host_bytes()) {
            terminal::note(format_args!(
                "the graph does not fit the GPU's memory, so {} of its lists stay in host memory",
                Bytes(bytes)
            ));
        }
        if graph.backend() == Backend::Gpu && !graph.has_in_edges() {
            terminal::note(
                "the graph fits the GPU only without its in-edges, so searches run top-down",
            );
        }
        Ok(Self {
            graph,
            searcher,
            milliseconds: upload_ms + searcher_ms,
        })
    }
}
