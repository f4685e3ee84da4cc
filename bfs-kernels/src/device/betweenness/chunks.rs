//! Cuts lists into [`Chunks`], and finds a vertex's part of one.

use crate::abi::betweenness::{Chunks, CutChunks};
use crate::device::primitives::csr::Span;
use crate::device::primitives::grid;

impl CutChunks {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (chunks, shift) = (&self.chunks, self.chunks.shift);
        let vertex_count = chunks.lists.offsets.vertex_count();
        for vertex in grid::indexes(vertex_count) {
            let vertex = vertex as u32;
            let list = chunks.lists.offsets.span_if(true, vertex);
            let start = Chunks::place(shift, vertex, list.start);
            let end = Chunks::place(shift, vertex + 1, list.start + list.len as u64);
            let is_last = vertex as u64 + 1 == vertex_count;
            let last = if is_last {
                chunks.firsts.len - 1
            } else {
                end >> shift
            };
            let mut chunk = start >> shift;
            while chunk < last {
                chunk += 1;
                chunks.firsts.store(chunk, vertex + 1);
            }
            if chunks.is_hub(list) {
                // Settles which slot each hub gets.
                let slot = self.hub_count.fetch_add(0u32, 1);
                chunks.hubs.store(slot, vertex);
                chunks.slots.store(start >> shift, slot);
            }
        }
    }
}

impl Chunks {
    #[inline(always)]
    pub(super) fn is_hub(&self, list: Span) -> bool {
        list.len > 1 << self.shift
    }

    /// The index of `hub` among the hubs, and the arcs of its `list` that lie in `chunk`.
    #[inline(always)]
    pub(super) unsafe fn piece(&self, chunk: u32, hub: u32, list: Span) -> (u32, Span) {
        let start = Self::place(self.shift, hub, list.start);
        let before = |chunk: u32| {
            let places = ((chunk as u64) << self.shift).saturating_sub(start);
            places.min(list.len as u64) as u32
        };
        let piece = Span {
            start: list.start + before(chunk) as u64,
            len: before(chunk + 1) - before(chunk),
        };
        (self.slots.load(start >> self.shift), piece)
    }
}
