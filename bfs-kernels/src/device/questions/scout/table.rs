//! A set of vertices: a hash table with linear probing, at most half full.

use crate::device::primitives::grid;
use crate::{Array, Quad, NONE};

/// Only one block uses it, and nothing is looked up between the same barriers as an insertion.
#[derive(Clone, Copy)]
pub(super) struct Table {
    slots: Array<u32>,
    /// The slots in use: a power of two, from 4.
    pub len: u32,
}

impl Table {
    /// A table that holds `vertex`, unless that is `NONE`. For the whole block, before a barrier.
    #[inline(always)]
    pub unsafe fn of_one(slots: Array<u32>, len: u32, vertex: u32) -> Self {
        let table = Self { slots, len };
        let home = table.home(vertex);
        for quad in grid::block_indexes(len / 4) {
            let mut words = [NONE; 4];
            unroll4!(i => if 4 * quad + i as u32 == home {
                words[i] = vertex
            });
            slots.cast().store(quad, Quad(words));
        }
        table
    }

    /// An empty one of `len` slots in the same place. For the whole block, before a barrier.
    #[inline(always)]
    pub unsafe fn emptied(self, len: u32) -> Self {
        Self::of_one(self.slots, len, NONE)
    }

    #[inline(always)]
    fn home(self, vertex: u32) -> u32 {
        vertex.wrapping_mul(0x9e37_79b1) >> (self.len.leading_zeros() + 1)
    }

    /// Reads each vertex's slots with `probe`, until one holds it or nothing. Gives the last read.
    #[inline(always)]
    unsafe fn seek(self, vertices: [u32; 4], probe: impl Fn(u32, u32) -> u32) -> [u32; 4] {
        let mut held = [NONE; 4];
        unroll4!(i => if vertices[i] != NONE {
            held[i] = probe(self.home(vertices[i]), vertices[i])
        });
        let is_other = |held: u32, vertex: u32| held != NONE && held != vertex;
        let (mut offset, mut goes_on) = (0, true);
        while goes_on {
            (offset, goes_on) = (offset + 1, false);
            unroll4!(i => if is_other(held[i], vertices[i]) {
                held[i] = probe((self.home(vertices[i]) + offset) & (self.len - 1), vertices[i]);
                goes_on = true;
            });
        }
        held
    }

    /// The vertices that are in the set, and `NONE` for the others.
    #[inline(always)]
    pub unsafe fn members(self, vertices: [u32; 4]) -> [u32; 4] {
        self.seek(vertices, |slot, _| self.slots.load(slot))
    }

    /// Inserts the vertices, and keeps only those that this thread was the first to insert.
    #[inline(always)]
    pub unsafe fn claim(self, vertices: &mut [u32; 4]) {
        let held = self.seek(*vertices, |slot, vertex| {
            self.slots.compare_exchange(slot, NONE, vertex)
        });
        unroll4!(i => if held[i] != NONE {
            vertices[i] = NONE
        });
    }
}
