//! What every layer uses: errors, size limits, host memory, bitmaps and hashing.

pub mod bitmap;
pub mod error;
pub mod hash;
pub mod host_memory;
pub mod limits;
