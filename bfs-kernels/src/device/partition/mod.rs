//! The kernels of a distributed search, which [`crate::abi::partition`] describes.

mod messages;
mod pull;
mod push;
