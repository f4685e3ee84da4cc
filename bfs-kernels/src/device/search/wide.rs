//! The rest of a wide level, whose vertices are collected in a bitmap (a layer) and not a queue:
//! counting the layer, and turning it into a queue.

use super::block::{self, Sum, Totals};
use super::frontier::{Frontier, Unqueued};
use crate::abi::search::{Progress, SearchParams, LAYERS};
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{NONE, WARP_SIZE};

#[inline(always)]
pub(super) unsafe fn note_layer_depth(search: &SearchParams) {
    if block::is_first_thread() {
        let progress = block::progress();
        block::layer_depths(search).store(progress.storage.layers, progress.depth + 1);
    }
}

/// Stores the vertices `found` in one word, beside those `seen` before, and counts them. The next
/// layer starts as the visited set, so that one look at it tells a sweep what to pass over.
#[inline(always)]
pub(super) unsafe fn record_word(
    search: &SearchParams,
    progress: &Progress,
    word: u32,
    seen: u32,
    found: u32,
) -> u32 {
    let workspace = &search.workspace;
    let layer = progress.storage.layers;
    workspace.layer(layer).store_relaxed(word, found);
    if layer + 1 < LAYERS {
        workspace.layer(layer + 1).store(word, seen | found);
    }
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

#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn merge(search: &SearchParams, backward: &impl Topology) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    let row = warp::index_in_grid();
    let samples = row < search.rules.sample_rows;
    let entry = row as u64 * search.rules.sample_stride + warp::lane() as u64;
    let tail = backward.target_if(samples, NONE, entry);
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
            }
        });
        first += 4 * stride;
    }
    Sum::Found.add(warp::sum(found_count));
    if samples {
        count_sample(search, tail);
    }
    note_layer_depth(search);
}

/// Estimates the new level's arcs from each lane's `tail` of some arc, if that is in the level.
#[inline(always)]
unsafe fn count_sample(search: &SearchParams, tail: u32) {
    let (storage, workspace) = (block::progress().storage, &search.workspace);
    let (wanted, word) = (tail != NONE, word_of(tail));
    let found = workspace
        .layer(storage.layers)
        .load_relaxed_if(wanted, word, 0)
        & !workspace
            .visited(storage.visited_side)
            .load_if(wanted, word, 0);
    let hits = arch::ballot(found & bit_of(tail) != 0).count_ones();
    Sum::Arcs.add(hits * search.rules.sample_weight);
}

#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn gather(search: &SearchParams, mut next: Frontier<impl Topology>) -> Unqueued {
    let layer = search
        .workspace
        .layer(block::progress().storage.last_layer());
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
