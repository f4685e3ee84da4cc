//! The kernels that build and check adjacency lists, which [`crate::abi::build`] describes.

mod check;
mod edges;
mod scan;
pub(super) mod shares;
mod sort;
mod sorted;
mod symmetry;
mod transpose;
