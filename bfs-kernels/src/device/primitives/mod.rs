//! What the kernels are made of: typed memory, warp collectives, bitmaps and graph access.

#[macro_use]
mod unroll;
#[macro_use]
pub(crate) mod memory;

mod avoiding;
pub(crate) mod balls;
pub(crate) mod barrier;
pub(crate) mod bitmap;
pub(crate) mod chains;
pub(crate) mod csr;
pub(crate) mod divide;
pub(crate) mod expand;
pub(crate) mod grid;
pub(crate) mod hubs;
mod occupancy;
pub(crate) mod targets;
pub(crate) mod topology;
pub(crate) mod warp;
