//! Test equipment: with `GPUBFS_EMULATOR` in the environment, the kernels' emulator is every GPU.

use bfs_host::Engine;
use bfs_host::internals::{Emulator, engine_on};
use pyo3::prelude::*;
use std::sync::{Arc, LazyLock};

static EMULATOR: LazyLock<Arc<Emulator>> =
    LazyLock::new(|| Arc::new(Emulator::new(Default::default())));

pub fn engine() -> Option<Engine> {
    std::env::var_os("GPUBFS_EMULATOR").map(|_| engine_on(EMULATOR.clone()))
}

/// The device address of a lasting copy of `words`.
#[pyfunction]
pub fn emulated_copy(words: Vec<u32>) -> u64 {
    EMULATOR.place(&words)
}
