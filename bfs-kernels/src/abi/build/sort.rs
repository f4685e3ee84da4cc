//! A stable radix sort of 64-bit keys, a byte at a time.
//!
//! A pass gives each block one share of the keys. It counts each digit in each share, a scan turns
//! the counts into places, and every key moves to its place. No block waits for another.

use crate::abi::region::Region;
use crate::{Array, WARP_SIZE};

pub const KEY_DIGIT_BITS: u32 = 8;
pub const KEY_DIGITS: u32 = 1 << KEY_DIGIT_BITS;
/// A block orders this many keys for each thread in shared memory, so that it writes them in runs.
pub const KEYS_PER_THREAD: u32 = 8;

/// One pass, over the digit at bit `shift` of each key less `base`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KeyPass {
    pub keys: Array<u64>,
    /// For each digit, a value for each block.
    pub counts: Array<u64>,
    /// The keys of each block: fewer than 2^32.
    pub share_len: u64,
    pub base: u64,
    pub shift: u64,
}

/// Fills the counts.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CountKeyDigits(pub KeyPass);

/// Writes the keys to `sorted`, once the counts have been scanned.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PlaceKeys {
    pub pass: KeyPass,
    pub sorted: Array<u64>,
}

/// The shared memory of a block of either kernel.
#[derive(Clone, Copy)]
#[cfg_attr(not(any(target_os = "cuda", feature = "emulator")), allow(dead_code))]
pub(crate) struct SortRoom {
    /// For each digit: how often the tile has it, and then where it starts in the tile.
    pub starts: Region<u32>,
    /// For each digit: where the block's next such key goes.
    pub cursors: Region<u64>,
    /// For each digit: what takes a key from its place in the tile to that in the result.
    pub moves: Region<u64>,
    /// For each warp, a count of each digit.
    pub by_warp: Region<u32>,
    pub tile: Region<u64>,
}

impl SortRoom {
    #[inline(always)]
    pub const fn of(threads: u32) -> Self {
        let starts = Region::first(KEY_DIGITS);
        let cursors = starts.then(KEY_DIGITS);
        let moves = cursors.then(KEY_DIGITS);
        let by_warp = moves.then(threads / WARP_SIZE * KEY_DIGITS);
        Self {
            starts,
            cursors,
            moves,
            by_warp,
            tile: by_warp.then(threads * KEYS_PER_THREAD),
        }
    }
}

/// The shared memory that a block of `threads` needs.
pub const fn sort_shared_bytes(threads: u32) -> u32 {
    SortRoom::of(threads).tile.end()
}
