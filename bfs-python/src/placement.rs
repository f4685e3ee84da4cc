//! The engines that graphs are put on.

use crate::error::Result;
use crate::running::{enter, lock};
use bfs_host::{Backend, Engine, Job, Size};
use pyo3::prelude::*;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// The package's class of the same name.
#[derive(Clone, Copy, FromPyObject)]
pub struct Placement {
    pub gpu: Option<u32>,
    pub automatic: bool,
}

impl Placement {
    pub fn on(gpu: u32, automatic: bool) -> Self {
        let gpu = Some(gpu);
        Self { gpu, automatic }
    }

    /// Whether a graph starts on the CPU, as not even a search from every vertex would repay a GPU.
    pub fn waits(self, size: Size) -> PyResult<bool> {
        enter()?; // The rule asks rayon, whose pool must have been started by then.
        Ok(self.automatic && Job::EveryVertex.faster_backend(size) == Backend::Cpu)
    }

    /// A GPU's engine stays open until the process ends. Otherwise a program that drops each graph
    /// before it makes the next would wait for a new context every time.
    pub fn engine(self) -> Result<Engine> {
        static OPEN: Mutex<BTreeMap<(u32, bool), Engine>> = Mutex::new(BTreeMap::new());
        let Some(device) = self.gpu else {
            return Ok(Engine::cpu());
        };
        #[cfg(feature = "emulator")]
        if let Some(engine) = crate::emulator::engine() {
            return Ok(engine);
        }
        let mut open = lock(&OPEN);
        let engine = match open.get(&(device, self.automatic)) {
            Some(engine) => engine.clone(),
            None if self.automatic => Engine::auto(device),
            None => Engine::gpu(device)?,
        };
        if engine.backend() == Backend::Gpu {
            open.insert((device, self.automatic), engine.clone());
        }
        Ok(engine)
    }
}
