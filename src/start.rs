//! The start of a job: loads the graph while the driver starts, if the job is likely to be worth
//! starting it, and then takes the graph to an engine.

use crate::args::{BackendChoice, EngineArgs, ReadArgs, SummaryStyle};
use crate::engine::{self, Prepared};
use crate::input::{GraphSource, Loaded};
use crate::report::Report;
use crate::terminal;
use anyhow::{Context, Result};
use bfs_host::{Backend, Engine, Job, Searcher, Size};
use std::path::Path;
use std::sync::{Arc, OnceLock};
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
            let (loaded, engine) = (origin.load(flags)?, None);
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
        let prepared = self.place(job)?;
        let mut report = Report::new(
            &self.loaded,
            prepared.graph.backend(),
            prepared.milliseconds,
            style,
        );
        report.validated = validated;
        Ok((prepared.searcher, report))
    }

    fn place(&self, job: Job<'_>) -> Result<Prepared> {
        if let Some(built) = self.loaded.dataset.on_gpu() {
            return Prepared::by(|| Ok(built.clone()));
        }
        let graph = self.loaded.dataset.graph();
        match &self.engine {
            Some(engine) if !self.args.is_left_to_us() || engine.backend() == Backend::Cpu => {
                Prepared::new(engine, graph)
            }
            None if self.args.backend == BackendChoice::Cpu => Prepared::new(&Engine::cpu(), graph),
            _ => match Prepared::if_any(|| job.try_cpu(graph))? {
                Some(on_cpu) => {
                    terminal::note(
                        "using the CPU: it finishes this job sooner than a GPU would; \
                         --backend gpu insists on the GPU",
                    );
                    Ok(on_cpu)
                }
                // An engine that is already open shares its device and kernels with this one.
                None if self.args.gpu.memory_limit.is_none() => {
                    Prepared::new(&job.gpu_engine(0), graph)
                }
                None => Prepared::new(&engine::open(self.args)?, graph),
            },
        }
    }
}

fn size_of(origin: &GraphSource<'_>) -> Size {
    let path = match *origin {
        GraphSource::Generator(generator) => return Size::Generated(generator),
        GraphSource::Stdin => return Size::EdgeFile(0),
        GraphSource::File(path) => path,
    };
    let bytes = path.metadata().map_or(0, |file| file.len());
    match path
        .extension()
        .is_some_and(|name| name == "gbfs" || name == "sg")
    {
        true => Size::ListFile(bytes),
        false => Size::EdgeFile(bytes),
    }
}
