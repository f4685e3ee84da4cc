//! Opens the engine that the user chose, and says when they get less than they might expect.

use crate::args::{BackendChoice, EngineArgs};
use crate::progress::Indicator;
use crate::report::units::timed;
use crate::terminal;
use anyhow::Result;
use bfs_host::{Backend, DeviceGraph, Direction, Engine, Graph, Searcher};

/// Starts the driver, unless the CPU was chosen.
pub fn open(args: EngineArgs) -> Result<Engine> {
    let device = args.device.unwrap_or(0);
    Ok(match args.backend {
        BackendChoice::Auto => Engine::auto(device),
        BackendChoice::Gpu => Engine::gpu(device)?,
        BackendChoice::Cpu => Engine::cpu(),
    })
}

/// Has the driver compile the kernels, which takes seconds the first time on a machine. A benchmark
/// counts that with the driver's start, outside its timers.
pub fn compile_kernels(engine: &Engine, for_grid: bool) -> Result<()> {
    if engine.backend() != Backend::Gpu {
        return Ok(());
    }
    let _progress = Indicator::spinner("loading the kernels");
    if for_grid {
        engine.upload(&Graph::generate("open:2x2".parse()?, 1)?)?;
    } else {
        // Directed and skewed, so that it is also transposed and sorted.
        let edges: Vec<[u32; 2]> = (1..100).map(|leaf| [0, leaf]).collect();
        engine.upload_edges(100, &edges, Direction::Directed)?;
        // These get packs and balls.
        for generator in ["star:100", "chain:100"] {
            engine.upload(&Graph::generate(generator.parse()?, 1)?)?;
        }
    }
    Ok(())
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
        let ((searcher, graph), milliseconds) =
            timed(|| upload().and_then(|graph| Ok((Searcher::new(&graph)?, graph))))?;
        drop(progress);

        if let Some(reason) = graph.fallback_reason() {
            terminal::note(format_args!("using the CPU: {reason}"));
        }
        if graph.backend() == Backend::Gpu && !graph.has_in_edges() {
            terminal::note(
                "the graph fits the GPU only without its in-edges, so searches run top-down",
            );
        }
        Ok(Self {
            graph,
            searcher,
            milliseconds,
        })
    }
}
