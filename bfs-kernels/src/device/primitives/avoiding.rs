//! Keeps a search from the vertices and arcs that it avoids.

use super::bitmap::Bitmap;
use super::csr::Span;
use super::grid;
use super::topology::Topology;
use crate::{AvoidBits, Avoiding, BlockCells, MarkVertices, NONE};

impl AvoidBits {
    #[inline(always)]
    unsafe fn has_arc(&self, from: u32, to: u32) -> bool {
        let (tail, head) = match self.is_reversed {
            0 => (from, to),
            _ => (to, from),
        };
        let sought = (tail as u64) << 32 | head as u64;
        let key = |index: u64| self.arcs.load(index).rotate_left(32);
        let (mut low, mut high) = (0, self.arcs.len - 1);
        while low < high {
            let middle = (low + high) / 2;
            if key(middle) < sought {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        key(low) == sought
    }
}

impl<G: Topology> Topology for Avoiding<G> {
    #[inline(always)]
    unsafe fn span_if(&self, wanted: bool, vertex: u32) -> Span {
        self.graph.span_if(wanted, vertex)
    }

    #[inline(always)]
    unsafe fn target_if(&self, wanted: bool, vertex: u32, arc: u64) -> u32 {
        self.graph.target_if(wanted, vertex, arc)
    }

    #[inline(always)]
    unsafe fn drop_avoided(&self, from: [u32; 4], to: &mut [u32; 4]) {
        let avoided = &self.avoided;
        if !avoided.vertices.is_present() {
            return;
        }
        let vertices = Bitmap(avoided.vertices).bits_of(*to);
        unroll4!(i => if vertices[i] != 0 {
            to[i] = NONE
        });
        if avoided.arcs.len != 0 {
            let ends = Bitmap(avoided.arc_ends).bits_of(*to);
            unroll4!(i => if ends[i] != 0 && avoided.has_arc(from[i], to[i]) {
                to[i] = NONE
            });
        }
    }

    #[inline(always)]
    unsafe fn avoided_word(&self, wanted: bool, word: u32) -> u32 {
        let vertices = self.avoided.vertices;
        vertices.load_if(wanted && vertices.is_present(), word, 0)
    }

    #[inline(always)]
    unsafe fn prefetch_span(&self, vertex: u32) {
        self.graph.prefetch_span(vertex)
    }

    #[inline(always)]
    fn needs_tails(&self) -> bool {
        self.graph.needs_tails() || self.avoided.arcs.len != 0
    }

    #[inline(always)]
    fn is_narrow(&self) -> bool {
        self.graph.is_narrow()
    }
}

impl MarkVertices {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for index in grid::indexes(self.vertices.len) {
            Bitmap(self.bitmap).insert(self.vertices.load(index));
        }
    }
}

impl BlockCells {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for word in grid::indexes(self.mask.len) {
            let open = self.mask.load(word) & !self.avoided.load(word);
            self.open.store(word, open);
        }
    }
}
