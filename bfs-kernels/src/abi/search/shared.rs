//! The shared memory of a search's block, in the order in which it is laid out.
#![cfg_attr(not(any(target_os = "cuda", feature = "emulator")), allow(dead_code))]

use super::params::{MAX_BURST_LEVELS, TILE_VERTICES};
use super::progress::Progress;
use crate::abi::region::Region;
use crate::{Quad, WARP_SIZE};

pub(crate) const PROGRESS: Region<Progress> = Region::first(1);
/// Running sums of one step.
pub(crate) const SUMS: Region<Quad> = PROGRESS.then(1);
/// What each warp adds to the next frontier, and then where.
pub(crate) const WARP_SLOTS: Region<u32> = SUMS.then(WARP_SIZE);
pub(crate) const WARP_HUBS: Region<u64> = WARP_SLOTS.then(WARP_SIZE);
/// The frontiers of a burst's last, current and next round.
pub(crate) const ROUND_SIZES: Region<u32> = WARP_HUBS.then(3);
/// The last level of a burst that this block is sure to have completed.
pub(crate) const COMPLETED: Region<u32> = ROUND_SIZES.then(1);
/// How many labels each warp wrote in it.
pub(crate) const LEDGER_LENS: Region<u32> = COMPLETED.then(WARP_SIZE);
pub(crate) const LEVEL_SIZES: Region<u32> = LEDGER_LENS.then(MAX_BURST_LEVELS + 1);

/// The bytes for each warp of two areas that every step fills as it likes.
pub(crate) const SMALL_SCRATCH_BYTES: u32 = 1024;
pub(crate) const LARGE_SCRATCH_BYTES: u32 = 2 * TILE_VERTICES;

#[inline(always)]
pub(crate) const fn small_scratch(warps: u32) -> Region<Quad> {
    LEVEL_SIZES.then(warps * (SMALL_SCRATCH_BYTES / 16))
}

#[inline(always)]
pub(crate) const fn large_scratch(warps: u32) -> Region<Quad> {
    small_scratch(warps).then(warps * (LARGE_SCRATCH_BYTES / 16))
}

/// The words of the largest bitmap that a block of `threads` can hold during a sweep.
pub const fn shared_bitmap_words(threads: u32) -> u32 {
    4 * large_scratch(threads / WARP_SIZE).len
}

/// The shared memory that a block of `threads` needs.
pub const fn shared_bytes(threads: u32) -> u32 {
    large_scratch(threads / WARP_SIZE).end()
}
