//! One breadth-first search: its parameters, and the plan that picks each step.

pub(crate) mod params;
pub(crate) mod plan;

pub use params::*;
pub use plan::{Progress, Rules, Step};
