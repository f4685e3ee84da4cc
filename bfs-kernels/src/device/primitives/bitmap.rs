//! Sets of vertices, one bit each.

use crate::{Array, NONE, WARP_SIZE};

#[derive(Clone, Copy)]
pub(crate) struct Bitmap(pub Array<u32>);

#[inline(always)]
pub(crate) fn word_of(vertex: u32) -> u32 {
    vertex / WARP_SIZE
}

#[inline(always)]
pub(crate) fn bit_of(vertex: u32) -> u32 {
    1 << (vertex % WARP_SIZE)
}

impl Bitmap {
    /// Not zero for each of four vertices that is in a set that is not changing. `NONE` never is.
    /// The compiler would pack four `bool`s into one register, at several instructions each.
    #[inline(always)]
    pub unsafe fn bits_of(&self, vertices: [u32; 4]) -> [u32; 4] {
        let mut words = [0; 4];
        unroll4!(i => words[i] = self.0.load_if(vertices[i] != NONE, word_of(vertices[i]), 0));
        unroll4!(i => words[i] &= bit_of(vertices[i]));
        words
    }

    /// Replaces by `NONE` the vertices that are already in a set that others are adding to.
    #[inline(always)]
    pub unsafe fn drop_members(&self, vertices: &mut [u32; 4]) {
        let mut words = [0; 4];
        unroll4!(i => {
            words[i] = self.0.load_relaxed_if(vertices[i] != NONE, word_of(vertices[i]), 0)
        });
        unroll4!(i => if words[i] & bit_of(vertices[i]) != 0 {
            vertices[i] = NONE
        });
    }

    #[inline(always)]
    pub unsafe fn insert(&self, vertex: u32) {
        self.0.fetch_or(word_of(vertex), bit_of(vertex));
    }

    /// Inserts the vertices, and keeps only those that this thread was the first to insert.
    #[inline(always)]
    pub unsafe fn claim(&self, vertices: &mut [u32; 4]) {
        let mut before = [0; 4];
        unroll4!(i => if vertices[i] != NONE {
            before[i] = self.0.fetch_or(word_of(vertices[i]), bit_of(vertices[i]))
        });
        unroll4!(i => if before[i] & bit_of(vertices[i]) != 0 {
            vertices[i] = NONE
        });
    }
}
