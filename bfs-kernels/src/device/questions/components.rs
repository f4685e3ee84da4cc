//! Union-find on the whole card, and the numbering of its trees.

use crate::abi::questions::{FindLowest, FindRoots, JoinTrees, NumberComponents, PlantForest};
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of};
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::Visitor;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{grid, warp};
use crate::{Array, NONE, WARP_SIZE};

/// A link only ever moves nearer to the root, so a stale one is still right, and may come from the
/// L1 cache. Most threads read the same few.
#[derive(Clone, Copy)]
struct Forest(Array<u32>);

impl Forest {
    #[inline(always)]
    unsafe fn link(self, vertex: u32) -> u32 {
        self.0.load_stale_if(true, vertex, vertex)
    }

    /// The root, or a vertex that was one during this launch. Halves the way for the next caller.
    #[inline(always)]
    unsafe fn root(self, mut vertex: u32) -> u32 {
        loop {
            let parent = self.link(vertex);
            let grandparent = self.link(parent);
            if grandparent == parent {
                return parent;
            }
            self.0.store_relaxed(vertex, grandparent);
            vertex = grandparent;
        }
    }

    #[inline(always)]
    unsafe fn join(self, mut one: u32, mut other: u32) {
        loop {
            (one, other) = (self.root(one), self.root(other));
            let (low, high) = (one.min(other), one.max(other));
            if low == high {
                return;
            }
            (one, other) = (low, self.0.compare_exchange(high, high, low));
            if other == high {
                return;
            }
        }
    }
}

#[inline(always)]
unsafe fn is_in(core: Array<u32>, vertex: u32) -> bool {
    core.load_if(core.is_present(), word_of(vertex), 0) & bit_of(vertex) != 0
}

impl FindLowest {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for word in grid::indexes_in_whole_warps(self.core.len) {
            let members = self.core.load_if(word < self.core.len, word, 0);
            if warp::lane() == arch::ballot(members != 0).trailing_zeros() {
                let vertex = word as u32 * WARP_SIZE + members.trailing_zeros();
                self.lowest.fetch_min(0u32, vertex);
            }
        }
    }
}

impl PlantForest {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for vertex in grid::indexes(self.links.len) {
            let is_in_core = is_in(self.core, vertex as u32);
            let link = self.lowest.load_if(is_in_core, 0u32, vertex as u32);
            self.links.store(vertex, link);
        }
    }
}

#[inline(always)]
pub(crate) unsafe fn join_trees(params: &JoinTrees<impl Topology>) {
    params.pass.visit(&params.graph, &mut Join(params))
}

struct Join<'a, G>(&'a JoinTrees<G>);

impl<G> Visitor for Join<'_, G> {
    #[inline(always)]
    unsafe fn select(&self, vertex: u32, span: Span) -> Span {
        match is_in(self.0.core, vertex) {
            true => Span::EMPTY,
            false => span,
        }
    }

    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]) {
        unroll4!(i => if to[i] != NONE {
            Forest(self.0.links).join(from[i], to[i])
        });
    }
}

impl FindRoots {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        // Atomics on one word take turns, so a warp keeps count of a tree while it goes on meeting it.
        let (mut common, mut counted) = (NONE, 0);
        for vertex in grid::indexes_in_whole_warps(self.links.len) {
            let (exists, vertex) = (vertex < self.links.len, vertex as u32);
            let open = self
                .open
                .load_if(self.open.is_present(), word_of(vertex), !0);
            let mut root = NONE;
            if exists && open & bit_of(vertex) != 0 {
                root = Forest(self.links).root(vertex);
            }
            if exists {
                self.roots.store(vertex, root);
            }
            let root_bits = arch::ballot(root == vertex);
            if warp::lane() == 0 {
                self.root_bits.store(word_of(vertex), root_bits);
                self.root_counts
                    .store(word_of(vertex), root_bits.count_ones() as u64);
            }
            let member_of = if root == vertex { NONE } else { root };
            let members = arch::ballot(member_of != NONE);
            if members != 0 && !warp::any(member_of == common && common != NONE) {
                self.add_members(warp::lane() == 0, common, counted);
                (common, counted) = (arch::shuffle(member_of, members.trailing_zeros()), 0);
            }
            counted += (arch::ballot(member_of == common) & members).count_ones();
            let peers = arch::match_any(member_of);
            let leads = member_of != common && warp::lane() == peers.trailing_zeros();
            self.add_members(leads, member_of, peers.count_ones());
        }
        self.add_members(warp::lane() == 0, common, counted);
    }

    #[inline(always)]
    unsafe fn add_members(&self, wanted: bool, root: u32, count: u32) {
        if wanted && root != NONE {
            self.members.fetch_add(root, count);
        }
    }
}

impl NumberComponents {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let mut largest = 0;
        for vertex in grid::indexes(self.roots.len) {
            let root = self.roots.load(vertex);
            if root == NONE {
                continue;
            }
            let lower_roots = self.root_bits.load(word_of(root)) & (bit_of(root) - 1);
            let number = self.ranks.load(word_of(root)) as u32 + lower_roots.count_ones();
            self.roots.store(vertex, number);
            if root as u64 == vertex {
                let size = self.members.load(root) as u64 + 1;
                largest = largest.max(size << 32 | !number as u64);
            }
        }
        if largest > self.largest.load_relaxed_if(true, 0u32, 0) {
            self.largest.fetch_max(0u32, largest);
        }
    }
}
