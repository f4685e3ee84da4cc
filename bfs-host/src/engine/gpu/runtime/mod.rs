//! A device, and the streams, buffers and transfers that own its resources.

pub mod device;
pub mod download;
pub mod launch;
pub mod scan;
pub mod split;
pub mod stream;
pub mod transfer;
