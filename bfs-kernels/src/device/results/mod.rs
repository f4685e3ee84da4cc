//! The kernels that get labels ready for the host, which [`crate::abi::results`] describes.

mod labels;
mod order;
mod parents;
