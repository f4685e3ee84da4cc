//! Makes the lists that the sweeps follow, and the rows of edges.

use crate::abi::betweenness::{BlankArcs, CountEdgeRows, ListMoves, MergeRuns, WriteEdgeRows};
use crate::device::build::shares::Arc;
use crate::device::primitives::bitmap::{bit_of, word_of};
use crate::device::primitives::csr::Span;
use crate::device::primitives::divide::divide_wide;
use crate::device::primitives::grid;
use crate::device::primitives::topology::Topology;
use crate::{Avoiding, Csr, NONE};

/// `to`, unless it is `NONE`, or the arc or one of its ends is avoided.
#[inline(always)]
unsafe fn if_open(graph: &impl Topology, from: u32, to: u32) -> u32 {
    let is_avoided = graph.avoided_word(true, word_of(from)) & bit_of(from) != 0;
    let mut heads = [if is_avoided { NONE } else { to }, NONE, NONE, NONE];
    graph.drop_avoided([from; 4], &mut heads);
    heads[0]
}

impl Csr {
    /// How many entries of a sorted `span` are below `bound`.
    #[inline(always)]
    unsafe fn rank(&self, span: Span, bound: u64) -> u64 {
        let (mut low, mut high) = (0, span.len);
        while low < high {
            let middle = low + (high - low) / 2;
            if (self.targets.load(span.start + middle as u64) as u64) < bound {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low as u64
    }

    /// How many entries of the sorted `list` of `vertex` come before its first row.
    #[inline(always)]
    unsafe fn before_rows(&self, vertex: u32, list: Span, is_directed: u32) -> u64 {
        match is_directed {
            0 => self.rank(list, vertex as u64),
            _ => 0,
        }
    }
}

impl ListMoves {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let moves = self.grid.graph.moves as u64;
        for cell in grid::indexes(self.offsets.len) {
            self.offsets.store(cell, cell * moves);
        }
        for arc in grid::indexes(self.targets.len) {
            let cell = divide_wide(arc, moves);
            let to = self.grid.target_if(true, cell as u32, arc - cell * moves);
            self.targets
                .store(arc, if_open(&self.grid, cell as u32, to));
        }
    }
}

impl BlankArcs {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (graph, avoided) = (self.arcs.graph, self.avoided);
        self.arcs.for_each(|arc| {
            if arc.from != NONE {
                let is_later = arc.index > graph.offsets.get(arc.from);
                let before = graph
                    .targets
                    .load_if(is_later, arc.index.wrapping_sub(1), NONE);
                let to = if arc.to == before || arc.to == arc.from {
                    NONE
                } else {
                    arc.to
                };
                self.into.store(
                    arc.index,
                    if_open(&Avoiding { graph, avoided }, arc.from, to),
                );
            }
        });
    }
}

impl MergeRuns {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (lists, len) = (&self.arcs.graph, 1u64 << self.shift);
        self.arcs.for_each(|arc| {
            if arc.from != NONE {
                let list = lists.offsets.span_if(true, arc.from);
                let place = arc.index - list.start;
                let other = (place & !(len - 1)) ^ len;
                let run = Span {
                    start: list.start + other,
                    len: (list.len as u64).saturating_sub(other).min(len) as u32,
                };
                // Of equal entries, those of the earlier run go first.
                let rank = lists.rank(run, arc.to as u64 + (other < place) as u64);
                self.into.store(list.start + (place & !len) + rank, arc.to);
            }
        });
    }
}

impl CountEdgeRows {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let lists = &self.lists;
        for vertex in grid::indexes(self.counts.len) {
            let exists = vertex < lists.offsets.vertex_count();
            let list = lists.offsets.span_if(exists, vertex as u32);
            let skipped = lists.before_rows(vertex as u32, list, self.is_directed);
            self.counts
                .store(vertex, lists.rank(list, NONE as u64) - skipped);
        }
    }
}

impl WriteEdgeRows {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (lists, is_directed) = (&self.arcs.graph, self.is_directed != 0);
        self.arcs.for_each(|arc| {
            if arc.to != NONE && (is_directed || arc.from < arc.to) {
                let list = lists.offsets.span_if(true, arc.from);
                let first = list.start + lists.before_rows(arc.from, list, self.is_directed);
                let row = self.starts.load(arc.from) + (arc.index - first);
                self.scores
                    .set(row, self.score(&arc, arc.index - list.start));
                self.ends
                    .store(row, (arc.to as u64) << 32 | arc.from as u64);
            }
        });
    }

    /// That of an edge, whose `arc` has this `place` in its list.
    #[inline(always)]
    unsafe fn score(&self, &Arc { from, to, .. }: &Arc, place: u64) -> f64 {
        let (trees, lists) = (&self.trees, &self.arcs.graph);
        let lower = if trees.folded_into(from) == to {
            from
        } else {
            to
        };
        if trees.numbers.load(lower) == NONE {
            let ([vertices, sources], [other_vertices, other_sources]) = trees.both_sides(lower);
            return sources * other_vertices + other_sources * vertices;
        }
        let is_twinned = self.is_directed == 0;
        let twin = lists.rank(lists.offsets.span_if(is_twinned, to), from as u64);
        let own = self.core.get(trees.numbers.load(from)) + place;
        let twin = self.core.get(trees.numbers.load(to)) + twin;
        self.arc_scores.get_if(true, own) + self.arc_scores.get_if(is_twinned, twin)
    }
}
