//! The questions other than one search or a batch of whole ones. They work in the memory of a
//! searcher, between its searches.

mod arc_pass;
pub mod components;
pub mod paths;
mod scouts;
pub mod squad;
