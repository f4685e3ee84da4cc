//! From a file or a generator to one block on each rank.

mod build;
mod input;
mod route;
mod share;

pub use build::{DistributedGraph, Outline};
pub use input::Input;
pub use route::{ArcSet, route};
pub use share::EdgeShare;
