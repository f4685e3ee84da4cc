//! Keeps a search from the vertices and arcs that are closed.

use super::bitmap::Bitmap;
use super::csr::Span;
use super::grid;
use super::topology::Topology;
use crate::{BlockCells, Gate, Gated, MarkVertices, NONE};

impl Gate {
    #[inline(always)]
    unsafe fn closes_arc(&self, from: u32, to: u32) -> bool {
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

impl<G: Topology> Topology for Gated<G> {
    #[inline(always)]
    unsafe fn span_if(&self, wanted: bool, vertex: u32) -> Span {
        self.graph.span_if(wanted, vertex)
    }

    #[inline(always)]
    unsafe fn target_if(&self, wanted: bool, vertex: u32, arc: u64) -> u32 {
        self.graph.target_if(wanted, vertex, arc)
    }

    #[inline(always)]
    unsafe fn drop_closed(&self, from: [u32; 4], to: &mut [u32; 4]) {
        let gate = &self.gate;
        if !gate.closed.is_present() {
            return;
        }
        let closed = Bitmap(gate.closed).bits_of(*to);
        unroll4!(i => if closed[i] != 0 {
            to[i] = NONE
        });
        if gate.arcs.len != 0 {
            let ends = Bitmap(gate.arc_ends).bits_of(*to);
            unroll4!(i => if ends[i] != 0 && gate.closes_arc(from[i], to[i]) {
                to[i] = NONE
            });
        }
    }

    #[inline(always)]
    unsafe fn closed_word(&self, wanted: bool, word: u32) -> u32 {
        let closed = self.gate.closed;
        closed.load_if(wanted && closed.is_present(), word, 0)
    }

    #[inline(always)]
    unsafe fn prefetch_span(&self, vertex: u32) {
        self.graph.prefetch_span(vertex)
    }

    #[inline(always)]
    fn needs_tails(&self) -> bool {
        self.graph.needs_tails() || self.gate.arcs.len != 0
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
            let open = self.mask.load(word) & !self.closed.load(word);
            self.open.store(word, open);
        }
    }
}
