//! The rest of a wide level, whose vertices are collected in a bitmap (a layer) and not a queue:
//! finishing long lists, counting the layer, and turning it into a queue.

use super::block::{self, Sum, Totals};
use super::frontier::{Frontier, Unqueued};
use crate::abi::search::{Level, Progress, SearchParams, LAYERS};
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::expand::{expand, Visitor, Work};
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

struct PullLong {
    parents: Array<u32>,
    visited: Bitmap,
    layer: Bitmap,
}

impl Visitor for PullLong {
    #[inline(always)]
    unsafe fn visit(&mut self, mut vertices: [u32; 4], neighbors: [u32; 4]) {
        let visited = self.visited.bits_of(neighbors);
        unroll4!(i => if visited[i] == 0 {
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

#[cfg_attr(target_os = "cuda", inline(always))]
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
#[cfg_attr(target_os = "cuda", inline(always))]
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

#[cfg_attr(target_os = "cuda", inline(always))]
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
