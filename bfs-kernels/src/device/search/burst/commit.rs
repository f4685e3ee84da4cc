//! Keeps the levels of a burst that every block completed, and takes back the rest.

use super::ledger::{Ledger, CAPACITY};
use super::round::Entry;
use crate::abi::search::{shared, Labels, SearchParams};
use crate::device::arch;
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::expand::{self, Visitor};
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{grid, warp};
use crate::device::search::block::{self, Sum, Totals};
use crate::device::search::frontier::{Frontier, Unqueued};
use crate::{NONE, WARP_SIZE};

#[cfg_attr(target_os = "cuda", inline(always))]
pub(in crate::device::search) unsafe fn commit<G: Topology>(
    search: &SearchParams,
    graph: &G,
    mut next: Frontier<G>,
) -> Unqueued {
    let kept = keep_exact(search, &mut next);
    kept.close();
    record(search, &kept);
    if search.labels.parents.is_present() {
        find_parents(search, graph);
    }
    next.finish()
}

/// Reduces the warp's ledger to the exact labels, and queues those of the last level.
#[inline(always)]
unsafe fn keep_exact(search: &SearchParams, next: &mut Frontier<impl Topology>) -> Ledger {
    let (progress, depths) = (block::progress(), search.labels.depths);
    let visited = Bitmap(search.workspace.visited(progress.storage.visited_side));
    let written = Ledger::reopen(warp::index_in_block());
    let (mut kept, mut first) = (Ledger::new(), 0);
    let lower_lanes = warp::lower_lanes();
    while first < written.len {
        let (mut entries, mut labels) = ([Entry::new(NONE, 0); 4], [NONE; 4]);
        unroll4!(i => {
            entries[i] = written.get(first + i as u32 * WARP_SIZE + warp::lane());
            labels[i] = depths.load_relaxed_if(entries[i].vertex != NONE, entries[i].vertex, NONE);
        });
        arch::sync_warp();
        let mut last = [NONE; 4];
        unroll4!(i => if first + i as u32 * WARP_SIZE < written.len {
            let Entry { vertex, level } = entries[i];
            // A vertex gets each depth at most once, so just one entry in the grid matches.
            let matches = labels[i] == progress.depth + level;
            let is_exact = matches && level <= progress.burst.levels;
            if is_exact {
                Shared::of(shared::LEVEL_SIZES).fetch_add(level, 1);
                visited.insert(vertex);
            } else if matches {
                depths.store_relaxed(vertex, NONE);
            }
            if is_exact && level == progress.burst.levels {
                last[i] = vertex;
            }
            kept.add(is_exact, entries[i], lower_lanes);
        });
        next.push(last);
        first += 4 * WARP_SIZE;
    }
    arch::sync_warp();
    kept
}

/// Makes each arc's tail the parent of its head, if that is one level deeper.
struct Adopt<'a>(&'a Labels);

impl Visitor for Adopt<'_> {
    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]) {
        let (
            Labels {
                depths, parents, ..
            },
            mut tail,
            mut head,
        ) = (self.0, [0; 4], [0; 4]);
        unroll4!(i => {
            tail[i] = depths.load_relaxed_if(to[i] != NONE, from[i], 0);
            head[i] = depths.load_relaxed_if(to[i] != NONE, to[i], 0);
        });
        unroll4!(i => if head[i] == tail[i] + 1 {
            parents.store_relaxed(to[i], from[i])
        });
    }
}

/// A ball does not say which way it was crossed, so parents are found from the finished depths. One
/// ledger may hold a whole clique, so each is shared among the block's warps, after a block barrier.
#[inline(always)]
unsafe fn find_parents(search: &SearchParams, graph: &impl Topology) {
    let (last_level, mut index) = (block::progress().burst.levels, warp::lane());
    while index - warp::lane() < CAPACITY {
        let owner = (warp::index_in_block() + index / WARP_SIZE) & (warp::count_in_block() - 1);
        let Entry { vertex, level } = Ledger::reopen(owner).get(index);
        let leads_on = vertex != NONE && level < last_level;
        // Testing the ledger's length in place of this vote makes the search of a road a third slower.
        if warp::any(leads_on) {
            let span = graph.span_if(leads_on, vertex);
            expand::spans(graph, vertex, span, &mut Adopt(&search.labels));
        }
        index += WARP_SIZE;
    }
}

/// Counts the new vertices, by level and in all, and logs them. Collective for the block.
#[inline(always)]
unsafe fn record(search: &SearchParams, kept: &Ledger) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    let front = kept.get(warp::lane());
    let seeds = arch::ballot(front.vertex != NONE && front.level == 0).count_ones();
    let in_block = arch::shuffle(Sum::Slots.add(kept.len - seeds), 0);
    arch::sync_block();
    for level in grid::block_indexes(progress.burst.levels) {
        let size = Shared::of(shared::LEVEL_SIZES).load(level + 1);
        if size != 0 {
            let level_sizes = workspace.level_sizes;
            level_sizes.fetch_add(progress.level_count() + level, size);
        }
    }
    let (totals, room) = (
        Totals::of(search, progress.phase),
        (workspace.log.len as u32).saturating_sub(progress.reached),
    );
    let reserves = arch::thread_index() == 0 && Sum::Slots.get() != 0;
    if room == 0 {
        if reserves {
            totals.reserve_committed(Sum::Slots.get());
        }
        return;
    }
    if reserves {
        Sum::FirstSlot.set(totals.reserve_committed(Sum::Slots.get()));
    }
    arch::sync_block();
    let (first_slot, mut index) = (Sum::FirstSlot.get() + in_block, warp::lane());
    while seeds + index < kept.len && first_slot + index < room {
        let vertex = kept.get(seeds + index).vertex;
        workspace
            .log
            .store(progress.reached + first_slot + index, vertex);
        index += WARP_SIZE;
    }
}
