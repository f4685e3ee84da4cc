//! Finds how much of a card a cooperative launch may use. MPS can grant less than the card reports,
//! and the driver then tells only by refusing a launch.

use super::status::Status;
use crate::Result;
use crate::engine::gpu::runtime::device::{Device, Handle, Launch};
use bfs_kernels::build::KeepLowBits;
use bfs_kernels::{Array, Kernel};

/// A small kernel with nothing to do.
const IDLE: KeepLowBits = KeepLowBits {
    wide: Array::ABSENT,
    narrow: Array::ABSENT,
    mask: 0,
};

/// The most multiprocessors that a cooperative grid may fill. Fails if not even one.
///
/// # Safety
///
/// `stream` must be a live stream of `device`.
pub unsafe fn granted_multiprocessors(device: &impl Device, stream: Handle) -> Result<u32> {
    let (kernel, limits) = (KeepLowBits::ENTRY, device.limits());
    let resident = device.resident_blocks(kernel, limits.block_threads, 0)?;
    let mut multiprocessors = limits.multiprocessors;
    loop {
        let shape = Launch {
            blocks: resident * multiprocessors,
            threads: limits.block_threads,
            shared_bytes: 0,
            cooperative: true,
        };
        // SAFETY: the parameters are this kernel's, and with empty arrays it touches no memory.
        match unsafe { device.launch(stream, kernel, shape, std::ptr::from_ref(&IDLE).cast()) } {
            Err(error)
                if multiprocessors > 1 && Status::COOPERATIVE_LAUNCH_TOO_LARGE.is(&error) =>
            {
                multiprocessors -= 1;
            }
            launched => return launched.map(|()| multiprocessors),
        }
    }
}
