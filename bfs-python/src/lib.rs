//! `gpubfs._native`: the library, for the Python package. It knows only vertex numbers.
//!
//! Every array that is read without the GIL is Arrow's, which is immutable, or one that the package
//! made for that call alone, so no other thread can change it. `python/gpubfs/_native.pyi` has the signatures.

mod device;
mod engines;
mod error;
mod graph;
mod host_graph;
mod ids;
mod limits;
mod numbering;
mod questions;
mod running;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        device::DeviceArray,
        error::AvoidedError,
        graph::Graph,
        host_graph::HostGraph,
        limits::Limits,
        numbering::{integers::number_integers, text::number_text},
        questions::{
            many::{batch, depth_matrix, neighborhoods},
            pairs::{Paths, all_paths, pair_matrix, pairs, path},
            single::{depths, depths_into, nearest_path, visits},
            whole::{components, diameter},
        },
        running::is_forked,
    };

    #[pymodule_export]
    const MAX_VERTICES: u32 = bfs_host::MAX_VERTICES;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
