//! The start of a search or a batch: loads the graph while the driver starts.

use crate::args::{BackendChoice, EngineArgs, ReadArgs};
use crate::engine;
use crate::input::{GraphSource, Loaded};
use anyhow::{Context, Result};
use bfs_host::{Engine, internals};
use std::path::Path;
use std::{panic, thread};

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
