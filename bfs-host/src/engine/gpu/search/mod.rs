//! Runs one search at a time on an uploaded graph, and fetches its results.

mod order;
mod results;
pub mod searcher;
#[cfg(feature = "internals")]
mod timing;
