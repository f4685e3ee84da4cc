//! One thread's part in finding a level, top-down or bottom-up.

use super::avoiding::Avoiding;
use super::state::State;
use crate::engine::backend::Label;
use crate::graph::{Adjacency, with_adjacency};
use crate::support::bitmap::{Bitmap, ones};
use crate::{Graph, UNREACHED};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Claimed vertices wait for their labels in runs of this many. Labelling each at once would make
/// the next claim's atomic wait for that cache miss.
const RUN: usize = 1024;
/// How many frontier vertices ahead a list is fetched. Its offset is fetched twice as far ahead.
const LOOKAHEAD: usize = 8;

/// The arcs of some `vertices`, each of which comes with its parent.
#[inline]
pub(super) fn degree_sum(graph: &Graph<'_>, vertices: &[[u32; 2]]) -> u64 {
    with_adjacency!(graph, |graph| {
        let degrees = vertices.iter().map(|&[vertex, _]| graph.degree(vertex));
        degrees.map(u64::from).sum()
    })
}

/// What one part of a step found. Aligned so that no two parts share a cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Findings {
    /// Vertices and their parents that are not recorded yet.
    claimed: Vec<[u32; 2]>,
    /// The sum of the out-degrees.
    pub arcs: u64,
    /// The places in the queue of the last run.
    pub last_run: Range<usize>,
}

/// How a vertex is taken for the new level.
#[derive(Clone, Copy)]
pub(super) enum Claim {
    /// No other thread is at work.
    Alone,
    /// The first thread to mark it wins.
    Racing,
    /// It is only labelled, with no atomic. [`Step::gather`] then finds it by its depth.
    ByLabel,
    /// Every in-neighbour in the frontier offers its nearest source.
    ByOrigin,
}

#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub state: &'a State,
    /// The arcs that the search follows.
    pub graph: &'a Graph<'a>,
    pub avoiding: &'a Avoiding<'a>,
    /// The depth of the new level.
    pub depth: u32,
    pub parents: bool,
}

impl Step<'_> {
    /// Runs one part, and records all that it finds.
    #[inline]
    pub fn run(self, findings: &mut Findings, part: impl FnOnce(&mut Findings)) {
        findings.arcs = 0;
        part(findings);
        self.record(findings);
    }

    pub fn seed(self, sources: &[u32], by_origin: bool, findings: &mut Findings) {
        for &source in sources {
            self.state.visited.insert_alone(source);
            if by_origin {
                self.state.offer_origin(source, source, source);
            }
            self.add(findings, source, source);
        }
    }

    /// Claims the out-neighbours of `frontier`. `piece` is `[i, n]` for the `i`th of `n` equal
    /// pieces of each list.
    pub fn top_down(
        self,
        frontier: &[AtomicU32],
        piece: [usize; 2],
        claim: Claim,
        findings: &mut Findings,
    ) {
        let (state, visited) = (self.state, &self.state.visited);
        with_adjacency!(self.graph, |graph| match claim {
            Claim::Alone => self.expand(graph, frontier, piece, findings, |_, to| visited
                .insert_alone(to)),
            Claim::Racing =>
                self.expand(graph, frontier, piece, findings, |_, to| visited.insert(to)),
            Claim::ByLabel => self.expand(graph, frontier, piece, findings, |from, to| {
                if !visited.contains(to) {
                    state.label_if_new(to, self.depth, self.parents.then_some(from));
                }
                false
            }),
            Claim::ByOrigin => self.expand(graph, frontier, piece, findings, |from, to| {
                state.depth(to) >= self.depth && state.pass_origin(from, to)
            }),
        });
    }

    #[inline]
    fn expand(
        self,
        graph: impl Adjacency,
        frontier: &[AtomicU32],
        piece: [usize; 2],
        findings: &mut Findings,
        claim: impl Fn(u32, u32) -> bool,
    ) {
        if self.avoiding.is_nothing() {
            return self.walk_lists(graph, frontier, piece, findings, claim);
        }
        self.walk_lists(graph, frontier, piece, findings, |from, to| {
            self.avoiding.allows(from, to) && claim(from, to)
        });
    }

    #[inline]
    fn walk_lists(
        self,
        graph: impl Adjacency,
        frontier: &[AtomicU32],
        piece: [usize; 2],
        findings: &mut Findings,
        claim: impl Fn(u32, u32) -> bool,
    ) {
        for vertex in frontier.iter().take(LOOKAHEAD).skip(1) {
            graph.prefetch_list(vertex.load(Relaxed));
        }
        for (place, from) in frontier.iter().enumerate() {
            if let Some(vertex) = frontier.get(place + 2 * LOOKAHEAD) {
                graph.prefetch_offset(vertex.load(Relaxed));
            }
            if let Some(vertex) = frontier.get(place + LOOKAHEAD) {
                graph.prefetch_list(vertex.load(Relaxed));
            }
            let from = from.load(Relaxed);
            for to in graph.piece_of_neighbors(from, piece) {
                if claim(from, to) {
                    self.add(findings, to, from);
                }
            }
        }
    }

    /// Takes the vertices in these bitmap `words` that [`Claim::ByLabel`] labelled.
    pub fn gather(self, words: Range<usize>, findings: &mut Findings) {
        let visited = &self.state.visited;
        for word in words {
            let bits = self.state.word_at_depth(word, self.depth);
            visited.set_word(word, visited.word(word) | bits);
            for vertex in ones(word, bits) {
                let parent = match self.parents {
                    true => self.state.label(Label::Parent, vertex),
                    false => vertex,
                };
                self.add(findings, vertex, parent);
            }
        }
    }

    /// Looks for a parent of each unvisited vertex in these bitmap `words`. Any visited
    /// in-neighbour will do: had it been in an earlier level, the vertex would be visited.
    pub fn bottom_up(
        self,
        in_edges: &Graph<'_>,
        with_in_arcs: &Bitmap,
        words: Range<usize>,
        findings: &mut Findings,
    ) {
        if self.avoiding.is_nothing() {
            let reachable = |word| with_in_arcs.word(word);
            return self.find_parents(in_edges, words, findings, reachable, |_, _| true);
        }
        let reachable = |word| with_in_arcs.word(word) & !self.avoiding.avoided_word(word);
        self.find_parents(in_edges, words, findings, reachable, |from, to| {
            self.avoiding.allows(from, to)
        });
    }

    /// As [`Self::bottom_up`] for nearest sources, which every in-neighbour in the frontier offers.
    pub fn pull_origins(
        self,
        in_edges: &Graph<'_>,
        with_in_arcs: &Bitmap,
        words: Range<usize>,
        findings: &mut Findings,
    ) {
        let vertices = words.flat_map(|word| ones(word, with_in_arcs.word(word)));
        for to in vertices.filter(|&to| self.state.depth(to) == UNREACHED) {
            with_adjacency!(in_edges, |in_edges| for from in in_edges.neighbors(to) {
                if self.state.depth(from) == self.depth - 1
                    && self.avoiding.allows(from, to)
                    && self.state.pass_origin(from, to)
                {
                    self.add(findings, to, from);
                }
            });
        }
    }

    /// `reachable` gives the vertices that an arc may lead to, a bitmap word at a time.
    fn find_parents(
        self,
        in_edges: &Graph<'_>,
        words: Range<usize>,
        findings: &mut Findings,
        reachable: impl Fn(usize) -> u64,
        allows: impl Fn(u32, u32) -> bool,
    ) {
        let visited = &self.state.visited;
        let candidates = |word: usize| ones(word, reachable(word) & !visited.word(word));
        with_adjacency!(in_edges, |in_edges| for word in words.clone() {
            if word + 1 < words.end {
                candidates(word + 1).for_each(|vertex| in_edges.prefetch_list(vertex));
            }
            let mut bits = visited.word(word);
            for vertex in candidates(word) {
                let is_parent = |&at: &u32| visited.contains(at) && allows(at, vertex);
                if let Some(parent) = in_edges.neighbors(vertex).find(is_parent) {
                    bits |= 1 << (vertex % 64);
                    self.add(findings, vertex, parent);
                }
            }
            self.state.next_visited.set_word(word, bits);
        });
    }

    #[inline]
    fn add(self, findings: &mut Findings, vertex: u32, parent: u32) {
        if findings.claimed.len() == RUN {
            self.record(findings);
        }
        findings.claimed.push([vertex, parent]);
    }

    fn record(self, findings: &mut Findings) {
        let claimed = &findings.claimed;
        findings.last_run = self.state.record(claimed, self.depth, self.parents);
        findings.arcs += degree_sum(self.graph, claimed);
        findings.claimed.clear();
    }
}
