//! Reads and updates the cells of bit-parallel searches.

use crate::abi::batch::Rows;
use crate::device::arch;
use crate::{Array, Quad};
use core::ops::{BitAnd, BitOr, Not};

/// The contents of a cell: a set of searches.
#[derive(Clone, Copy)]
pub(super) struct Searches(pub [u32; 4]);

impl Searches {
    #[inline(always)]
    pub unsafe fn load_if(wanted: bool, cells: Array<Quad>, cell: u64) -> Self {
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
    /// The cell of each row that this thread works on.
    #[inline(always)]
    pub(super) fn column(&self) -> u32 {
        arch::thread_index() & ((1 << self.shift) - 1)
    }

    /// This thread's cell in the row of `vertex`.
    #[inline(always)]
    pub(super) fn cell(&self, vertex: u32) -> u64 {
        (vertex as u64) << self.shift | self.column() as u64
    }

    #[inline(always)]
    pub(super) unsafe fn seen_if(&self, wanted: bool, vertex: u32) -> Searches {
        Searches::load_if(wanted, self.seen, self.cell(vertex))
    }

    #[inline(always)]
    pub(super) unsafe fn is_in_frontier(&self, vertex: u32) -> bool {
        let cell = self.cell(vertex);
        self.frontier.load(cell / 32) >> (cell % 32) & 1 != 0
    }

    /// Some of the searches arriving at `vertex`: other threads may be adding more.
    #[inline(always)]
    pub(super) unsafe fn arriving_if(&self, wanted: bool, vertex: u32) -> Searches {
        let (halves, first) = (self.arriving.cast::<u64>(), 2 * self.cell(vertex));
        let low = halves.load_relaxed_if(wanted, first, 0);
        let high = halves.load_relaxed_if(wanted, first + 1, 0);
        Searches([
            low as u32,
            (low >> 32) as u32,
            high as u32,
            (high >> 32) as u32,
        ])
    }

    /// Atomic, because searches arrive along many arcs at once.
    #[inline(always)]
    pub(super) unsafe fn arrive(&self, vertex: u32, Searches(words): Searches) {
        let (halves, first) = (self.arriving.cast::<u64>(), 2 * self.cell(vertex));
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
