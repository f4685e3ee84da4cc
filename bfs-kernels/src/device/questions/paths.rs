//! A vertex is on a shortest path if its distances from the two ends add up to the path's length.

use crate::abi::questions::TracePaths;
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::Visitor;
use crate::device::primitives::topology::Topology;
use crate::NONE;

#[inline(always)]
pub(crate) unsafe fn trace(params: &TracePaths<impl Topology>) {
    params.pass.visit(&params.graph, &mut Trace(params))
}

impl<G> TracePaths<G> {
    /// Its depth if it is on a path, and otherwise `NONE`.
    #[inline(always)]
    unsafe fn place_of(&self, vertex: u32) -> u32 {
        let before = self.from_source.load_if(vertex != NONE, vertex, NONE);
        let after = self.to_target.load_if(vertex != NONE, vertex, NONE);
        if before as u64 + after as u64 == self.length {
            before
        } else {
            NONE
        }
    }
}

struct Trace<'a, G>(&'a TracePaths<G>);

impl<G> Visitor for Trace<'_, G> {
    #[inline(always)]
    unsafe fn select(&self, vertex: u32, span: Span) -> Span {
        match self.0.place_of(vertex) {
            NONE => Span::EMPTY,
            _ => span,
        }
    }

    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]) {
        let (trace, mut places) = (self.0, [NONE; 4]);
        unroll4!(i => places[i] = trace.place_of(to[i]));
        unroll4!(i => if places[i] != NONE && places[i] == trace.from_source.load(from[i]) + 1 {
            let slot = trace.count.fetch_add(0u32, 1);
            if slot < trace.arcs.len {
                trace.arcs.store(slot, (to[i] as u64) << 32 | from[i] as u64);
            }
        });
    }
}
