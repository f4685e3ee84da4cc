//! The kernels of betweenness, which [`crate::abi::betweenness`] describes.

mod blocks;
mod chunks;
mod folding;
mod lanes;
mod lists;
mod real;
mod sift;
mod teams;
