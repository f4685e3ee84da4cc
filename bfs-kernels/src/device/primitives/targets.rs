//! What an entry of a list stands for, as bits in a word of a bitmap of vertices.

use super::bitmap::{bit_of, word_of};
use crate::abi::index::Pack;
use crate::{Array, NONE, WARP_SIZE};

/// The entry `NONE` has no bits.
pub(crate) trait Targets {
    /// Entries with different keys have no vertex in common.
    fn key(entry: u32) -> u32;
    fn word(entry: u32) -> u32;
    fn bits(entry: u32) -> u32;
    /// Stores `value` for the vertices of some of an entry's `bits`.
    unsafe fn label(labels: Array<u32>, entry: u32, bits: u32, value: u32);
}

/// The entries of ordinary lists.
pub(crate) struct Vertex;

impl Targets for Vertex {
    #[inline(always)]
    fn key(entry: u32) -> u32 {
        entry
    }

    #[inline(always)]
    fn word(entry: u32) -> u32 {
        word_of(entry)
    }

    #[inline(always)]
    fn bits(entry: u32) -> u32 {
        if entry == NONE {
            0
        } else {
            bit_of(entry)
        }
    }

    #[inline(always)]
    unsafe fn label(labels: Array<u32>, entry: u32, bits: u32, value: u32) {
        if bits != 0 {
            labels.store(entry, value);
        }
    }
}

impl Pack {
    /// Where its window starts in its word.
    #[inline(always)]
    pub(crate) fn first_bit(self) -> u32 {
        self.window() * Self::WINDOW % WARP_SIZE
    }
}

impl Targets for Pack {
    #[inline(always)]
    fn key(entry: u32) -> u32 {
        Pack(entry).window()
    }

    #[inline(always)]
    fn word(entry: u32) -> u32 {
        Pack(entry).window() / (WARP_SIZE / Self::WINDOW)
    }

    #[inline(always)]
    fn bits(entry: u32) -> u32 {
        if entry == NONE {
            0
        } else {
            Pack(entry).members() << Pack(entry).first_bit()
        }
    }

    #[inline(always)]
    unsafe fn label(labels: Array<u32>, entry: u32, bits: u32, value: u32) {
        let (first, members) = (
            Pack(entry).window() * Self::WINDOW,
            bits >> Pack(entry).first_bit(),
        );
        if members != 0 {
            labels.store_some(first, members, [value; 4]);
            labels.store_some(first + 4, members >> 4, [value; 4]);
        }
    }
}
