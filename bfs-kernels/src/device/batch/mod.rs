//! The kernels of batches, which [`crate::abi::batch`] describes.

pub(crate) mod commit;
pub(crate) mod per_block;
mod rows;
pub(crate) mod spread;
