//! Puts a graph on the device, and prepares it for searching.

#[cfg(feature = "internals")]
pub mod block_index;
pub mod budget;
pub mod build;
pub mod degrees;
mod far;
pub mod graph;
pub mod lists;
mod pull_index;
mod push_index;
pub mod sides;
mod sort;
