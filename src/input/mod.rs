//! Reads what the arguments name: graphs, and lists of their vertices and pairs.

mod absent;
mod graph;
mod list;
mod pairs;
mod scope;
mod vertices;

pub use graph::{GraphSource, Loaded};
pub use pairs::PairFile;
pub use scope::{Scope, ScopeLists};
pub use vertices::{IdList, Role, default_sources};
