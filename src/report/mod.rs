//! What the commands print: summaries for people, and JSON for scripts.

pub mod batch;
mod chart;
pub mod graph500;
mod names;
mod run;
pub mod statistics;
pub mod units;

pub use names::Names;
pub use run::{RunReport, Timings};
