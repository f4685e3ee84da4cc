//! Folds trees, makes the core, and scores what was folded.

use crate::abi::betweenness::{
    CopyCoreArcs, CountCore, FindCentre, FoldTrees, GrowClusters, MarkSources, NumberCore, Trees,
    UnfoldScores,
};
use crate::device::primitives::{grid, warp};
use crate::{Array, Csr, Offsets, Quad, NONE};

const CHILD: u64 = 1 << 32;

/// `key`, if there is no table or it is `NONE`.
#[inline(always)]
unsafe fn look_up(table: Array<u32>, key: u32) -> u32 {
    table.load_if(table.is_present() && key != NONE, key, key)
}

#[inline(always)]
unsafe fn degrees([outward, inward]: &[Offsets; 2], vertex: u32) -> [u32; 2] {
    [
        outward.span_if(true, vertex).len,
        inward.span_if(true, vertex).len,
    ]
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

impl Trees {
    /// The parent into which `vertex` is folded if `sum` is one of its own, or `NONE`. Its only
    /// other arcs then lead to folded children.
    #[inline(always)]
    unsafe fn folds_into(&self, vertex: u32, sum: u64) -> u32 {
        let (parent, [degree, _]) = (look_up(self.parents, vertex), degrees(&self.sides, vertex));
        match parent != vertex && sum / CHILD + 1 == degree as u64 {
            true => parent,
            false => NONE,
        }
    }

    /// After the folding: the parent into which `vertex` went, or `NONE`.
    #[inline(always)]
    pub(super) unsafe fn folded_into(&self, vertex: u32) -> u32 {
        self.folds_into(vertex, self.sums.load(2 * vertex as u64))
    }

    /// The vertices and the sources of the tree under `vertex`, with itself.
    #[inline(always)]
    unsafe fn inside(&self, vertex: u32) -> [u32; 2] {
        let first = 2 * vertex as u64;
        [
            self.sums.load(first) as u32 + 1,
            self.sums.load(first + 1) as u32,
        ]
    }

    /// The vertices and the sources in that tree, and those in the rest of the component.
    #[inline(always)]
    pub(super) unsafe fn both_sides(&self, vertex: u32) -> ([f64; 2], [f64; 2]) {
        let [vertices, sources] = self.inside(vertex);
        let [vertices, sources] = [vertices as f64, sources as f64];
        let all = [self.reached as f64, self.reached_sources.load(0u32) as f64];
        ([vertices, sources], [all[0] - vertices, all[1] - sources])
    }
}

impl FindCentre {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let mut best = 0;
        for vertex in grid::indexes(self.inward.vertex_count()) {
            let ([a, b, c, d], outward) = self.outward.first_four(vertex as u32);
            let inward = self
                .inward
                .span_if(a & b & c & d != NONE, vertex as u32)
                .len;
            best = best.max((outward.min(inward) as u64) << 32 | !(vertex as u32) as u64);
        }
        let best = warp::max_wide(best);
        if warp::lane() == 0 {
            self.best.fetch_max(0u32, best);
        }
    }
}

impl MarkSources {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for index in grid::indexes(self.sources.len) {
            let source = self.sources.load(index);
            self.trees.sums.store(2 * source as u64 + 1, 1);
            if look_up(self.trees.parents, source) != NONE {
                self.trees.reached_sources.fetch_add(0u32, 1);
            }
        }
    }
}

impl FoldTrees {
    /// Each of a leaf's two sums climbs on its own, and the last to arrive at a vertex goes on.
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let Self(trees) = self;
        for index in grid::indexes(trees.sums.len) {
            let (mut parent, kind) = (trees.folds_into((index / 2) as u32, 0), index % 2);
            let mut sum = trees.sums.load_if(parent != NONE, index, 0);
            while parent != NONE {
                let added = CHILD + sum % CHILD + (1 - kind);
                sum = trees.sums.fetch_add(2 * parent as u64 + kind, added) + added;
                parent = trees.folds_into(parent, sum);
            }
        }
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
        }
    }
}

impl CountCore {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let trees = &self.trees;
        for vertex in grid::indexes(trees.numbers.len) {
            let (vertex, mut number) = (vertex as u32, NONE);
            let [outward, inward] = degrees(&trees.sides, vertex);
            if outward | inward != 0 && trees.folded_into(vertex) == NONE {
                // Settles the order within a cluster.
                number = self.sizes.fetch_add(look_up(self.centres, vertex), 1) as u32;
            }
            trees.numbers.store(vertex, number);
        }
    }
}

impl NumberCore {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (counted, trees) = (&self.counted, &self.counted.trees);
        for vertex in grid::indexes(trees.numbers.len) {
            let (vertex, within) = (vertex as u32, trees.numbers.load(vertex));
            if within == NONE {
                continue;
            }
            let number = counted.sizes.load(look_up(counted.centres, vertex)) as u32 + within;
            let [outward, inward] = degrees(&trees.sides, vertex);
            let [vertices, sources] = trees.inside(vertex);
            trees.numbers.store(vertex, number);
            self.degrees[0].store(number, outward as u64);
            self.degrees[1].store(number, inward as u64);
            self.weights.store(number, vertices);
            if sources != 0 && outward != 0 {
                let place = self.source_count.fetch_add(0u32, 1);
                self.sources
                    .store(place, Quad([number, sources, vertex, 0]));
            }
        }
    }
}

impl CopyCoreArcs {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        self.arcs.for_each(|arc| {
            let (from, to) = (
                look_up(self.numbers, arc.from),
                look_up(self.numbers, arc.to),
            );
            if from != NONE {
                let place = arc.index - self.arcs.graph.offsets.get(arc.from);
                self.core
                    .targets
                    .store(self.core.offsets.get(from) + place, to);
            }
        });
    }
}

impl UnfoldScores {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let trees = &self.trees;
        for vertex in grid::indexes(self.scores.len) {
            let (number, parent) = (trees.numbers.load(vertex), trees.folded_into(vertex as u32));
            let ([vertices, sources], [other_vertices, other_sources]) =
                trees.both_sides(vertex as u32);
            // The paths into a tree pass its top, and those out of it pass the parent of that.
            let in_core = self.core_scores.get_if(number != NONE, number as u64);
            self.scores
                .add(vertex, in_core + other_sources * (vertices - 1.0));
            if parent != NONE {
                self.scores
                    .add(parent as u64, sources * (other_vertices - 1.0));
            }
        }
    }
}
