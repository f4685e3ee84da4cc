//! All that is specific to CUDA: indexes, barriers, votes, shuffles, atomics and memory accesses.
//!
//! `ptx` implements it for the GPU, and the emulator for the host. Blocks and grids are
//! one-dimensional, blocks are whole warps, and warp operations involve all 32 lanes.

#[cfg(target_os = "cuda")]
mod ptx;
#[cfg(target_os = "cuda")]
pub(crate) use ptx::*;

#[cfg(not(target_os = "cuda"))]
pub(crate) use crate::emulator::arch::*;

/// A value that one instruction loads or stores. Global addresses are 64 bits wide, and shared
/// ones 32.
pub trait Word: Copy {
    unsafe fn load(address: u64) -> Self;
    /// Loads without a branch, so that several can be in flight. If not `wanted`, memory is not
    /// touched and the result is `otherwise`.
    unsafe fn load_if(wanted: bool, address: u64, otherwise: Self) -> Self;
    /// As `load_if`, for data that is read once and that nothing writes during the launch. It
    /// leaves the L1 cache to other data.
    unsafe fn stream_if(wanted: bool, address: u64, otherwise: Self) -> Self;
    unsafe fn store(address: u64, value: Self);
    unsafe fn load_shared(address: u32) -> Self;
    unsafe fn store_shared(address: u32, value: Self);
}

/// A word with relaxed atomic operations: on global memory for the whole device, and on shared
/// memory for the block. Each returns the value from before.
pub trait Atomic: Word {
    /// Loads a word that other blocks may be changing.
    unsafe fn load_relaxed_if(wanted: bool, address: u64, otherwise: Self) -> Self;
    /// As `load_relaxed_if`, but it may give any value that the word has had since the last grid
    /// barrier, and so can be served by the L1 cache.
    unsafe fn load_stale_if(wanted: bool, address: u64, otherwise: Self) -> Self;
    /// Stores to a word that other blocks may be storing to.
    unsafe fn store_relaxed(address: u64, value: Self);
    unsafe fn fetch_add(address: u64, value: Self) -> Self;
    unsafe fn fetch_or(address: u64, value: Self) -> Self;
    unsafe fn fetch_min(address: u64, value: Self) -> Self;
    unsafe fn fetch_max(address: u64, value: Self) -> Self;
    /// Stores `new` if the word is `expected`.
    unsafe fn compare_exchange(address: u64, expected: Self, new: Self) -> Self;
    /// Loads a word that other warps may be changing.
    unsafe fn load_relaxed_shared(address: u32) -> Self;
    unsafe fn fetch_add_shared(address: u32, value: Self) -> Self;
    unsafe fn fetch_or_shared(address: u32, value: Self) -> Self;
    unsafe fn fetch_min_shared(address: u32, value: Self) -> Self;
    unsafe fn swap_shared(address: u32, value: Self) -> Self;
}
