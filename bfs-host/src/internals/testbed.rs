//! Engines for tests and tuning: on the emulator, or with other tuning values.

use crate::engine::gpu::plan::tuning::Tuning;
use crate::{Engine, Result};
use std::sync::Arc;

/// The same engine with changed tuning values, written as `name=value,name=value`. They have no
/// effect on the CPU.
pub fn tuned(mut engine: Engine, changes: &str) -> Result<Engine> {
    match &mut engine.gpu {
        Some(gpu) => Arc::make_mut(gpu).tuning = gpu.tuning.with(changes)?,
        None => _ = Tuning::default().with(changes)?,
    }
    Ok(engine)
}

#[cfg(feature = "emulator")]
pub use crate::engine::gpu::emulated::{Emulator, EmulatorSettings, EmulatorUsage};

/// The GPU engine on an emulated device, whose usage the caller can watch.
#[cfg(feature = "emulator")]
pub fn engine_on(emulator: Arc<Emulator>) -> Engine {
    Engine::on_device(emulator)
}

/// Each kind of step of a search, and how many of them this thread has run on emulated devices.
#[cfg(feature = "emulator")]
pub fn step_counts() -> impl Iterator<Item = (bfs_kernels::search::Step, u64)> {
    let steps = bfs_kernels::search::Step::ALL.iter();
    steps.map(|&step| (step, bfs_kernels::emulator::event_count(step as u32)))
}

/// The GPU engine on a new emulated device.
#[cfg(feature = "emulator")]
pub fn emulated_engine(settings: EmulatorSettings) -> Engine {
    engine_on(Arc::new(Emulator::new(settings)))
}
