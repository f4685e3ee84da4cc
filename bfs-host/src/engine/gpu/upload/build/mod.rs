//! Builds and checks adjacency lists on the device. Each call returns with its stream idle, and
//! `build_memory` says how much memory it takes on the way.

#[cfg(all(test, feature = "emulator"))]
mod column_tests;
mod columns;
mod edges;
mod numbering;
#[cfg(all(test, feature = "emulator", feature = "gpu"))]
mod on_large_card;
mod sorter;
#[cfg(all(test, feature = "emulator"))]
mod tests;
mod transpose;
mod validate;

pub use columns::{download_column, from_columns};
pub use edges::from_edges;
pub use numbering::SortedIds;
pub use transpose::transpose;
pub use validate::validate;
