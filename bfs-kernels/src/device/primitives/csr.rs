//! Finds a vertex's list, at either width of offsets.

use crate::Offsets;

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

    /// The list of `vertex`, or an empty one if it is not `wanted`.
    #[inline(always)]
    pub(crate) unsafe fn span_if(&self, wanted: bool, vertex: u32) -> Span {
        let next = vertex as u64 + 1;
        if self.wide.is_present() {
            let start = self.wide.load_if(wanted, vertex, 0);
            Span {
                start,
                len: (self.wide.load_if(wanted, next, 0) - start) as u32,
            }
        } else {
            let start = self.narrow.load_if(wanted, vertex, 0);
            Span {
                start: start as u64,
                len: self.narrow.load_if(wanted, next, 0) - start,
            }
        }
    }
}
