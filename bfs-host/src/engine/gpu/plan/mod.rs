//! Sizes and thresholds, worked out on the host before anything is allocated or launched.

pub mod build_memory;
mod estimate;
mod far;
pub mod indexes;
pub mod layout;
pub mod rules;
pub mod tuning;
