//! Puts a graph on the device, and prepares it for searching.

pub mod build;
mod degrees;
pub mod graph;
mod index;
pub mod lists;
