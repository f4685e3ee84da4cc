//! The kernels of a distributed search, which [`crate::abi::partition`] describes.

mod pull;
mod push;
