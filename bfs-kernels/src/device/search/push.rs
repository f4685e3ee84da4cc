//! The top-down level from queue to queue.
//!
//! An atomic OR on the visited bitmap decides which thread claims a vertex. Atomics on one word
//! take turns, so two cheaper tests come first.

use super::block;
use super::frontier::{Frontier, Unqueued};
use crate::abi::index::Pack;
use crate::abi::search::SearchParams;
use crate::device::arch;
use crate::device::primitives::expand::{expand, Visitor};
use crate::device::primitives::memory::Shared;
use crate::device::primitives::targets::{Targets, Vertex};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{Array, Quad, NONE, WARP_SIZE};

const TRIED_BITS: u32 = 8;

struct Claim<'a, G> {
    search: &'a SearchParams,
    visited: Array<u32>,
    is_packed: bool,
    /// Whether to read before the atomic, which costs a round trip.
    looks_first: bool,
    next: Frontier<'a, G>,
}

/// Entries that this warp has tried to claim in this step, each in the slot that it hashes to.
#[inline(always)]
unsafe fn tried() -> Shared<u32> {
    block::large_scratch().slice(0, 1 << TRIED_BITS)
}

impl<G: Topology> Claim<'_, G> {
    /// Adds the entries' vertices to the visited set. Returns the bits of those that were new.
    #[inline(always)]
    unsafe fn claim<T: Targets>(&self, entries: [u32; 4]) -> [u32; 4] {
        let (mut bits, mut seen) = ([0; 4], [0; 4]);
        unroll4!(i => bits[i] = T::bits(entries[i]));
        if self.looks_first {
            unroll4!(i => seen[i] = self.visited.load_stale_if(bits[i] != 0, T::word(entries[i]), 0));
            unroll4!(i => bits[i] &= !seen[i]);
            if self.search.rules.drops_repeats {
                let tried = tried();
                unroll4!(i => if bits[i] != 0 {
                    let slot = T::key(entries[i]).wrapping_mul(0x9e37_79b1) >> (32 - TRIED_BITS);
                    let earlier = tried.swap(slot, entries[i]);
                    if T::key(earlier) == T::key(entries[i]) {
                        bits[i] &= !T::bits(earlier);
                    }
                });
            }
        }
        unroll4!(i => if bits[i] != 0 {
            seen[i] = self.visited.fetch_or(T::word(entries[i]), bits[i])
        });
        unroll4!(i => bits[i] &= !seen[i]);
        bits
    }

    #[inline(always)]
    unsafe fn visit_vertices(&mut self, from: [u32; 4], mut to: [u32; 4]) {
        let (claimed, parents) = (self.claim::<Vertex>(to), self.search.labels.parents);
        unroll4!(i => if claimed[i] == 0 {
            to[i] = NONE
        });
        if parents.is_present() {
            unroll4!(i => if to[i] != NONE {
                parents.store(to[i], from[i])
            });
        }
        self.next.push(to);
    }

    #[inline(always)]
    unsafe fn visit_packs(&mut self, from: [u32; 4], packs: [u32; 4]) {
        let (claimed, parents) = (self.claim::<Pack>(packs), self.search.labels.parents);
        // The four windows side by side, so that one loop takes the vertices of all.
        let mut members = 0;
        unroll4!(i => members |= claimed[i] >> Pack(packs[i]).first_bit() << (i as u32 * Pack::WINDOW));
        self.next.push_bits(members, |bit| {
            let pack = Pack(of_window(packs, bit));
            let vertex = pack.window() * Pack::WINDOW + bit % Pack::WINDOW;
            if parents.is_present() {
                parents.store(vertex, of_window(from, bit));
            }
            vertex
        });
    }
}

/// `values[bit / Pack::WINDOW]`, without the indexing that would put them in local memory.
#[inline(always)]
fn of_window(values: [u32; 4], bit: u32) -> u32 {
    let mut chosen = 0;
    unroll4!(i => chosen |= values[i] * (bit / Pack::WINDOW == i as u32) as u32);
    chosen
}

impl<G: Topology> Visitor for Claim<'_, G> {
    #[inline(always)]
    unsafe fn begin(&self) {
        if self.looks_first && self.search.rules.drops_repeats {
            let quads = block::large_scratch();
            quads.store(warp::lane(), Quad([NONE; 4]));
            quads.store(warp::lane() + WARP_SIZE, Quad([NONE; 4]));
            arch::sync_warp();
        }
    }

    #[inline(always)]
    fn needs_tails(&self) -> bool {
        self.search.labels.parents.is_present()
    }

    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]) {
        if self.is_packed {
            self.visit_packs(from, to)
        } else {
            self.visit_vertices(from, to)
        }
    }
}

#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn push<'a, G: Topology>(
    search: &'a SearchParams,
    graph: &G,
    is_packed: bool,
    next: Frontier<'a, G>,
) -> Unqueued {
    let progress = block::progress();
    let (frontier, storage) = (progress.frontier, progress.storage);
    let mut claim = Claim {
        search,
        visited: search.workspace.visited(storage.visited_side),
        is_packed,
        looks_first: frontier.arcs >= search.rules.look_arcs,
        next,
    };
    expand(graph, || search.frontier_work(), &mut claim);
    claim.next.finish()
}
