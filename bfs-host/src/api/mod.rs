//! The types through which a program searches. They check every argument, and choose which of an
//! engine's primitives answer it.

pub mod avoided;
pub mod batch;
pub mod betweenness;
pub mod build;
pub mod components;
pub mod device_array;
pub mod diameter;
pub mod distances;
pub mod engine;
pub mod job;
pub mod levels;
#[cfg(feature = "formats")]
pub(crate) mod on_card;
pub mod options;
pub mod pair;
pub mod pairs;
pub mod parents;
mod paths;
pub mod planner;
pub mod pool;
pub mod query;
pub mod search;
pub mod searcher;
pub mod shortest_paths;
pub mod visit;
