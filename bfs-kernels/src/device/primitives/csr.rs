//! Finds a vertex's list, at either width of offsets.

use crate::device::arch;
use crate::{Array, Offsets};

/// A run of arcs in one list.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub start: u64,
    pub len: u32,
}

impl Span {
    pub(crate) const EMPTY: Self = Self { start: 0, len: 0 };
}

impl Offsets {
    #[inline(always)]
    pub(crate) unsafe fn get(&self, index: u32) -> u64 {
        if self.wide.is_present() {
            self.wide.load(index)
        } else {
            self.narrow.load(index) as u64
        }
    }

    #[inline(always)]
    pub(crate) fn vertex_count(&self) -> u64 {
        self.narrow.len + self.wide.len - 1
    }

    /// The offsets as 32-bit words, and how many each takes. An absent array is all zeros.
    #[inline(always)]
    fn words(&self) -> (Array<u32>, u32) {
        let address = self.narrow.address | self.wide.address;
        let words = Array::new(address, self.narrow.len + 2 * self.wide.len);
        (words, 1 + self.wide.is_present() as u32)
    }

    /// The list of `vertex`, or an empty one if it is not `wanted`. There is no branch on the
    /// width, which would make each of several calls wait for the loads of the one before.
    #[inline(always)]
    pub(crate) unsafe fn span_if(&self, wanted: bool, vertex: u32) -> Span {
        let (words, width) = self.words();
        let first = vertex as u64 * width as u64;
        let (low, end) = (
            words.load_if(wanted, first, 0),
            words.load_if(wanted, first + width as u64, 0),
        );
        let high = words.load_if(wanted & (width == 2), first + 1, 0);
        Span {
            start: (high as u64) << 32 | low as u64,
            len: end.wrapping_sub(low),
        }
    }

    #[inline(always)]
    pub(crate) unsafe fn prefetch(&self, vertex: u32) {
        let (words, width) = self.words();
        arch::prefetch(words.address_of(true, vertex as u64 * width as u64));
    }
}
