//! The engines that graphs are put on.

use crate::error::Result;
use crate::running::lock;
use bfs_host::{Backend, Engine};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// The engine for a GPU, or else the CPU's. `automatic` lets it fall back to the CPU.
///
/// It stays open until the process ends. Otherwise a program that drops each graph before it makes
/// the next would wait for a new context every time.
pub fn engine(gpu: Option<u32>, automatic: bool) -> Result<Engine> {
    static OPEN: Mutex<BTreeMap<(u32, bool), Engine>> = Mutex::new(BTreeMap::new());
    let Some(device) = gpu else {
        return Ok(Engine::cpu());
    };
    #[cfg(feature = "emulator")]
    if let Some(engine) = crate::emulator::engine() {
        return Ok(engine);
    }
    let mut open = lock(&OPEN);
    let engine = match open.get(&(device, automatic)) {
        Some(engine) => engine.clone(),
        None if automatic => Engine::auto(device),
        None => Engine::gpu(device)?,
    };
    if engine.backend() == Backend::Gpu {
        open.insert((device, automatic), engine.clone());
    }
    Ok(engine)
}
