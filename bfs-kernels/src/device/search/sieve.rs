//! Finds a visited in-neighbour for each of a warp's unvisited vertices.
//!
//! They are sieved first by one in-neighbour each, then by groups of four, both read from dense
//! arrays, and only then by the lists themselves. The survivors are packed together after each
//! sieve, so that all lanes stay busy.

use super::block;
use super::teams::Teams;
use crate::abi::index::group_slot;
use crate::abi::search::{PullArrays, MAX_CHUNK_WORDS, TILE_VERTICES};
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of, Bitmap};
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{Array, Quad, NONE, WARP_SIZE};

/// What a sieve needs of the search that it serves.
pub(crate) trait Puller {
    fn index(&self) -> &PullArrays;
    /// Optional.
    fn parents(&self) -> Array<u32>;
    /// Of those that have lists.
    fn vertex_count(&self) -> u32;
}

/// All methods are collective for the warp.
pub(crate) struct Sieve<'a, P> {
    search: &'a P,
    visited: Bitmap,
    first_vertex: u32,
    /// A bitmap of the chunk's unvisited vertices, less those found to have no parent.
    pub candidates: Shared<u32>,
    /// The vertices still to be decided, counted from `first_vertex`.
    pending: Shared<u16>,
    pub len: u32,
}

impl<'a, P: Puller> Sieve<'a, P> {
    #[inline(always)]
    pub unsafe fn new(search: &'a P, visited: Bitmap, first_vertex: u32) -> Self {
        Self {
            search,
            visited,
            first_vertex,
            candidates: block::small_scratch().slice(0, MAX_CHUNK_WORDS),
            pending: block::large_scratch().slice(0, TILE_VERTICES),
            len: 0,
        }
    }

    /// Adds the vertices in each lane's word of `candidates`, unless there is no room for them all.
    #[inline(always)]
    pub unsafe fn try_to_list(&mut self, word: u32) -> bool {
        let mut members = self.candidates.load(word);
        if !warp::any(members != 0) {
            return true;
        }
        let mut slot = self.len + warp::inclusive_sum(members.count_ones());
        let len = arch::shuffle(slot, WARP_SIZE - 1);
        if len > TILE_VERTICES {
            return false;
        }
        while members != 0 {
            let bit = 31 - members.leading_zeros();
            slot -= 1;
            self.pending.store(slot, (word * WARP_SIZE + bit) as u16);
            members ^= 1 << bit;
        }
        self.len = len;
        true
    }

    /// Decides those that are listed, in at most so many `rounds` of reading their lists. Any that
    /// are then left over stay listed.
    #[inline(always)]
    pub unsafe fn run(&mut self, backward: &impl Topology, mut rounds: u32) {
        arch::sync_warp();
        let mut tried = 0;
        if self.search.index().first.is_present() {
            self.sieve_by_first();
            tried = 1;
            while self.len != 0 && ((tried / 4) as u64) < self.search.index().group_count {
                self.sieve_by_group(tried / 4);
                tried += 4;
            }
        }
        // From the end, so that those left over are the first.
        while self.len != 0 && rounds != 0 {
            let mut kept = self.len.saturating_sub(WARP_SIZE);
            let vertex = self.vertex_at(kept + warp::lane());
            let is_left = self.walk_lists(backward, vertex, tried, &mut rounds);
            if rounds == 0 {
                arch::sync_warp();
                self.keep(&mut kept, is_left, vertex);
            }
            self.len = kept;
        }
        arch::sync_warp();
    }

    /// The listed vertex of that number, or `NONE`.
    #[inline(always)]
    pub unsafe fn vertex_at(&self, index: u32) -> u32 {
        if index < self.len {
            self.first_vertex + self.pending.load(index) as u32
        } else {
            NONE
        }
    }

    /// Packs the vertices that are still pending after the `kept` before them. The warp must have
    /// synchronised since it read the slots that this overwrites.
    #[inline(always)]
    unsafe fn keep(&self, kept: &mut u32, is_pending: bool, vertex: u32) {
        let lanes = arch::ballot(is_pending);
        if is_pending {
            self.pending.store(
                *kept + warp::rank_among(lanes),
                (vertex - self.first_vertex) as u16,
            );
        }
        *kept += lanes.count_ones();
    }

    #[inline(always)]
    unsafe fn set_parent(&self, vertex: u32, parent: u32) {
        if self.search.parents().is_present() {
            self.search.parents().store(vertex, parent);
        }
    }

    #[inline(always)]
    pub unsafe fn give_up(&self, vertex: u32) {
        // Each bit is cleared at most once, so subtracting it is enough.
        self.candidates.fetch_add(
            word_of(vertex - self.first_vertex),
            bit_of(vertex).wrapping_neg(),
        );
    }

    /// The first of four vertices that is visited, or `NONE`.
    #[inline(always)]
    unsafe fn first_visited(&self, vertices: [u32; 4]) -> u32 {
        let (visited, mut first) = (self.visited.bits_of(vertices), NONE);
        unroll4!(i => if visited[3 - i] != 0 {
            first = vertices[3 - i]
        });
        first
    }

    /// A vertex that this decides has its parent already, from `guess_parents`.
    #[inline(always)]
    unsafe fn sieve_by_first(&mut self) {
        let (mut done, mut kept) = (0, 0);
        while done < self.len {
            let (mut vertices, mut firsts) = ([NONE; 4], [NONE; 4]);
            unroll4!(i => {
                vertices[i] = self.vertex_at(done + i as u32 * WARP_SIZE + warp::lane());
                firsts[i] = self.search.index().first.stream_if(vertices[i] != NONE, vertices[i], NONE);
            });
            let visited = self.visited.bits_of(firsts);
            arch::sync_warp();
            unroll4!(i => self.keep(&mut kept, (vertices[i] != NONE) & (visited[i] == 0), vertices[i]));
            done += 4 * WARP_SIZE;
        }
        arch::sync_warp();
        self.len = kept;
    }

    #[inline(always)]
    unsafe fn sieve_by_group(&mut self, group: u32) {
        let (mut done, mut kept) = (0, 0);
        let mut ahead = self.fetch_group(group, warp::lane());
        while done < self.len {
            let (vertex, Quad(neighbors)) = ahead;
            done += WARP_SIZE;
            ahead = self.fetch_group(group, done + warp::lane());
            // Two at a time: scattered reads are what limits this step.
            let mut parent = self.first_visited([neighbors[0], neighbors[1], NONE, NONE]);
            if parent == NONE {
                parent = self.first_visited([neighbors[2], neighbors[3], NONE, NONE]);
            }
            let list_ended = neighbors[3] == NONE;
            if parent != NONE {
                self.set_parent(vertex, parent);
            } else if vertex != NONE && list_ended {
                self.give_up(vertex);
            }
            arch::sync_warp();
            self.keep(&mut kept, parent == NONE && !list_ended, vertex);
        }
        arch::sync_warp();
        self.len = kept;
    }

    #[inline(always)]
    unsafe fn fetch_group(&self, group: u32, index: u32) -> (u32, Quad) {
        let vertex = self.vertex_at(index);
        let (index, vertex_count) = (self.search.index(), self.search.vertex_count());
        let with_groups = index
            .with_groups
            .load_if(vertex != NONE, word_of(vertex), 0);
        let slot = group as u64 * vertex_count as u64 + group_slot(vertex, with_groups) as u64;
        let has_group = with_groups & bit_of(vertex) != 0;
        (
            vertex,
            index.groups.stream_if(has_group, slot, Quad([NONE; 4])),
        )
    }

    /// Walks each lane's list from entry `tried` on, while `rounds` remain, and tells whether it is
    /// still undecided. The lanes of vertices that are done join those that are not.
    #[inline(always)]
    unsafe fn walk_lists(
        &self,
        backward: &impl Topology,
        vertex: u32,
        mut tried: u32,
        rounds: &mut u32,
    ) -> bool {
        let span = backward.span_if(vertex != NONE, vertex);
        let mut searching = vertex != NONE;
        loop {
            if searching && tried >= span.len {
                self.give_up(vertex);
                searching = false;
            }
            let searchers = arch::ballot(searching);
            if searchers == 0 || *rounds == 0 {
                return searching;
            }
            *rounds -= 1;
            let teams = Teams::new(searchers);
            let neighbors = teams.next_neighbors(backward, vertex, span, tried);
            let parent = teams.any_of_own(self.first_visited(neighbors));
            if searching && parent != NONE {
                self.set_parent(vertex, parent);
                searching = false;
            }
            tried += teams.entries_at_a_time();
        }
    }
}
