//! Runs one search at a time on an uploaded graph, and fetches its results.

mod results;
pub mod searcher;
