//! The GPU engine. It reaches the card, or the emulator, only through the `Device` trait.
//!
//! Imports run one way: `accelerator`, `workspace`, `questions`, `search`, `batch`, `upload`, `plan`, `runtime`.

#[cfg(any(feature = "gpu", feature = "emulator"))]
mod accelerator;
#[cfg(any(feature = "gpu", feature = "emulator"))]
mod batch;
#[cfg(any(feature = "gpu", feature = "emulator"))]
mod betweenness;
#[cfg_attr(not(feature = "gpu"), path = "no_driver.rs")]
pub mod driver;
#[cfg(feature = "emulator")]
pub mod emulated;
#[cfg(any(feature = "gpu", feature = "emulator"))]
mod head_start;
#[cfg_attr(not(any(feature = "gpu", feature = "emulator")), allow(dead_code))]
pub mod plan;
#[cfg(any(feature = "gpu", feature = "emulator"))]
mod questions;
#[cfg(any(feature = "gpu", feature = "emulator"))]
pub mod runtime;
#[cfg(any(feature = "gpu", feature = "emulator"))]
mod search;
#[cfg(all(test, feature = "emulator"))]
pub mod testing;
#[cfg(any(feature = "gpu", feature = "emulator"))]
pub mod upload;
#[cfg(any(feature = "gpu", feature = "emulator"))]
mod workspace;

#[cfg(any(feature = "gpu", feature = "emulator"))]
pub use accelerator::{BuiltIds, Gpu};
