//! Lists the reached vertices by depth and then by number, with a stable radix sort.
//!
//! A pass cuts its vertices into shares. It counts each digit in each share, turns the counts into
//! places, and moves every vertex to its place.

use crate::{Array, WARP_SIZE};

/// The values of a digit: a lane keeps count of each.
pub const DIGITS: u32 = WARP_SIZE;
pub const DIGIT_BITS: u32 = DIGITS.trailing_zeros();

/// One pass, over one digit of the depths.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SortPass {
    pub depths: Array<u32>,
    /// For the first pass: a bitmap, padded to whole tiles, that includes every reached vertex.
    pub visited: Array<u32>,
    /// For the others: what the pass before wrote.
    pub listed: Array<u32>,
    /// For each digit, a word for each share. Aligned to 16 bytes.
    pub counts: Array<u32>,
    /// A word for each digit.
    pub totals: Array<u32>,
    /// A multiple of four.
    pub shares: u32,
    /// The tiles of `TILE_VERTICES` in each share.
    pub share_tiles: u32,
    /// The digit is `bits` bits from bit `shift` on. Any higher ones of its `DIGIT_BITS` are zero.
    pub shift: u32,
    pub bits: u32,
}

/// Fills the counts. A warp takes a share at a time.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CountDigits(pub SortPass);

/// Replaces each count by the sum of that digit's counts before it, and fills the totals. A warp
/// takes a digit at a time.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ScanDigits(pub SortPass);

/// Writes the vertices to `sorted`. A warp takes a share at a time.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PlaceVertices {
    pub pass: SortPass,
    pub sorted: Array<u32>,
}
