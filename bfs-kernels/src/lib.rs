//! The device code of gpubfs. Use it through `bfs-host`: nothing here is a stable interface.
//!
//! `abi` is what the host and the device share, `device` is what threads run, and `entries` joins
//! the two into kernels. The crate builds in three ways: for the GPU; for the host, without
//! `device`; and, with the feature `emulator`, for the host with every kernel runnable.
//!
//! # Safety
//!
//! Device functions are `unsafe` and share one invariant, which the host upholds at launch: every
//! array in the parameters is live device memory of the documented length, and every graph has
//! been validated. A function that is *collective* says which threads must call it together.
#![no_std]
#![cfg_attr(
    target_os = "cuda",
    feature(register_attr, asm_experimental_arch),
    register_attr(nvvm_internal)
)]

mod abi;
#[cfg(any(target_os = "cuda", feature = "emulator"))]
mod device;
mod entries;

#[cfg(feature = "emulator")]
extern crate std;
// Only the host's compiler builds the emulator.
#[cfg(feature = "emulator")]
#[cfg_attr(feature = "emulator", clippy::msrv = "1.85")]
pub mod emulator;

pub use abi::*;

/// Identifies the source of the device code. The PTX made from it carries the same hash.
#[cfg(not(target_os = "cuda"))]
pub const SOURCE_HASH: &str = env!("SOURCE_HASH");
