//! The first two steps: forgetting the last search, and queueing the sources.

use super::frontier::{Frontier, Unqueued};
use crate::abi::search::SearchParams;
use crate::device::primitives::bitmap::{bit_of, word_of, Bitmap};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{grid, warp};
use crate::{Quad, NONE, WARP_SIZE};

/// Empties the visited set and the first layer, and marks the targets. If the log lists all that
/// the last search labelled, just those labels are cleared; otherwise all wait for `Settle`.
#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn reset(search: &SearchParams) {
    let SearchParams {
        start,
        labels,
        workspace,
        ..
    } = search;
    let visited = workspace.visited(0);
    if start.logged != 0 {
        for index in grid::indexes(start.logged) {
            let vertex = workspace.log.load(index);
            visited.store_relaxed(word_of(vertex), 0);
            labels.depths.store(vertex, NONE);
            if labels.parents.is_present() {
                labels.parents.store(vertex, NONE);
            }
            if labels.nearest.is_present() {
                labels.nearest.store(vertex, NONE);
            }
        }
    } else {
        let last_visited = workspace.visited(start.visited_side).cast::<Quad>();
        for index in grid::indexes(last_visited.len) {
            if labels.parents.is_present() {
                let old =
                    last_visited.load_if(start.parents_follow_visited != 0, index, Quad([!0; 4]));
                workspace.old_parents().cast::<Quad>().store(index, old);
            }
            let mut words = [0; 4];
            unroll4!(i => if start.seeds_at_once() && 4 * index + i as u64 == word_of(start.only_source) as u64 {
                words[i] = bit_of(start.only_source)
            });
            visited.cast::<Quad>().store(index, Quad(words));
            workspace.layer(0).cast().store(index, Quad([0; 4]));
        }
    }
    for index in grid::indexes(start.target_count) {
        Bitmap(workspace.goals()).insert(workspace.queue(1).load(index));
    }
}

#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn seed(search: &SearchParams, mut next: Frontier<impl Topology>) -> Unqueued {
    let SearchParams {
        start,
        labels,
        workspace,
        ..
    } = search;
    let count = start.source_count as u64;
    if start.seeds_at_once() {
        reset(search);
    }
    let mut first = (warp::index_in_grid() * WARP_SIZE) as u64;
    while first < count {
        let index = first + warp::lane() as u64;
        let mut source = NONE;
        if index < count {
            source = workspace
                .queue(0)
                .load_if(count > 1, index, start.only_source);
            if !start.seeds_at_once() {
                Bitmap(workspace.visited(0)).insert(source);
            }
            if labels.parents.is_present() {
                labels.parents.store(source, source);
            }
            if labels.nearest.is_present() {
                labels.nearest.store(source, source);
            }
        }
        next.push([source, NONE, NONE, NONE]);
        first += (warp::count_in_grid() * WARP_SIZE) as u64;
    }
    next.finish()
}
