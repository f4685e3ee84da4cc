//! The passes of the sort by depth. Lane `d` of a warp keeps count of the digit `d`.

use crate::abi::results::{CountDigits, PlaceVertices, ScanDigits, SortPass, DIGITS};
use crate::abi::search::TILE_VERTICES;
use crate::device::arch;
use crate::device::primitives::grid::Steps;
use crate::device::primitives::warp;
use crate::{Quad, NONE, WARP_SIZE};

/// A lane's part of 32 consecutive candidates.
struct Row {
    vertex: u32,
    is_reached: bool,
    digit: u32,
    /// The lanes whose vertex is reached, and has this lane's number as its digit.
    counted: u32,
}

/// This warp's part of `0..len`.
#[inline(always)]
fn warp_indexes(len: u32) -> Steps<u32> {
    Steps {
        next: warp::index_in_grid(),
        step: warp::count_in_grid(),
        end: len,
    }
}

impl SortPass {
    /// Calls `visit` for each row of `share` that has a candidate, in order. Collective: a warp.
    #[inline(always)]
    unsafe fn for_each_row(&self, share: u32, mut visit: impl FnMut(Row)) {
        let is_first = self.visited.is_present();
        let len = if is_first {
            self.depths.len
        } else {
            self.listed.len
        };
        let share_len = self.share_tiles as u64 * TILE_VERTICES as u64;
        let tiles = Steps {
            next: share as u64 * share_len,
            step: TILE_VERTICES as u64,
            end: len.min((share as u64 + 1) * share_len),
        };
        for tile in tiles {
            let word = tile / WARP_SIZE as u64 + warp::lane() as u64;
            let candidates = self.visited.load_if(is_first, word, !0);
            let mut rows = arch::ballot(candidates != 0);
            while rows != 0 {
                let row = rows.trailing_zeros();
                rows &= rows - 1;
                let index = tile + (row * WARP_SIZE + warp::lane()) as u64;
                let wanted = arch::shuffle(candidates, row) >> warp::lane() & 1 != 0 && index < len;
                let vertex = self
                    .listed
                    .load_if(wanted && !is_first, index, index as u32);
                visit(self.row_of(vertex, self.depths.load_if(wanted, vertex, NONE)));
            }
        }
    }

    /// Collective: a warp.
    #[inline(always)]
    unsafe fn row_of(&self, vertex: u32, depth: u32) -> Row {
        let (is_reached, digit) = (depth != NONE, (depth >> self.shift) % DIGITS);
        let reached = arch::ballot(is_reached);
        let mut counted = if self.is_digit(warp::lane()) {
            reached
        } else {
            0
        };
        for bit in 0..self.bits {
            let set = arch::ballot(digit >> bit & 1 != 0);
            let is_set_here = warp::lane() >> bit & 1 != 0;
            counted &= if is_set_here { set } else { !set };
        }
        Row {
            vertex,
            is_reached,
            digit,
            counted,
        }
    }

    /// Whether `value` fits the digit's bits. Only such values have counts.
    #[inline(always)]
    fn is_digit(&self, value: u32) -> bool {
        value >> self.bits == 0
    }

    /// Where this lane's digit has its count for `share`.
    #[inline(always)]
    fn count_index(&self, share: u32) -> u32 {
        warp::lane() * self.shares + share
    }
}

impl CountDigits {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let pass = &self.0;
        for share in warp_indexes(pass.shares) {
            let mut count = 0;
            pass.for_each_row(share, |row| count += row.counted.count_ones());
            if pass.is_digit(warp::lane()) {
                pass.counts.store(pass.count_index(share), count);
            }
        }
    }
}

impl ScanDigits {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let pass = &self.0;
        let (counts, quads) = (pass.counts.cast::<Quad>(), pass.shares / 4);
        for digit in warp_indexes(1 << pass.bits) {
            let (mut total, mut first) = (0, 0);
            while first < quads {
                let quad = first + warp::lane();
                let index = digit * quads + quad;
                let Quad([a, b, c, d]) = counts.load_if(quad < quads, index, Quad([0; 4]));
                let through = total + warp::inclusive_sum(a + b + c + d);
                if quad < quads {
                    let before = through - (a + b + c + d);
                    counts.store(
                        index,
                        Quad([before, before + a, before + a + b, through - d]),
                    );
                }
                total = arch::shuffle(through, WARP_SIZE - 1);
                first += WARP_SIZE;
            }
            if warp::lane() == 0 {
                pass.totals.store(digit, total);
            }
        }
    }
}

impl PlaceVertices {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let pass = &self.pass;
        let has_digit = pass.is_digit(warp::lane());
        let total = pass.totals.load_if(has_digit, warp::lane(), 0);
        let start = warp::inclusive_sum(total) - total;
        for share in warp_indexes(pass.shares) {
            let mut next = start + pass.counts.load_if(has_digit, pass.count_index(share), 0);
            pass.for_each_row(share, |row| {
                let alike = arch::shuffle(row.counted, row.digit);
                let place = arch::shuffle(next, row.digit) + warp::rank_among(alike);
                if row.is_reached {
                    self.sorted.store(place, row.vertex);
                }
                next += row.counted.count_ones();
            });
        }
    }
}
