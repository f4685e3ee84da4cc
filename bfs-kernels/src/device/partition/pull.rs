//! Bottom-up: each unvisited vertex looks through its list for a member of the frontier.

use crate::abi::partition::PullBlock;
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of, Bitmap};
use crate::device::primitives::csr::Span;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{grid, warp};
use crate::{NONE, WARP_SIZE};

/// A lane tries this many arcs alone, which settles most vertices, before its warp helps.
const ARCS_ALONE: u32 = 16;

impl PullBlock {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for vertex in grid::indexes(self.visited.len * WARP_SIZE as u64) {
            let vertex = vertex as u32;
            let is_open = self.visited.load(word_of(vertex)) & bit_of(vertex) == 0;
            let parent = self.find_parent(self.lists.span_if(is_open, vertex));
            if parent != NONE && self.parents.is_present() {
                self.parents.store(vertex, parent);
            }
            let found = arch::ballot(parent != NONE);
            if warp::lane() == 0 {
                self.found.store(word_of(vertex), found);
            }
        }
    }

    /// A member of the frontier in this lane's span, or `NONE`. Collective for the warp.
    #[inline(always)]
    unsafe fn find_parent(&self, span: Span) -> u32 {
        let (mut parent, mut done) = (NONE, 0);
        while parent == NONE && done < span.len.min(ARCS_ALONE) {
            parent = self.probe(span, done as u64, 1);
            done += 4;
        }
        let mut waiting = arch::ballot(parent == NONE && span.len > ARCS_ALONE);
        while waiting != 0 {
            let lane = waiting.trailing_zeros();
            let start = warp::shuffle_wide(span.start, lane);
            let member = self.probe_rest(Span {
                start,
                len: arch::shuffle(span.len, lane),
            });
            if warp::lane() == lane {
                parent = member;
            }
            waiting &= waiting - 1;
        }
        parent
    }

    /// A member of the frontier past the first arcs of a span that all lanes hold, or `NONE`.
    /// Collective for the warp.
    #[inline(always)]
    unsafe fn probe_rest(&self, span: Span) -> u32 {
        let mut done = ARCS_ALONE as u64;
        while done < span.len as u64 {
            let member = self.probe(span, done + warp::lane() as u64, WARP_SIZE);
            let finders = arch::ballot(member != NONE);
            if finders != 0 {
                return arch::shuffle(member, finders.trailing_zeros());
            }
            done += 4 * WARP_SIZE as u64;
        }
        NONE
    }

    /// A member of the frontier among four arcs of `span`, `stride` apart, or `NONE`.
    #[inline(always)]
    unsafe fn probe(&self, span: Span, first: u64, stride: u32) -> u32 {
        let (mut entries, mut member) = ([NONE; 4], NONE);
        unroll4!(i => {
            let arc = first + (i as u32 * stride) as u64;
            entries[i] = self.lists.targets.load_if(arc < span.len as u64, span.start + arc, NONE);
        });
        let present = Bitmap(self.frontier).bits_of(entries);
        unroll4!(i => if present[i] != 0 {
            member = entries[i]
        });
        member
    }
}
