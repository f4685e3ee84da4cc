//! `gpubfs._native`: the library, for the Python package. `python/gpubfs/_native.pyi` has the
//! signatures.
//!
//! Columns of ids are read in place without the GIL, as NumPy's own functions read arrays. Every
//! other array is one that the package made for that call alone.

mod array;
mod arrow;
mod device;
#[cfg(feature = "emulator")]
mod emulator;
mod error;
mod graph;
mod ids;
mod networkx;
mod placement;
mod questions;
mod reading;
mod running;
mod scope;
mod sources;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        arrow::ArrowText,
        device::{DeviceArray, DeviceVector},
        error::AvoidedError,
        graph::Graph,
        ids::Ids,
        networkx::{Walker, have_keys},
        questions::{
            betweenness::betweenness,
            many::{batch, matrix, neighborhoods},
            pairs::{Paths, all_paths, pairs},
            single::{depths, device_depths, path, visits},
            whole::{components, diameter},
        },
        running::is_forked,
        scope::Scope,
        sources::{from_csr, from_grid, generate, read},
    };

    #[cfg(feature = "emulator")]
    #[pymodule_export]
    use crate::emulator::emulated_copy;

    #[pymodule_export]
    const MAX_VERTICES: u32 = bfs_host::MAX_VERTICES;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
