//! The types through which a program searches. They check every argument, and then call an engine.

pub mod batch;
pub mod components;
pub mod device_array;
pub mod diameter;
pub mod engine;
pub mod job;
pub mod levels;
pub mod options;
pub mod pair;
pub mod pairs;
pub mod pool;
pub mod query;
pub mod search;
pub mod searcher;
pub mod shortest_paths;
pub mod visit;
