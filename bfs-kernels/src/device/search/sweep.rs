//! The top-down part of a wide level, which sets bits in a layer.
//!
//! Setting a bit needs no reply and no deduplication. A level may be split at a degree (the cut):
//! vertices above it are pulled, and as lists are sorted by falling degree, the frontier then pushes
//! only along their ends.

use super::block;
use crate::abi::index::{Pack, CUTS};
use crate::abi::search::{Level, Progress, SearchParams, Step, PULL_NONE};
use crate::device::arch;
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::{expand, spans, Visitor};
use crate::device::primitives::targets::{Targets, Vertex};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{grid, warp};
use crate::{Array, Quad, NONE, WARP_SIZE};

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
    let mut first = warp::index_in_grid() * 4 * WARP_SIZE;
    while first < progress.frontier.hubs.hubs() {
        let (mut vertices, mut spans) = ([NONE; 4], [Span::EMPTY; 4]);
        unroll4!(i => {
            let slot = first + i as u32 * WARP_SIZE + warp::lane();
            (vertices[i], spans[i]) =
                workspace.hub_queue(progress.storage.queue_side).get_if(slot < progress.frontier.hubs.hubs(), slot);
        });
        unroll4!(i => spans[i] = below_cut(search, progress.wide.cut, vertices[i], spans[i]));
        block::leave_hubs(search, vertices, spans);
        first += warp::count_in_grid() * 4 * WARP_SIZE;
    }
}

/// From this many arcs a vertex, many of a frontier's arcs lead to the same new vertices.
const RICH_DEGREE: u64 = 64;
/// An atomic that waits for its turn on one word takes as long as this many arcs that do not.
const ARCS_PER_TURN: u64 = 100;
/// A search is young while it has reached less than one vertex in this many.
const YOUNG_SHARE: u32 = 64;

/// What a sweep reads first, to spare the layer needless atomics. Each look costs more than half as
/// much as marking, so it only pays where many arcs repeat.
#[derive(Clone, Copy)]
struct Looks {
    at_visited: bool,
    /// Through the L1 cache.
    at_layer: bool,
}

impl Looks {
    #[inline(always)]
    fn of(search: &SearchParams, progress: &Progress) -> Self {
        let (rules, Level { len, arcs, .. }) = (&search.rules, progress.frontier);
        let is_young =
            progress.reached < rules.with_in_arcs / YOUNG_SHARE && arcs < rules.vertex_count as u64;
        let finds_mostly_new = is_young || progress.wide.cut != PULL_NONE;
        let may_queue_up = len.min(rules.highest_in_degree) as u64 * ARCS_PER_TURN > arcs;
        let is_rich = !finds_mostly_new && arcs >= len as u64 * RICH_DEGREE;
        let at_layer = may_queue_up || is_rich;
        Self {
            at_visited: search.labels.parents.is_present() || !(at_layer || finds_mostly_new),
            at_layer,
        }
    }
}

struct Sweep<'a> {
    search: &'a SearchParams,
    cut: u32,
    is_packed: bool,
    looks: Looks,
    /// Whether each block adds to its own copy of the visited set, and hands on the difference.
    is_shared: bool,
    visited: Array<u32>,
    layer: Array<u32>,
}

impl Sweep<'_> {
    /// Adds vertices to the layer. Only with parents is it worth waiting to hear who was first.
    #[inline(always)]
    unsafe fn mark<T: Targets>(&self, from: [u32; 4], entries: [u32; 4]) {
        let (parents, mut bits, mut seen) = (self.search.labels.parents, [0; 4], [0; 4]);
        let word = |i: usize| T::word(entries[i]);
        unroll4!(i => bits[i] = T::bits(entries[i]));
        if self.is_shared {
            let copy = block::large_block_scratch::<u32>();
            unroll4!(i => bits[i] &= !copy.load_relaxed(if bits[i] != 0 { word(i) } else { 0 }));
            unroll4!(i => if bits[i] != 0 { seen[i] = copy.fetch_or(word(i), bits[i]) });
            // Other blocks may find the same vertex, and any of their parents will do.
            unroll4!(i => while parents.is_present() && bits[i] & !seen[i] != 0 {
                let bit = (bits[i] & !seen[i]).trailing_zeros();
                parents.store_relaxed(word(i) * WARP_SIZE + bit, from[i]);
                seen[i] |= 1 << bit;
            });
            return;
        }
        if self.looks.at_visited {
            unroll4!(i => seen[i] = self.visited.load_if(bits[i] != 0, word(i), 0));
            unroll4!(i => bits[i] &= !seen[i]);
        }
        if self.looks.at_layer {
            unroll4!(i => seen[i] = self.layer.load_stale_if(bits[i] != 0, word(i), 0));
            unroll4!(i => bits[i] &= !seen[i]);
        }
        if parents.is_present() {
            unroll4!(i => if bits[i] != 0 { seen[i] = self.layer.fetch_or(word(i), bits[i]) });
            unroll4!(i => T::label(parents, entries[i], bits[i] & !seen[i], from[i]));
        } else {
            unroll4!(i => if bits[i] != 0 { self.layer.fetch_or(word(i), bits[i]); });
        }
    }

    /// Collective for the block.
    #[inline(always)]
    unsafe fn copy_visited(&self) {
        let visited = self.visited.cast::<Quad>();
        for index in grid::block_indexes(visited.len as u32) {
            block::large_block_scratch().store(index, visited.load(index));
        }
        arch::sync_block();
    }

    /// Adds to the layer what the block has added to its copy. Collective for the block.
    #[inline(always)]
    unsafe fn hand_on_copy(&self) {
        arch::sync_block();
        let (words, mut first) = (self.visited.len as u32, arch::thread_index());
        while first < words {
            let (word, mut new) = (|i: usize| first + i as u32 * arch::block_size(), [0; 4]);
            unroll4!(i => {
                new[i] = !self.visited.load_if(word(i) < words, word(i), !0)
                    & block::large_block_scratch::<u32>().load(word(i).min(words - 1))
            });
            unroll4!(i => if new[i] != 0 { self.layer.fetch_or(word(i), new[i]); });
            first += 4 * arch::block_size();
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

/// Runs `Sweep` or `SweepRest`. Packed lists have no cuts.
#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn sweep(search: &SearchParams, forward: &impl Topology, is_packed: bool) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    let storage = progress.storage;
    let is_split = progress.wide.cut != PULL_NONE;
    let mut sweep = Sweep {
        search,
        cut: progress.wide.cut,
        is_packed,
        looks: Looks::of(search, &progress),
        is_shared: false,
        visited: workspace.visited(storage.visited_side ^ is_split as u32),
        layer: workspace.layer(storage.layers),
    };
    if !storage.is_queued && progress.step == Step::Sweep {
        return expand_layer(forward, workspace.layer(storage.last_layer()), &mut sweep);
    }
    let work = || {
        let (Progress { storage, wide, .. }, mut work) =
            (block::progress(), search.frontier_work());
        if wide.cut != PULL_NONE || !storage.is_queued {
            (work.hubs, work.hub_count) = (workspace.hub_queue(storage.queue_side ^ 1), wide.hubs);
            work.vertices.len *= storage.is_queued as u64;
        }
        work
    };
    sweep.is_shared = search.rules.sweeps_in_shared;
    if sweep.is_shared {
        sweep.copy_visited();
    }
    expand(forward, work, &mut sweep);
    if sweep.is_shared {
        sweep.hand_on_copy();
    }
}

/// Visits the arcs of a layer's vertices, and leaves long lists over. Neighbouring words go to
/// different warps, as dense ones come in runs.
#[inline(always)]
unsafe fn expand_layer(graph: &impl Topology, layer: Array<u32>, sweep: &mut Sweep) {
    let search = sweep.search;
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
            let mut span = graph.span_if(index < len, vertex);
            if span.len > search.rules.long_list_in_layer {
                block::leave_hub(search, vertex, span);
                span.len = 0;
            }
            spans(graph, vertex, span, sweep);
            done += WARP_SIZE;
        }
        first += WARP_SIZE * warps;
    }
}
