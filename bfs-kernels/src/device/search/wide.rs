//! The rest of a wide level, whose vertices are collected in a bitmap (a layer) and not a queue.
//!
//! Setting a bit needs no reply and no deduplication, and the depths are written later in one
//! sequential pass. A level may be split at a degree (the cut): vertices above it are pulled, and
//! as lists are sorted by falling degree, the frontier then pushes only along their ends.

use super::block::{self, Sum, Totals};
use super::frontier::Frontier;
use crate::abi::index::CUTS;
use crate::abi::search::params::Search;
use crate::abi::search::plan::{Progress, PULL_ALL, PULL_NONE};
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::{expand, Visitor, Work};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{Array, NONE, WARP_SIZE};

/// Stores the vertices `found` in one word, beside those `seen` before, and counts them.
#[inline(always)]
pub(super) unsafe fn record_word(
    search: &Search,
    progress: &Progress,
    word: u32,
    seen: u32,
    found: u32,
) -> u32 {
    let workspace = &search.workspace;
    workspace.layer(progress.layers).store(word, found);
    workspace
        .visited(progress.visited_side ^ 1)
        .store(word, seen | found);
    let goals = found
        & workspace
            .goals()
            .load_if(search.start.target_count != 0, word, 0);
    if goals != 0 {
        Totals::of(search, progress.phase).note_goal(word * WARP_SIZE + goals.trailing_zeros());
    }
    found.count_ones()
}

/// The end of a vertex's list that holds all its arcs to below the cut.
#[inline(always)]
unsafe fn below_cut(search: &Search, cut: u32, vertex: u32, span: Span) -> Span {
    let slot = vertex as u64 * CUTS as u64 + cut.wrapping_sub(1) as u64;
    let share = search
        .aids
        .cut_shares
        .load_if(span.len != 0 && cut != PULL_NONE, slot, 0);
    let skipped = ((span.len as u64 * share as u64) >> 8) as u32;
    Span {
        start: span.start + skipped as u64,
        len: span.len - skipped,
    }
}

/// In a split level, queues the hubs' arcs to below the cut on the idle side, for `sweep`.
#[inline(always)]
pub(super) unsafe fn trim_hubs(search: &Search) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    if progress.cut == PULL_ALL || progress.cut == PULL_NONE {
        return;
    }
    let counter = Totals::of(search, progress.phase).hubs();
    // From the last warp down, because those have the fewest tiles to pull.
    let mut first = (warp::count_in_grid() - 1 - warp::index_in_grid()) * 4 * WARP_SIZE;
    while first < progress.hubs.hubs() {
        let (mut vertices, mut spans) = ([NONE; 4], [Span::EMPTY; 4]);
        unroll4!(i => {
            let slot = first + i as u32 * WARP_SIZE + warp::lane();
            (vertices[i], spans[i]) =
                workspace.hub_queue(progress.queue_side).get_if(slot < progress.hubs.hubs(), slot);
        });
        unroll4!(i => spans[i] = below_cut(search, progress.cut, vertices[i], spans[i]));
        workspace
            .hub_queue(progress.queue_side ^ 1)
            .push(counter, vertices, spans);
        first += warp::count_in_grid() * 4 * WARP_SIZE;
    }
}

/// Adds a vertex to a layer. Several threads may, and any of their parents will do.
#[inline(always)]
unsafe fn mark(layer: Bitmap, parents: Array<u32>, vertex: u32, parent: u32) {
    layer.insert(vertex);
    if parents.is_present() {
        parents.store_relaxed(vertex, parent);
    }
}

struct Sweep<'a> {
    search: &'a Search,
    cut: u32,
    /// Whether to pass over visited vertices, which `merge` would otherwise drop.
    looks_first: bool,
    visited: Bitmap,
    layer: Bitmap,
}

impl Visitor for Sweep<'_> {
    #[inline(always)]
    unsafe fn select(&self, vertex: u32, span: Span) -> Span {
        below_cut(self.search, self.cut, vertex, span)
    }

    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]) {
        let parents = self.search.labels.parents;
        let old = if self.looks_first {
            self.visited.contains(to)
        } else {
            [false; 4]
        };
        unroll4!(i => if to[i] != NONE && !old[i] {
            mark(self.layer, parents, to[i], from[i])
        });
    }
}

#[inline(always)]
pub(super) unsafe fn sweep(search: &Search, forward: &impl Topology) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    let mut sweep = Sweep {
        search,
        cut: progress.cut,
        // Looking costs more than half as much as marking, so it only pays when most are visited.
        looks_first: search.labels.parents.is_present()
            || progress.reached > search.rules.enterable_count / 2,
        visited: Bitmap(workspace.visited(progress.visited_side ^ 1)),
        layer: Bitmap(workspace.layer(progress.layers)),
    };
    let work = Work {
        hubs: workspace.hub_queue(progress.queue_side ^ (progress.cut != PULL_NONE) as u32),
        ..search.work(
            progress.queue_side,
            progress.frontier_len,
            progress.other_hubs,
        )
    };
    expand(forward, work, &mut sweep);
}

struct PullLong {
    parents: Array<u32>,
    visited: Bitmap,
    layer: Bitmap,
}

impl Visitor for PullLong {
    #[inline(always)]
    unsafe fn visit(&mut self, mut vertices: [u32; 4], neighbors: [u32; 4]) {
        let visited = self.visited.contains(neighbors);
        unroll4!(i => if !visited[i] {
            vertices[i] = NONE
        });
        self.layer.drop_members(&mut vertices);
        unroll4!(i => if vertices[i] != NONE {
            mark(self.layer, self.parents, vertices[i], neighbors[i])
        });
    }
}

#[inline(always)]
pub(super) unsafe fn pull_long(search: &Search, backward: &impl Topology) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    let mut visitor = PullLong {
        parents: search.labels.parents,
        visited: Bitmap(workspace.visited(progress.visited_side)),
        layer: Bitmap(workspace.layer(progress.layers)),
    };
    let work = Work {
        hubs: workspace.long_lists,
        ..search.work(0, 0, progress.long_lists)
    };
    expand(backward, work, &mut visitor);
}

#[inline(always)]
pub(super) unsafe fn merge(search: &Search) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    let (words, stride) = (
        workspace.bitmap_words as u32,
        warp::count_in_grid() * WARP_SIZE,
    );
    let mut found_count = 0;
    let mut first = warp::index_in_grid() * WARP_SIZE + warp::lane();
    while first < words {
        let (mut seen, mut marked) = ([0; 4], [0; 4]);
        unroll4!(i => {
            let word = first + i as u32 * stride;
            seen[i] = workspace.visited(progress.visited_side).load_if(word < words, word, 0);
            marked[i] = workspace.layer(progress.layers).load_if(word < words, word, 0);
        });
        unroll4!(i => {
            let word = first + i as u32 * stride;
            if word < words {
                found_count += record_word(search, &progress, word, seen[i], marked[i] & !seen[i]);
            }
        });
        first += 4 * stride;
    }
    Sum::Found.add(warp::sum(found_count));
}

/// Returns the vertices that are still to be queued.
#[inline(always)]
pub(super) unsafe fn gather(search: &Search, forward: &impl Topology) -> [u32; 4] {
    let layer = search.workspace.layer(block::progress().layers - 1);
    let (words, stride) = (layer.len as u32, warp::count_in_grid() * WARP_SIZE);
    let mut next = Frontier::new(search, forward);
    let mut first = warp::index_in_grid() * WARP_SIZE;
    while first < words {
        let word = |i: usize| first + i as u32 * stride + warp::lane();
        let mut members = [0; 4];
        unroll4!(i => members[i] = layer.load_if(word(i) < words, word(i), 0));
        while warp::any(members[0] | members[1] | members[2] | members[3] != 0) {
            let mut vertices = [NONE; 4];
            unroll4!(i => if members[i] != 0 {
                vertices[i] = word(i) * WARP_SIZE + members[i].trailing_zeros();
                members[i] &= members[i] - 1;
            });
            next.push(vertices);
        }
        first += 4 * stride;
    }
    next.take()
}
