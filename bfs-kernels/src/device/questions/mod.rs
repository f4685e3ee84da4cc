//! The kernels that [`crate::abi::questions`] describes.

mod arc_pass;
pub(crate) mod components;
pub(crate) mod paths;
pub(crate) mod scout;
