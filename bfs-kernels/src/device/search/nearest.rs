//! Passes nearest sources on from one level to the next, once both are queued and labelled.
//!
//! The lowest source must win whichever thread comes first, so every arc between the two levels is
//! read. In a symmetric graph they are read from the side that has fewer arcs.

use super::block;
use crate::abi::search::{Labels, SearchParams, Step};
use crate::device::primitives::expand::{expand, Visitor};
use crate::device::primitives::topology::Topology;
use crate::NONE;

struct PassOn<'a> {
    labels: &'a Labels,
    /// Whether the arcs lead from the new level back.
    is_backward: bool,
    /// The depth of the level that they should lead to.
    far_depth: u32,
    adopts: bool,
}

impl Visitor for PassOn<'_> {
    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]) {
        let Labels {
            depths,
            parents,
            nearest,
        } = self.labels;
        let (mut parent, mut child) = (from, to);
        unroll4!(i => if self.is_backward {
            (parent[i], child[i]) = (to[i], from[i])
        });
        let (mut offered, mut held, mut depth) = ([NONE; 4], [NONE; 4], [NONE; 4]);
        unroll4!(i => {
            offered[i] = nearest.load_stale_if(to[i] != NONE, parent[i], NONE);
            held[i] = nearest.load_relaxed_if(to[i] != NONE, child[i], NONE);
        });
        unroll4!(i => {
            let matters = if self.adopts { offered[i] == held[i] } else { offered[i] < held[i] };
            depth[i] = depths.load_if(matters && to[i] != NONE, to[i], NONE);
        });
        unroll4!(i => if depth[i] == self.far_depth {
            if self.adopts {
                // Several parents may qualify, and any of them will do.
                parents.store_relaxed(child[i], parent[i]);
            } else {
                nearest.fetch_min(child[i], offered[i]);
            }
        });
    }
}

/// Runs `Inherit` or `Adopt`. The lists must not be packed.
#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn pass_on_sources(search: &SearchParams, graph: &impl Topology) {
    let progress = block::progress();
    let is_backward = search.rules.is_symmetric && progress.frontier.arcs < progress.previous.arcs;
    let (near, side) = if is_backward {
        (progress.frontier, progress.storage.queue_side)
    } else {
        (progress.previous, progress.storage.queue_side ^ 1)
    };
    let mut visitor = PassOn {
        labels: &search.labels,
        is_backward,
        far_depth: progress.depth - is_backward as u32,
        adopts: progress.step == Step::Adopt,
    };
    expand(graph, || search.work(side, near), &mut visitor);
}
