//! Finds a visited in-neighbour for each of a warp's unvisited vertices.
//!
//! They are sieved first by one in-neighbour each, then by groups of four, both read from dense
//! arrays, and only then by the lists themselves. The survivors are packed together after each
//! sieve, so that all lanes stay busy.

use super::block::{self, Totals};
use crate::abi::search::params::{Search, MAX_STRETCH_WORDS, TILE_VERTICES};
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of, Bitmap};
use crate::device::primitives::csr::Span;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{Quad, NONE, WARP_SIZE};

/// All methods are collective for the warp.
pub(super) struct Sieve<'a> {
    search: &'a Search,
    visited: Bitmap,
    first_vertex: u32,
    /// A bitmap of the stretch's unvisited vertices, less those found to have no parent.
    pub hopeful: Shared<u32>,
    /// The vertices still to be decided, counted from `first_vertex`.
    pending: Shared<u16>,
    len: u32,
}

impl<'a> Sieve<'a> {
    #[inline(always)]
    pub unsafe fn new(search: &'a Search, visited: Bitmap, first_vertex: u32) -> Self {
        Self {
            search,
            visited,
            first_vertex,
            hopeful: block::warp_scratch(2 * TILE_VERTICES, MAX_STRETCH_WORDS),
            pending: block::warp_scratch(0, TILE_VERTICES),
            len: 0,
        }
    }

    /// Adds the vertices in each lane's word of `hopeful`, unless there is no room for them all.
    #[inline(always)]
    pub unsafe fn try_to_list(&mut self, word: u32) -> bool {
        let mut members = self.hopeful.load(word);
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

    /// Decides all that are listed.
    #[inline(always)]
    pub unsafe fn run(&mut self, backward: &impl Topology) {
        arch::sync_warp();
        let mut tried = 0;
        if self.search.aids.first.is_present() {
            self.sieve_by_first();
            tried = 1;
            while self.len != 0 && ((tried / 4) as u64) < self.search.aids.group_count {
                self.sieve_by_group(tried / 4);
                tried += 4;
            }
        }
        let mut done = 0;
        while done < self.len {
            self.walk_lists(backward, self.vertex_at(done + warp::lane()), tried);
            done += WARP_SIZE;
        }
        arch::sync_warp();
        self.len = 0;
    }

    #[inline(always)]
    unsafe fn vertex_at(&self, index: u32) -> u32 {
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
        if self.search.labels.parents.is_present() {
            self.search.labels.parents.store(vertex, parent);
        }
    }

    #[inline(always)]
    unsafe fn give_up(&self, vertex: u32) {
        // Each bit is cleared at most once, so subtracting it is enough.
        self.hopeful.fetch_add(
            word_of(vertex - self.first_vertex),
            bit_of(vertex).wrapping_neg(),
        );
    }

    /// The first of four vertices that is visited, or `NONE`.
    #[inline(always)]
    unsafe fn first_visited(&self, vertices: [u32; 4]) -> u32 {
        let (visited, mut first) = (self.visited.contains(vertices), NONE);
        unroll4!(i => if visited[3 - i] {
            first = vertices[3 - i]
        });
        first
    }

    /// A vertex that this decides has its parent already, from `presume_parents`.
    #[inline(always)]
    unsafe fn sieve_by_first(&mut self) {
        let (mut done, mut kept) = (0, 0);
        while done < self.len {
            let (mut vertices, mut firsts) = ([NONE; 4], [NONE; 4]);
            unroll4!(i => {
                vertices[i] = self.vertex_at(done + i as u32 * WARP_SIZE + warp::lane());
                firsts[i] = self.search.aids.first.stream_if(vertices[i] != NONE, vertices[i], NONE);
            });
            let visited = self.visited.contains(firsts);
            arch::sync_warp();
            unroll4!(i => self.keep(&mut kept, (vertices[i] != NONE) & !visited[i], vertices[i]));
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
        let slot = group as u64 * self.search.rules.vertex_count as u64 + vertex as u64;
        (
            vertex,
            self.search
                .aids
                .groups
                .stream_if(vertex != NONE, slot, Quad([NONE; 4])),
        )
    }

    /// Walks each lane's list from entry `tried` on. The lanes of vertices that are done join
    /// those that are not, and a list that is too long even then is left to `PullLong`.
    #[inline(always)]
    unsafe fn walk_lists(&self, backward: &impl Topology, vertex: u32, mut tried: u32) {
        let span = backward.span_if(vertex != NONE, vertex);
        let mut searching = vertex != NONE;
        loop {
            let is_long = span.len > self.search.long_list && tried >= self.search.long_list / 8;
            if searching && (tried >= span.len || is_long) {
                self.give_up(vertex);
            }
            searching &= tried < span.len;
            if warp::any(searching && is_long) {
                self.defer(
                    vertex,
                    if searching && is_long {
                        span
                    } else {
                        Span::EMPTY
                    },
                );
            }
            searching &= !is_long;
            let searchers = arch::ballot(searching);
            if searchers == 0 {
                return;
            }

            // Each searcher gets a team of `1 << team_bits` lanes.
            let team_bits = (searchers.count_ones() - 1).leading_zeros().min(32) - 27;
            let (team, member) = (
                warp::lane() >> team_bits,
                warp::lane() & ((1 << team_bits) - 1),
            );
            let rank = warp::rank_among(searchers);
            let owner = warp::owner_of(team, rank);
            let (start, target) = (
                warp::shuffle_wide(span.start, owner),
                arch::shuffle(vertex, owner),
            );
            let len = arch::shuffle(span.len, owner);
            let mut neighbors = [NONE; 4];
            unroll4!(i => {
                let index = tried + ((i as u32) << team_bits) + member;
                let wanted = team < searchers.count_ones() && index < len;
                neighbors[i] = backward.target_if(wanted, target, start + index as u64);
            });
            let candidate = self.first_visited(neighbors);

            let first_lane = (rank << team_bits) % WARP_SIZE;
            let team_lanes = (!0 >> (WARP_SIZE - (1 << team_bits))) << first_lane;
            let finders = arch::ballot(candidate != NONE) & team_lanes;
            let parent = arch::shuffle(candidate, finders.trailing_zeros());
            if searching && finders != 0 {
                self.set_parent(vertex, parent);
                searching = false;
            }
            tried += 4 << team_bits;
        }
    }

    #[inline(always)]
    unsafe fn defer(&self, vertex: u32, span: Span) {
        let counter = Totals::of(self.search, block::progress().phase).long_lists();
        let spans = [span, Span::EMPTY, Span::EMPTY, Span::EMPTY];
        self.search
            .workspace
            .long_lists
            .push(counter, [vertex; 4], spans);
    }
}
