//! The top-down level from queue to queue, and the passes that find nearest sources after it.

use super::block;
use super::frontier::Frontier;
use crate::abi::search::params::{Labels, Search};
use crate::abi::search::plan::Step;
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::expand::{expand, Visitor, Work};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{HubCount, NONE, WARP_SIZE};

impl Labels {
    /// For the one thread that claimed `vertex`.
    #[inline(always)]
    pub(super) unsafe fn record(&self, vertex: u32, depth: u32, parent: u32) {
        self.depths.store(vertex, depth);
        if self.parents.is_present() {
            self.parents.store(vertex, parent);
        }
    }
}

impl Search {
    /// The arcs of the `len` vertices, `hubs` among them, in the queues of one side.
    #[inline(always)]
    pub(super) fn work(&self, side: u32, len: u32, hub_count: HubCount) -> Work {
        Work {
            vertices: self.workspace.queue(side).slice(0, len as u64),
            hub_degree: self.hub_degree,
            hubs: self.workspace.hub_queue(side),
            hub_count,
        }
    }
}

struct Claim<'a, G> {
    labels: &'a Labels,
    visited: Bitmap,
    depth: u32,
    /// Whether to read before the atomic, which saves bandwidth and costs a round trip.
    look_first: bool,
    next: Frontier<'a, G>,
}

impl<G: Topology> Visitor for Claim<'_, G> {
    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], mut to: [u32; 4]) {
        if self.look_first {
            self.visited.drop_members(&mut to);
        }
        self.visited.claim(&mut to);
        unroll4!(i => if to[i] != NONE {
            self.labels.record(to[i], self.depth, from[i]);
            if self.labels.nearest.is_present() {
                self.labels.nearest.store(to[i], NONE);
            }
        });
        self.next.push(to);
    }
}

/// Returns the vertices that are still to be queued.
#[inline(always)]
pub(super) unsafe fn push(search: &Search, graph: &impl Topology) -> [u32; 4] {
    let progress = block::progress();
    let mut claim = Claim {
        labels: &search.labels,
        visited: Bitmap(search.workspace.visited(progress.visited_side)),
        depth: progress.depth + 1,
        look_first: progress.frontier_arcs > (warp::count_in_grid() * WARP_SIZE) as u64,
        next: Frontier::new(search, graph),
    };
    let work = search.work(progress.queue_side, progress.frontier_len, progress.hubs);
    expand(graph, work, &mut claim);
    claim.next.take()
}

/// Visits the arcs that the last push did, all of which now lead to labelled vertices.
struct Nearest<'a> {
    labels: &'a Labels,
    depth: u32,
    adopt: bool,
}

impl Visitor for Nearest<'_> {
    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]) {
        let Labels {
            depths,
            parents,
            nearest,
        } = self.labels;
        let (mut depth, mut offered, mut held) = ([NONE; 4], [NONE; 4], [NONE; 4]);
        unroll4!(i => {
            depth[i] = depths.load_if(to[i] != NONE, to[i], NONE);
            offered[i] = nearest.load_if(to[i] != NONE, from[i], NONE);
        });
        unroll4!(i => held[i] = nearest.load_relaxed_if(depth[i] == self.depth, to[i], NONE));
        unroll4!(i => if depth[i] == self.depth {
            if self.adopt && offered[i] == held[i] {
                // Several parents may qualify, and any of them will do.
                parents.store_relaxed(to[i], from[i]);
            } else if offered[i] < held[i] {
                nearest.fetch_min(to[i], offered[i]);
            }
        });
    }
}

/// Runs `Inherit` or `Adopt`.
#[inline(always)]
pub(super) unsafe fn pass_on_sources(search: &Search, graph: &impl Topology) {
    let progress = block::progress();
    let adopt = progress.step == Step::Adopt;
    let previous = search.work(
        progress.queue_side ^ 1,
        progress.previous_len,
        progress.other_hubs,
    );
    let mut visitor = Nearest {
        labels: &search.labels,
        depth: progress.depth,
        adopt,
    };
    expand(graph, previous, &mut visitor);
}
