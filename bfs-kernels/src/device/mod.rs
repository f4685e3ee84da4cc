//! The code that threads run, on the GPU or under the emulator.
//!
//! Each layer uses only those before it: `arch`, then `primitives`, then the kernels.

pub(crate) mod arch;
#[macro_use]
pub(crate) mod primitives;

pub(crate) mod batch;
mod betweenness;
mod build;
pub(crate) mod index;
mod partition;
pub(crate) mod questions;
mod results;
pub(crate) mod search;
