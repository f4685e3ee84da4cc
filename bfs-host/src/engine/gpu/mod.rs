//! The GPU engine. It reaches the card, or the emulator, only through the `Device` trait.
//!
//! Imports run one way: `accelerator`, `workspace`, `questions`, `search`, `batch`, `upload`, `plan`, `runtime`.

mod accelerator;
mod batch;
mod betweenness;
#[cfg_attr(not(feature = "gpu"), path = "no_driver.rs")]
pub mod driver;
#[cfg(feature = "emulator")]
pub mod emulated;
mod head_start;
pub mod plan;
mod questions;
pub mod runtime;
mod search;
#[cfg(all(test, feature = "emulator"))]
pub mod testing;
pub mod upload;
mod workspace;

pub use accelerator::{BuiltIds, Gpu};
