//! The start of a job: loads the graph while the driver starts, if the job is likely to be worth
//! starting it, and then takes the graph to an engine.

use crate::args::{BackendChoice, EngineArgs, ReadArgs, SummaryStyle};
use crate::engine::{self, Prepared};
use crate::input::{GraphSource, Loaded};
use crate::progress::Indicator;
use crate::report::{Report, units::timed};
use crate::terminal;
use anyhow::{Context, Result};
use bfs_host::{Backend, Engine, Job, Searcher, Size};
use std::sync::{Arc, OnceLock};
use std::{ffi::OsStr, path::Path};
use std::{panic, thread};

/// The host sorts fewer edges in less time than the GPU's kernels for that take to load.
const MIN_BUILT_EDGES: u64 = 1 << 16;

/// A loaded graph, whose engine may still be to choose.
pub struct Start {
    pub loaded: Loaded,
    args: EngineArgs,
    /// Open if the flags name it, or the job was likely to need it.
    engine: Option<Engine>,
}

impl Start {
    /// Loads the graph that `argument` names. `likely` is the job, as far as it is known so early.
    ///
    /// It is the loading that gets a new thread. An engine that cannot be opened then ends the
    /// command at once, and no thread is inside the driver when the process exits.
    pub fn load(
        argument: &Path,
        flags: &ReadArgs,
        args: EngineArgs,
        likely: Job<'_>,
    ) -> Result<Self> {
        let origin = GraphSource::new(argument, flags)?;
        let starts_driver = match args.is_left_to_us() {
            true => likely.starts_driver_early(size_of(&origin)),
            false => args.backend != BackendChoice::Cpu,
        };
        if !starts_driver {
            let engine = (args.backend == BackendChoice::Cpu).then(Engine::cpu);
            let loaded = origin.load(flags)?;
            return Ok(Self {
                loaded,
                args,
                engine,
            });
        }
        let (argument, flags) = (argument.to_owned(), flags.clone());
        let ready = Arc::new(OnceLock::<Engine>::new());
        let offered = Arc::clone(&ready);
        let offer = move |edges| (edges >= MIN_BUILT_EDGES).then(|| offered.wait().clone());
        let reader = flags.graph_reader().build_on(offer);
        let loading = thread::Builder::new()
            .spawn(move || GraphSource::new(&argument, &flags)?.load_with(reader, &flags))
            .context("cannot start a thread")?;
        let engine = engine::open(args)?;
        ready.get_or_init(|| engine.clone());
        engine.warm_up_while(|| !loading.is_finished());
        let loaded = (loading.join()).unwrap_or_else(|cause| panic::resume_unwind(cause))?;
        let engine = Some(engine);
        Ok(Self {
            loaded,
            args,
            engine,
        })
    }

    /// Takes the graph to the engine for `job`, and begins the report.
    pub fn prepare(
        &self,
        job: Job<'_>,
        style: SummaryStyle,
        validated: bool,
    ) -> Result<(Searcher, Report)> {
        let Prepared {
            graph,
            searcher,
            milliseconds,
        } = self.place(job)?;
        let report = Report::new(&self.loaded, graph.backend(), milliseconds, style);
        Ok((
            searcher,
            Report {
                validated,
                ..report
            },
        ))
    }

    fn place(&self, job: Job<'_>) -> Result<Prepared> {
        if let Some(built) = self.loaded.dataset.on_gpu() {
            return Prepared::by(|| Ok(built.clone()));
        }
        let graph = self.loaded.dataset.graph();
        let is_settled =
            |engine: &&Engine| !self.args.is_left_to_us() || engine.backend() == Backend::Cpu;
        if let Some(engine) = self.engine.as_ref().filter(is_settled) {
            return Prepared::new(engine, graph);
        }
        let progress = Indicator::spinner("preparing the graph");
        let (on_cpu, trial_ms) = timed(|| job.try_cpu(graph))?;
        drop(progress);
        let Some(on_cpu) = on_cpu else {
            // An engine that is already open shares its device and kernels with this one.
            return match self.args.gpu.memory_limit {
                None => Prepared::new(&job.gpu_engine(0), graph),
                Some(_) => Prepared::new(&engine::open(self.args)?, graph),
            };
        };
        let mut prepared = Prepared::by(|| Ok(on_cpu))?;
        prepared.milliseconds += trial_ms;
        terminal::note(
            "using the CPU: it finishes this job sooner than a GPU would; \
             --backend gpu insists on the GPU",
        );
        Ok(prepared)
    }
}

fn size_of(origin: &GraphSource<'_>) -> Size {
    let path = match *origin {
        GraphSource::Generator(generator) => return Size::Generated(generator),
        GraphSource::Stdin => return Size::EdgeFile(0),
        GraphSource::File(path) => path,
    };
    let bytes = path.metadata().map_or(0, |file| file.len());
    match path.extension().and_then(OsStr::to_str) {
        Some("gbfs" | "sg") => Size::ListFile(bytes),
        _ => Size::EdgeFile(bytes),
    }
}
