//! The engines that graphs are put on.

use crate::error::Result;
use crate::graph::lock;
use bfs_host::{Backend, Engine};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// The engine for a GPU. `automatic` lets it fall back to the CPU.
///
/// It stays open until the process ends. Otherwise a program that drops each graph before it makes
/// the next would wait for a new context every time.
pub fn on_gpu(device: u32, automatic: bool) -> Result<Engine> {
    static OPEN: Mutex<BTreeMap<(u32, bool), Engine>> = Mutex::new(BTreeMap::new());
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
