//! What a search needs to know of a graph, however it is stored.

use super::csr::Span;
use crate::{Csr, NONE};

/// The arcs of one direction. Loads are predicated, so that several can be in flight.
pub(crate) trait Topology {
    /// The arcs of `vertex`, or none if it is not `wanted`.
    unsafe fn span_if(&self, wanted: bool, vertex: u32) -> Span;

    /// Where an arc of `vertex` leads: `NONE` if it is not `wanted`, or leads nowhere.
    unsafe fn target_if(&self, wanted: bool, vertex: u32, arc: u64) -> u32;

    /// Replaces by `NONE` the heads of the arcs that a search may not follow. It is apart from
    /// `target_if`, so that the four loads are in flight together.
    #[inline(always)]
    unsafe fn drop_avoided(&self, _from: [u32; 4], _to: &mut [u32; 4]) {}

    /// A word of the bitmap of the vertices that a search may not enter.
    #[inline(always)]
    unsafe fn avoided_word(&self, _wanted: bool, _word: u32) -> u32 {
        0
    }

    /// Starts to bring what `span_if` will read into the cache.
    #[inline(always)]
    unsafe fn prefetch_span(&self, _vertex: u32) {}

    /// Whether `target_if` or `drop_avoided` reads an arc's tail.
    fn needs_tails(&self) -> bool;

    /// Whether every arc's number fits 32 bits.
    fn is_narrow(&self) -> bool;
}

impl Topology for Csr {
    #[inline(always)]
    unsafe fn span_if(&self, wanted: bool, vertex: u32) -> Span {
        self.offsets.span_if(wanted, vertex)
    }

    #[inline(always)]
    unsafe fn target_if(&self, wanted: bool, _: u32, arc: u64) -> u32 {
        self.targets.load_if(wanted, arc, NONE)
    }

    #[inline(always)]
    unsafe fn prefetch_span(&self, vertex: u32) {
        self.offsets.prefetch(vertex)
    }

    #[inline(always)]
    fn needs_tails(&self) -> bool {
        false
    }

    #[inline(always)]
    fn is_narrow(&self) -> bool {
        !self.offsets.wide.is_present()
    }
}
