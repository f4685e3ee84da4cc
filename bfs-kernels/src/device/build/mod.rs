//! The kernels that build and check adjacency lists, which [`crate::abi::build`] describes.

mod check;
mod counters;
mod edges;
mod scan;
mod shares;
mod symmetry;
mod tables;
mod transpose;
