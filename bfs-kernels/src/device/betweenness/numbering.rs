//! Makes a [`Numbering`], and translates by it.

use crate::abi::betweenness::{AddByVertex, GrowClusters, NumberClusters, Numbering};
use crate::device::primitives::grid;
use crate::{Array, Csr, NONE};

#[inline(always)]
unsafe fn look_up(table: Array<u32>, key: u32) -> u32 {
    table.load_if(table.is_present() && key != NONE, key, key)
}

/// `NONE` stays `NONE`.
impl Numbering {
    #[inline(always)]
    pub(super) unsafe fn number(&self, vertex: u32) -> u32 {
        look_up(self.numbers, vertex)
    }

    #[inline(always)]
    pub(super) unsafe fn vertex(&self, number: u32) -> u32 {
        look_up(self.vertices, number)
    }
}

impl Csr {
    /// The first four entries of a list, padded with `NONE`, and its length.
    #[inline(always)]
    pub(super) unsafe fn first_four(&self, vertex: u32) -> ([u32; 4], u32) {
        let (list, mut first) = (self.offsets.span_if(true, vertex), [NONE; 4]);
        unroll4!(i => first[i] = self.targets.load_if((i as u32) < list.len, list.start + i as u64, NONE));
        (first, list.len)
    }
}

impl GrowClusters {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let hash = |centre: u32| centre.wrapping_mul(0x9e37_79b1);
        for vertex in grid::indexes(self.after.len) {
            let mut centres = self.lists.first_four(vertex as u32).0;
            let mut best = look_up(self.before, vertex as u32);
            unroll4!(i => centres[i] = look_up(self.before, centres[i]));
            unroll4!(i => if centres[i] != NONE && hash(centres[i]) < hash(best) {
                best = centres[i]
            });
            self.after.store(vertex, best);
            if self.sizes.is_present() {
                // Settles the order within a cluster.
                self.ranks
                    .store(vertex, self.sizes.fetch_add(best, 1) as u32);
            }
        }
    }
}

impl NumberClusters {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let Numbering { numbers, vertices } = self.numbering;
        for vertex in grid::indexes(numbers.len) {
            let number = self.starts.load(self.centres.load(vertex)) as u32 + numbers.load(vertex);
            numbers.store(vertex, number);
            vertices.store(number, vertex as u32);
        }
    }
}

impl AddByVertex {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for vertex in grid::indexes(self.by_vertex.len) {
            let number = self.numbering.number(vertex as u32);
            self.by_vertex
                .add(vertex, self.by_number.get_if(true, number as u64));
        }
    }
}
