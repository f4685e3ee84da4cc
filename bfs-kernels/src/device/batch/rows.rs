//! Reads and updates the cells of bit-parallel searches.

use crate::abi::batch::bit_parallel::{RUNNING, SUMS};
use crate::abi::batch::{Rows, CELL_BITS};
use crate::device::arch;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::warp;
use crate::{Array, Quad, NONE};
use core::ops::{BitAnd, BitOr, Not};

/// *Work* is counted in the arcs that cells follow. Starting on a cell costs as much as this many.
pub(super) const WORK_PER_CELL: u64 = 3;

/// Adds to one of the block's two sums. Collective for the warp.
#[inline(always)]
pub(super) unsafe fn add_work(sum: u32, work: u64) {
    let work = warp::sum_wide(work);
    if warp::lane() == 0 && work != 0 {
        Shared::of(SUMS).fetch_add(sum, work);
    }
}

/// The contents of a cell: a set of searches.
#[derive(Clone, Copy)]
pub(super) struct Searches(pub [u32; 4]);

impl Searches {
    #[inline(always)]
    pub unsafe fn load_if(wanted: bool, cells: Array<Quad>, cell: u32) -> Self {
        Self(cells.load_if(wanted, cell, Quad([0; 4])).0)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }
}

impl BitOr for Searches {
    type Output = Self;

    #[inline(always)]
    fn bitor(mut self, other: Self) -> Self {
        unroll4!(word => self.0[word] |= other.0[word]);
        self
    }
}

impl BitAnd for Searches {
    type Output = Self;

    #[inline(always)]
    fn bitand(mut self, other: Self) -> Self {
        unroll4!(word => self.0[word] &= other.0[word]);
        self
    }
}

impl Not for Searches {
    type Output = Self;

    #[inline(always)]
    fn not(mut self) -> Self {
        unroll4!(word => self.0[word] = !self.0[word]);
        self
    }
}

impl Rows {
    /// Which cell of its row this is.
    #[inline(always)]
    pub(super) fn column(&self, cell: u32) -> u32 {
        cell & ((1 << self.shift) - 1)
    }

    /// The cells of four vertices in the same column as `cell`. `NONE` stays so.
    #[inline(always)]
    pub(super) fn beside(&self, cell: u32, mut vertices: [u32; 4]) -> [u32; 4] {
        unroll4!(i => if vertices[i] != NONE {
            vertices[i] = vertices[i] << self.shift | self.column(cell)
        });
        vertices
    }

    /// The 32-bit word of the rows that has a search's bit for `vertex`, and that bit.
    #[inline(always)]
    pub(super) fn place(&self, vertex: u32, search: u32) -> (u64, u32) {
        let first = ((vertex as u64) << self.shift) * (CELL_BITS / 32) as u64;
        (first + (search / 32) as u64, 1 << (search % 32))
    }

    #[inline(always)]
    pub(super) fn changed_at(&self, depth: u32) -> Array<u32> {
        let words = self.closed.len;
        self.changed.slice((depth % 2) as u64 * words, words)
    }

    /// The searches of the cell's column that go on.
    #[inline(always)]
    pub(super) unsafe fn running(&self, cell: u32) -> Searches {
        Searches(Shared::of(RUNNING).load(self.column(cell)).0)
    }

    /// Other threads may be adding to the cell, so this may lack some that arrive in this level.
    #[inline(always)]
    pub(super) unsafe fn reached_if(&self, wanted: bool, cell: u32) -> Searches {
        Searches(arch::load_stale_quad_if(wanted, self.reached.address_of(wanted, cell)).0)
    }

    /// Atomic, because searches arrive along many arcs at once.
    #[inline(always)]
    pub(super) unsafe fn arrive(&self, cell: u32, Searches(words): Searches) {
        let (halves, first) = (self.reached.cast::<u64>(), 2 * cell);
        let low = (words[1] as u64) << 32 | words[0] as u64;
        let high = (words[3] as u64) << 32 | words[2] as u64;
        if low != 0 {
            halves.fetch_or(first, low);
        }
        if high != 0 {
            halves.fetch_or(first + 1, high);
        }
    }
}
