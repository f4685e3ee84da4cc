//! The kernels of batches, which [`crate::abi::batch`] describes.

mod commit;
mod deal;
pub(crate) mod levels;
pub(crate) mod per_block;
pub(crate) mod pieces;
mod rows;
mod spread;
