//! The kernels of [`crate::index`].

mod balls;
pub(crate) mod order;
mod packs;
