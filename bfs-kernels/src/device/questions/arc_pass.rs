//! Visits the arcs that a visitor selects, out of all the graph's.

use crate::abi::questions::ArcPass;
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::{expand, spans, Visitor, Work};
use crate::device::primitives::grid;
use crate::device::primitives::topology::Topology;
use crate::{Array, HubCount};

impl ArcPass {
    /// Collective for the grid.
    #[inline(always)]
    pub(super) unsafe fn visit(&self, graph: &impl Topology, visitor: &mut impl Visitor) {
        if self.vertex_count == 0 {
            let work = Work {
                vertices: Array::ABSENT,
                hub_degree: self.hub_degree as u32,
                hubs: self.hubs,
                hub_count: HubCount(self.hub_count.load(0u32)),
            };
            return expand(graph, || work, visitor);
        }
        for index in grid::indexes_in_whole_warps(self.vertex_count) {
            let vertex = self.first_vertex + index as u32;
            let mut span = graph.span_if(index < self.vertex_count as u64, vertex);
            if span.len != 0 {
                span = visitor.select(vertex, span);
            }
            let mut hubs = [Span::EMPTY; 4];
            if span.len > self.hub_degree as u32 {
                (hubs[0], span) = (span, Span::EMPTY);
            }
            self.hubs.push(self.hub_count, [vertex; 4], hubs);
            spans(graph, vertex, span, visitor);
        }
    }
}
