//! What the commands print: summaries for people, and JSON for scripts.

mod chart;
mod distances;
pub mod graph500;
mod listing;
mod ranking;
mod run;
pub mod statistics;
mod summary;
pub mod units;

pub use distances::Distances;
pub use listing::Listing;
pub use ranking::Ranking;
pub use run::RunAnswer;
pub use summary::{Report, Timings};
