//! One breadth-first search: what the host gives it, and the plan that both sides follow.

mod params;
mod plan;
mod progress;
mod rules;
pub(crate) mod shared;

pub use params::*;
pub use progress::{BurstPace, Level, Progress, Step, Storage, Tally, WideLevel};
pub use rules::{BurstRules, Costs, NearestPasses, Pulls, Rules, PULL_ALL, PULL_NONE};
pub use shared::{shared_bitmap_words, shared_bytes};
