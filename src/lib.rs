//! The parts of the `gpubfs` command, shared with the workspace's other commands.
//!
//! This is not a stable interface. The library is `bfs-host`.
#![doc(hidden)]

pub mod args;
pub mod commands;
pub mod engine;
pub mod exit;
pub mod graph500;
pub mod input;
mod lease;
pub mod output;
pub mod progress;
pub mod report;
mod start;
pub mod terminal;
