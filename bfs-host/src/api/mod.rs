//! The types through which a program searches. They check every argument, and then call an engine.

pub mod batch;
pub mod engine;
pub mod levels;
pub mod query;
pub mod search;
pub mod searcher;
pub mod visit;
