//! The device half of the example `own_kernel`.
#![no_std]
#![feature(register_attr)]
#![register_attr(nvvm_internal)]
// rust-cuda passes a slice as an address and a length.
#![allow(improper_ctypes_definitions)]

use cuda_std::atomic::intrinsics::atomic_fetch_add_relaxed_u32_device as atomic_add;
use cuda_std::{kernel, thread};

/// As in `bfs-host`.
const UNREACHED: u32 = u32::MAX;

/// Adds the people at each vertex to the total for its depth, with one thread a vertex.
///
/// # Safety
///
/// `totals` has an element for every depth.
#[kernel]
pub unsafe fn people_by_depth(depths: &[u32], people: &[u32], totals: *mut u32) {
    let vertex = thread::index_1d() as usize;
    if let (Some(&depth), Some(&count)) = (depths.get(vertex), people.get(vertex)) {
        if depth != UNREACHED {
            atomic_add(totals.add(depth as usize), count);
        }
    }
}
