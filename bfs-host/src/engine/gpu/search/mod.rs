//! Runs one search at a time on an uploaded graph, and fetches its results.

pub mod avoiding;
mod order;
pub mod results;
pub mod searcher;
mod stopwatch;
#[cfg(feature = "internals")]
mod timing;
