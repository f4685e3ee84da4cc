//! The vertices that a pull leaves over. A few warps may have most of the long lists, so those are
//! queued, and the whole grid reads them in a step of its own.

use super::block::{self, Sum, Totals};
use super::sieve::Sieve;
use crate::abi::search::{Level, Progress, SearchParams};
use crate::device::arch;
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::{expand, Visitor, Work};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{Array, NONE, WARP_SIZE};

/// Moves the sieve's vertices to the idle queue, and counts their in-arcs. Collective for the warp.
#[inline(always)]
pub(super) unsafe fn leave_over(
    search: &SearchParams,
    backward: &impl Topology,
    sieve: &mut Sieve<SearchParams>,
) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    let (totals, mut first_slot) = (Totals::of(search, progress.phase), 0);
    if warp::lane() == 0 {
        first_slot = totals.reserve_left(sieve.len);
    }
    let (mut done, mut arcs) = (0, 0);
    while done < sieve.len {
        let index = |i: usize| done + i as u32 * WARP_SIZE + warp::lane();
        let (mut vertices, mut spans) = ([NONE; 4], [Span::EMPTY; 4]);
        unroll4!(i => {
            vertices[i] = sieve.vertex_at(index(i));
            spans[i] = backward.span_if(vertices[i] != NONE, vertices[i]);
        });
        let (queue, first_slot) = (
            progress.storage.queue_side ^ 1,
            arch::shuffle(first_slot, 0),
        );
        unroll4!(i => if vertices[i] != NONE {
            sieve.give_up(vertices[i]);
            workspace.queue(queue).store(first_slot + index(i), vertices[i]);
        });
        unroll4!(i => if spans[i].len <= search.rules.long_list {
            arcs = spans[i].len.saturating_add(arcs);
            spans[i].len = 0;
        });
        block::leave_hubs(search, vertices, spans);
        done += 4 * WARP_SIZE;
    }
    Sum::Arcs.add(warp::sum(arcs));
    arch::sync_warp();
    sieve.len = 0;
}

struct FindParent {
    parents: Array<u32>,
    visited: Bitmap,
    layer: Bitmap,
}

impl Visitor for FindParent {
    #[inline(always)]
    unsafe fn visit(&mut self, mut vertices: [u32; 4], neighbors: [u32; 4]) {
        let visited = self.visited.bits_of(neighbors);
        unroll4!(i => {
            // One lane speaks for each run of them that have found a parent for the same vertex.
            let finders = arch::ballot(visited[i] != 0);
            let below = 31 - (finders & warp::lower_lanes() | 1).leading_zeros();
            let repeats = arch::shuffle(vertices[i], below) == vertices[i]
                && finders & warp::lower_lanes() != 0;
            if visited[i] == 0 || repeats {
                vertices[i] = NONE
            }
        });
        unroll4!(i => if vertices[i] != NONE {
            self.layer.insert(vertices[i]);
            if self.parents.is_present() {
                self.parents.store_relaxed(vertices[i], neighbors[i]);
            }
        });
    }
}

#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn pull_rest(search: &SearchParams, backward: &impl Topology) {
    let (progress, workspace) = (block::progress(), &search.workspace);
    let mut visitor = FindParent {
        parents: search.labels.parents,
        visited: Bitmap(workspace.visited(progress.storage.visited_side)),
        layer: Bitmap(workspace.layer(progress.storage.layers)),
    };
    let work = || {
        let Progress { storage, wide, .. } = block::progress();
        let left = Level {
            len: wide.left,
            hubs: wide.hubs,
            ..Level::EMPTY
        };
        Work {
            hub_degree: search.rules.long_list,
            ..search.work(storage.queue_side ^ 1, left)
        }
    };
    expand(backward, work, &mut visitor);
}
