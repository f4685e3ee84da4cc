//! Sources of edges for the CSR builder.

use super::{Adjacency, Graph, with_adjacency};
use std::ops::Range;

/// Edges handed over in one call: few enough to stay in the first-level cache.
pub(crate) const RUN: usize = 2048;

/// Takes a run of edges.
pub(crate) type Sink<'s> = &'s mut dyn FnMut(&[[u32; 2]]);

/// Edges in numbered units, which any thread can read, and read again with the same result.
pub(crate) trait EdgeSource: Sync {
    fn unit_count(&self) -> u64;
    fn read(&self, units: Range<u64>, sink: Sink<'_>);
}

impl EdgeSource for &[[u32; 2]] {
    fn unit_count(&self) -> u64 {
        self.len() as u64
    }

    fn read(&self, units: Range<u64>, sink: Sink<'_>) {
        let edges = &self[units.start as usize..units.end as usize];
        edges.chunks(RUN).for_each(sink);
    }
}

/// Chunks of any sizes. The units are edges.
impl EdgeSource for Vec<Vec<[u32; 2]>> {
    fn unit_count(&self) -> u64 {
        self.iter().map(|chunk| chunk.len() as u64).sum()
    }

    fn read(&self, units: Range<u64>, sink: Sink<'_>) {
        let mut first = 0;
        for chunk in self {
            let end = first + chunk.len() as u64;
            let [from, to] = [units.start, units.end].map(|unit| unit.clamp(first, end) - first);
            chunk.as_slice().read(from..to, sink);
            first = end;
        }
    }
}

/// Those arcs of a graph that `keep` accepts. The units are vertices.
pub(super) struct KeptArcs<'g, F> {
    pub graph: &'g Graph<'g>,
    pub keep: F,
}

impl<F: Fn(u32, u32) -> bool + Sync> EdgeSource for KeptArcs<'_, F> {
    fn unit_count(&self) -> u64 {
        self.graph.vertex_count().into()
    }

    fn read(&self, units: Range<u64>, sink: Sink<'_>) {
        let mut runs = Runs::new(sink);
        with_adjacency!(self.graph, |graph| {
            for from in units.start as u32..units.end as u32 {
                let kept = graph.neighbors(from).filter(|&to| (self.keep)(from, to));
                kept.for_each(|to| runs.push([from, to]));
            }
        });
        runs.flush();
    }
}

/// Gathers single edges into runs for a sink.
pub(crate) struct Runs<'s> {
    sink: Sink<'s>,
    edges: Vec<[u32; 2]>,
}

impl<'s> Runs<'s> {
    pub fn new(sink: Sink<'s>) -> Self {
        Self {
            sink,
            edges: Vec::with_capacity(RUN),
        }
    }

    #[inline]
    pub fn push(&mut self, edge: [u32; 2]) {
        self.edges.push(edge);
        if self.edges.len() == RUN {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        (self.sink)(&self.edges);
        self.edges.clear();
    }
}
