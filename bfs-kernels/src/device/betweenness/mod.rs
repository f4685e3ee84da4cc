//! The kernels of betweenness, which [`crate::abi::betweenness`] describes.

mod blocks;
mod chunks;
mod lanes;
mod lists;
mod numbering;
mod real;
mod sift;
mod teams;
