//! What the commands print: summaries for people, and JSON for scripts.

pub mod chart;
pub mod graph500;
mod listing;
mod ranking;
mod run;
pub mod statistics;
mod summary;
pub mod units;

pub use listing::Listing;
pub use ranking::Ranking;
pub use run::RunAnswer;
pub use summary::{Report, Timings};
