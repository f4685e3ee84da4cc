//! The rest of a wide level, whose vertices are collected in a bitmap (a layer) and not a queue.
//!
//! Setting a bit needs no reply and no deduplication, and the depths are written later in one
//! sequential pass. A level may be split at a degree (the cut): vertices above it are pulled, and
//! as lists are sorted by falling degree, the frontier then pushes only along their ends.

use super::block::{self, Sum, Totals};
use super::frontier::{Frontier, Unqueued};
use crate::abi::index::{Pack, CUTS};
use crate::abi::search::SearchParams;
use crate::abi::search::{Level, Progress, LAYERS, PULL_ALL, PULL_NONE};
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::{expand, Visitor, Work};
use crate::device::primitives::targets::{Targets, Vertex};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{Array, NONE, WARP_SIZE};

#[inline(always)]
pub(super) unsafe fn note_layer_depth(search: &SearchParams) {
    if block::is_first_thread() {
        let progress = block::progress();
        block::layer_depths(search).store(progress.storage.layers, progress.depth + 1);
    }
}

/// Stores the vertices `found` in one word, beside those `seen` before, and counts them.
#[inline(always)]
pub(super) unsafe fn record_word(
    search: &SearchParams,
    progress: &Progress,
    word: u32,
    seen: u32,
    found: u32,
) -> u32 {
    let workspace = &search.workspace;
    workspace.layer(progress.storage.layers).store(word, found);
    workspace
        .visited(progress.storage.visited_side ^ 1)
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
unsafe fn below_cut(search: &SearchParams, cut: u32, vertex: u32, span: Span) -> Span {
    let slot = vertex as u64 * CUTS as u64 + cut.wrapping_sub(1) as u64;
    let share = search
        .index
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
pub(super) unsafe fn trim_hubs(search: &SearchParams) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    if progress.wide.cut == PULL_ALL {
        return;
    }
    let counter = Totals::of(search, progress.phase).hubs();
    // From the last warp down, because those have the fewest tiles to pull.
    let mut first = (warp::count_in_grid() - 1 - warp::index_in_grid()) * 4 * WARP_SIZE;
    while first < progress.frontier.hubs.hubs() {
        let (mut vertices, mut spans) = ([NONE; 4], [Span::EMPTY; 4]);
        unroll4!(i => {
            let slot = first + i as u32 * WARP_SIZE + warp::lane();
            (vertices[i], spans[i]) =
                workspace.hub_queue(progress.storage.queue_side).get_if(slot < progress.frontier.hubs.hubs(), slot);
        });
        unroll4!(i => spans[i] = below_cut(search, progress.wide.cut, vertices[i], spans[i]));
        workspace
            .hub_queue(progress.storage.queue_side ^ 1)
            .push(counter, vertices, spans);
        first += warp::count_in_grid() * 4 * WARP_SIZE;
    }
}

struct Sweep<'a> {
    search: &'a SearchParams,
    cut: u32,
    is_packed: bool,
    /// Whether to pass over visited vertices, which `merge` would otherwise drop.
    looks_first: bool,
    visited: Array<u32>,
    layer: Array<u32>,
}

impl Sweep<'_> {
    /// Adds vertices to the layer. Only with parents is it worth waiting to hear who was first.
    #[inline(always)]
    unsafe fn mark<T: Targets>(&self, from: [u32; 4], entries: [u32; 4]) {
        let (parents, mut bits) = (self.search.labels.parents, [0; 4]);
        unroll4!(i => {
            let looks = self.looks_first && entries[i] != NONE;
            bits[i] = T::bits(entries[i]) & !self.visited.load_if(looks, T::word(entries[i]), 0);
        });
        if parents.is_present() {
            let mut before = [0; 4];
            unroll4!(i => if bits[i] != 0 {
                before[i] = self.layer.fetch_or(T::word(entries[i]), bits[i])
            });
            unroll4!(i => T::label(parents, entries[i], bits[i] & !before[i], from[i]));
        } else {
            unroll4!(i => if bits[i] != 0 {
                self.layer.fetch_or(T::word(entries[i]), bits[i]);
            });
        }
    }
}

impl Visitor for Sweep<'_> {
    #[inline(always)]
    unsafe fn select(&self, vertex: u32, span: Span) -> Span {
        below_cut(self.search, self.cut, vertex, span)
    }

    #[inline(always)]
    fn needs_tails(&self) -> bool {
        self.search.labels.parents.is_present()
    }

    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]) {
        if self.is_packed {
            self.mark::<Pack>(from, to)
        } else {
            self.mark::<Vertex>(from, to)
        }
    }
}

/// Packed lists have no cuts.
#[inline(always)]
pub(super) unsafe fn sweep(search: &SearchParams, forward: &impl Topology, is_packed: bool) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    let (frontier, storage) = (progress.frontier, progress.storage);
    let is_split = progress.wide.cut != PULL_NONE;
    let mut sweep = Sweep {
        search,
        cut: progress.wide.cut,
        is_packed,
        // Looking costs more than half as much as marking, so it only pays when most are visited.
        looks_first: search.labels.parents.is_present()
            || progress.reached > search.rules.with_in_arcs / 2,
        visited: workspace.visited(storage.visited_side ^ is_split as u32),
        layer: workspace.layer(storage.layers),
    };
    let mut work = search.work(storage.queue_side, frontier);
    if is_split {
        work.hubs = workspace.hub_queue(storage.queue_side ^ 1);
        work.hub_count = progress.wide.trimmed_hubs;
    }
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
            self.layer.insert(vertices[i]);
            if self.parents.is_present() {
                self.parents.store_relaxed(vertices[i], neighbors[i]);
            }
        });
    }
}

#[inline(always)]
pub(super) unsafe fn pull_long(search: &SearchParams, backward: &impl Topology) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    let mut visitor = PullLong {
        parents: search.labels.parents,
        visited: Bitmap(workspace.visited(progress.storage.visited_side)),
        layer: Bitmap(workspace.layer(progress.storage.layers)),
    };
    let work = Work {
        hubs: workspace.long_lists,
        hub_count: progress.wide.long_lists,
        ..search.work(0, Level::EMPTY)
    };
    expand(backward, work, &mut visitor);
}

/// Also clears the next layer, in case that level is swept too.
#[inline(always)]
pub(super) unsafe fn merge(search: &SearchParams) {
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
            seen[i] = workspace.visited(progress.storage.visited_side).load_if(word < words, word, 0);
            marked[i] = workspace.layer(progress.storage.layers).load_if(word < words, word, 0);
        });
        unroll4!(i => {
            let word = first + i as u32 * stride;
            if word < words {
                found_count += record_word(search, &progress, word, seen[i], marked[i] & !seen[i]);
                if progress.storage.layers + 1 < LAYERS {
                    workspace.layer(progress.storage.layers + 1).store(word, 0);
                }
            }
        });
        first += 4 * stride;
    }
    Sum::Found.add(warp::sum(found_count));
    note_layer_depth(search);
}

#[inline(always)]
pub(super) unsafe fn gather(search: &SearchParams, mut next: Frontier<impl Topology>) -> Unqueued {
    let layer = search.workspace.layer(block::progress().storage.layers - 1);
    let (words, lanes) = (layer.len as u32, warp::fair_share(layer.len as u32));
    let stride = warp::count_in_grid() * lanes;
    let mut first = warp::index_in_grid() * lanes;
    while first < words {
        let (mut word, mut members) = (first + warp::lane(), [0; 4]);
        unroll4!(i => {
            let word = word + i as u32 * stride;
            members[i] = layer.load_if(warp::lane() < lanes && word < words, word, 0);
        });
        while warp::any(members[0] | members[1] | members[2] | members[3] != 0) {
            next.push_bits(members[0], |bit| word * WARP_SIZE + bit);
            (word, members) = (word + stride, [members[1], members[2], members[3], 0]);
        }
        first += 4 * stride;
    }
    next.finish()
}
