//! What every layer uses: errors, size limits, host memory, bitmaps, hashing, and replacing a file.

pub mod bitmap;
pub mod error;
pub mod error_kind;
pub mod hash;
pub mod host_memory;
pub mod limits;
#[cfg(feature = "formats")]
#[allow(missing_docs)]
pub mod replacement;
