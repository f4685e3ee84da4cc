//! Builds and checks adjacency lists on the device. Each call returns with its stream idle, and
//! `build_memory` says how much memory it takes on the way.

mod edges;
#[cfg(all(test, feature = "emulator", feature = "gpu"))]
mod on_large_card;
mod steps;
#[cfg(all(test, feature = "emulator"))]
mod tests;
mod transpose;
mod validate;

pub use edges::from_edges;
pub use transpose::transpose;
pub use validate::validate;
