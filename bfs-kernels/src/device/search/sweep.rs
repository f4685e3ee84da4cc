//! The top-down part of a wide level, which sets bits in a layer.
//!
//! Setting a bit needs no reply and no deduplication. A level may be split at a degree (the cut):
//! vertices above it are pulled, and as lists are sorted by falling degree, the frontier then pushes
//! only along their ends.

use super::block::{self, Totals};
use crate::abi::index::{Pack, CUTS};
use crate::abi::search::{SearchParams, LAYERS, PULL_ALL, PULL_NONE};
use crate::device::arch;
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::{expand, spans, Visitor};
use crate::device::primitives::targets::{Targets, Vertex};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{Array, NONE, WARP_SIZE};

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
#[cfg_attr(target_os = "cuda", inline(always))]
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
#[cfg_attr(target_os = "cuda", inline(always))]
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
            || (!is_split && frontier.len >= search.rules.dense_frontier)
            || progress.reached > search.rules.with_in_arcs / 2,
        visited: workspace.visited(storage.visited_side ^ is_split as u32),
        layer: workspace.layer(storage.layers),
    };
    if !storage.is_queued {
        // A `Settle` may have come between, which leaves the last layer as it is.
        let last = (storage.layers + LAYERS - 1) % LAYERS;
        return expand_layer(forward, workspace.layer(last), &mut sweep);
    }
    let mut work = search.work(storage.queue_side, frontier);
    if is_split {
        work.hubs = workspace.hub_queue(storage.queue_side ^ 1);
        work.hub_count = progress.wide.trimmed_hubs;
    }
    expand(forward, work, &mut sweep);
}

/// Visits the arcs of a layer's vertices, none of which may be a hub. Neighbouring words go to
/// different warps, as dense ones come in runs.
#[inline(always)]
unsafe fn expand_layer(graph: &impl Topology, layer: Array<u32>, visitor: &mut impl Visitor) {
    let (listed, warps) = (block::large_scratch::<u16>(), warp::count_in_grid());
    let mut first = warp::index_in_grid();
    while (first as u64) < layer.len {
        let word = first + warp::lane() * warps;
        let mut members = layer.load_if((word as u64) < layer.len, word, 0);
        let mut slot = warp::inclusive_sum(members.count_ones());
        let (len, own) = (arch::shuffle(slot, WARP_SIZE - 1), warp::lane() * WARP_SIZE);
        arch::sync_warp();
        while members != 0 {
            let bit = 31 - members.leading_zeros();
            (slot, members) = (slot - 1, members ^ 1 << bit);
            listed.store(slot, (own + bit) as u16);
        }
        arch::sync_warp();
        let mut done = 0;
        while done < len {
            let (index, mut vertex) = (done + warp::lane(), NONE);
            if index < len {
                let place = listed.load(index) as u32;
                vertex = (first + place / WARP_SIZE * warps) * WARP_SIZE + place % WARP_SIZE;
            }
            spans(graph, vertex, graph.span_if(index < len, vertex), visitor);
            done += WARP_SIZE;
        }
        first += WARP_SIZE * warps;
    }
}
