//! The start of a job: loads the graph while the driver starts, if the job is worth
//! starting it.

use crate::args::{BackendChoice, EngineArgs, ReadArgs};
use crate::input::{GraphSource, Loaded};
use crate::{engine, terminal};
use anyhow::{Context, Result};
use bfs_host::{Engine, Graph, internals};
use std::path::Path;
use std::{panic, thread};

/// A graph with fewer vertices and arcs than this, in all, is small: the CPU prepares and searches
/// it in less time than the driver takes to start.
const SMALL_GRAPH: u64 = 4_000_000;
/// From this length, a file is taken to hold no small graph, so the driver starts while it is read.
const LARGE_FILE_BYTES: u64 = 16 << 20;

/// [`load_and_open`] for a job that costs about one search, and so may be too small for a GPU.
pub fn load_and_open_unless_small(
    argument: &Path,
    flags: &ReadArgs,
    args: EngineArgs,
) -> Result<(Loaded, Engine)> {
    let origin = GraphSource::new(argument, flags)?;
    let (loaded, engine) = if may_be_small(args, &origin) {
        let loaded = origin.load(flags)?;
        let engine = open_unless_small(args, loaded.dataset.graph())?;
        (loaded, engine)
    } else {
        load_and_open(argument, flags, args)?
    };
    Ok((loaded, for_one_search(engine, args)))
}

fn is_left_to_us(args: EngineArgs) -> bool {
    args.backend == BackendChoice::Auto && args.device.is_none()
}

/// The CPU searches a graph in less time than its lists take to lock in host memory.
fn for_one_search(engine: Engine, args: EngineArgs) -> Engine {
    match is_left_to_us(args) && args.memory_limit.is_none() {
        true => internals::without_host_memory(engine),
        false => engine,
    }
}

/// Whether the engine for one search depends on a size that only loading the graph will tell.
fn may_be_small(args: EngineArgs, origin: &GraphSource<'_>) -> bool {
    is_left_to_us(args)
        && match *origin {
            GraphSource::File(path) => !path
                .metadata()
                .is_ok_and(|file| file.len() >= LARGE_FILE_BYTES),
            GraphSource::Stdin => true,
            GraphSource::Generator(generator) => internals::generated_size(generator) < SMALL_GRAPH,
        }
}

/// The engine for one search of a graph that [`may_be_small`].
fn open_unless_small(args: EngineArgs, graph: &Graph<'_>) -> Result<Engine> {
    if u64::from(graph.vertex_count()) + graph.arc_count() >= SMALL_GRAPH {
        return engine::open(args);
    }
    terminal::note(
        "using the CPU: it searches so small a graph before a GPU could start; \
         --backend gpu insists on the GPU",
    );
    Ok(Engine::cpu())
}

/// Loads the graph that `argument` names, and meanwhile opens the engine and compiles kernels.
///
/// It is the loading that gets a new thread. An engine that cannot be opened then ends the command
/// at once, and no thread is inside the driver when the process exits.
pub fn load_and_open(
    argument: &Path,
    flags: &ReadArgs,
    args: EngineArgs,
) -> Result<(Loaded, Engine)> {
    let (argument, flags) = (argument.to_owned(), flags.clone());
    let load = move || GraphSource::new(&argument, &flags)?.load(&flags);
    if args.backend == BackendChoice::Cpu {
        return Ok((load()?, Engine::cpu()));
    }
    let loading = thread::Builder::new().spawn(load);
    let loading = loading.context("cannot start a thread")?;
    let engine = engine::open(args)?;
    internals::compile_while(&engine, || !loading.is_finished());
    let loaded = loading
        .join()
        .unwrap_or_else(|cause| panic::resume_unwind(cause))?;
    Ok((loaded, engine))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_search_locks_host_memory_only_if_a_flag_asks_for_the_gpu() {
        let graph = Graph::generate("kron:8".parse().unwrap(), 1).unwrap();
        let small_card = internals::emulated_engine(internals::EmulatorSettings {
            memory_bytes: bfs_host::MemoryPlan::least_of(&graph)
                .unwrap()
                .total_bytes(),
            ..Default::default()
        });
        for (backend, device, memory_limit, fits) in [
            (BackendChoice::Auto, None, None, false),
            (BackendChoice::Gpu, None, None, true),
            (BackendChoice::Auto, Some(0), None, true),
            (BackendChoice::Auto, None, Some(1 << 30), true),
        ] {
            let args = EngineArgs {
                backend,
                device,
                memory_limit,
            };
            let engine = for_one_search(small_card.clone().with_host_memory(), args);
            assert_eq!(engine.upload(&graph).is_ok(), fits, "{args:?}");
        }
    }
}
