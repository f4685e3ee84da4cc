//! Reads what the arguments name: graphs, and lists of their vertices.

mod absent;
mod graph;
mod vertices;

pub use graph::{GraphSource, Loaded};
pub use vertices::{IdList, Role, default_sources};
