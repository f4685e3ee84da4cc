//! How a block's threads go through the lists of a level: a team of lanes to a vertex, and the whole
//! warp to a long list.

use super::real::across;
use crate::abi::betweenness::blocks::MORE;
use crate::abi::betweenness::{PathCount, Side, WriteHeads};
use crate::device::arch;
use crate::device::primitives::csr::Span;
use crate::device::primitives::{grid, warp};
use crate::{Quad, NONE, WARP_SIZE};

/// A team leaves its list to the warp if each lane would take more arcs than this.
const LONGEST_SHARE: u32 = 32;

impl WriteHeads {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let Side { lists, heads, .. } = &self.0;
        for vertex in grid::indexes(heads.len) {
            let (mut head, len) = lists.first_four(vertex as u32);
            if len > 4 {
                head[3] = MORE;
            }
            heads.store(vertex, Quad(head));
        }
    }
}

/// Four arcs for one lane: their heads or `NONE`, and their numbers, `first` and on by `step`.
#[derive(Clone, Copy)]
pub(super) struct Four {
    pub to: [u32; 4],
    pub first: u64,
    pub step: u32,
    /// The count of their tail.
    pub count: PathCount,
}

pub(super) trait Visitor {
    /// Gives a sum over the arcs. Collective for the warp.
    unsafe fn visit(&self, arcs: Four) -> PathCount;
}

impl Side {
    /// The neighbours in the head of `vertex`, which may be `NONE`, and whether its list has more.
    #[inline(always)]
    pub(super) unsafe fn head(&self, vertex: u32) -> ([u32; 4], bool) {
        let otherwise = Quad([NONE, NONE, NONE, if vertex == NONE { NONE } else { MORE }]);
        let Quad(mut head) =
            self.heads
                .load_if(vertex != NONE && self.heads.is_present(), vertex, otherwise);
        let has_more = head[3] == MORE;
        head[3] = if has_more { NONE } else { head[3] };
        (head, has_more)
    }

    /// Visits the arcs after the head, where a list `has_more`. A team's first lane gets their sum
    /// added to its `total`. Collective for the warp.
    #[inline(always)]
    pub(super) unsafe fn visit_rest(
        &self,
        has_more: bool,
        (vertex, count): (u32, PathCount),
        mut total: PathCount,
        visitor: &impl Visitor,
    ) -> PathCount {
        if !warp::any(has_more) {
            return total;
        }
        let team_shift = self.team_shift;
        let skipped = if has_more && self.heads.is_present() {
            3
        } else {
            0
        };
        let list = self.lists.offsets.span_if(has_more, vertex);
        let (start, len) = (list.start + skipped as u64, list.len - skipped);
        let is_long = len > LONGEST_SHARE << team_shift;
        let mut long_lists = arch::ballot(is_long && warp::lane() & ((1 << team_shift) - 1) == 0);

        // The teams go first. One loop serves them and the long lists, to keep the code small.
        let mut span = Span {
            start,
            len: if is_long { 0 } else { len },
        };
        let (mut shift, mut tail, mut is_ours) = (team_shift, count, true);
        loop {
            let sum = self.visit_span(span, shift, tail, visitor);
            total = total.plus(if is_ours { sum } else { PathCount::ZERO });
            if long_lists == 0 {
                return total;
            }
            let owner = long_lists.trailing_zeros();
            long_lists &= long_lists - 1;
            span = Span {
                start: warp::shuffle_wide(start, owner),
                len: arch::shuffle(len, owner),
            };
            tail = count_across(count, warp::lane() ^ owner);
            (shift, is_ours) = (WARP_SIZE.trailing_zeros(), warp::lane() == owner);
        }
    }

    /// Each `1 << shift` lanes share a span, and all get its sum.
    #[inline(always)]
    unsafe fn visit_span(
        &self,
        span: Span,
        shift: u32,
        count: PathCount,
        visitor: &impl Visitor,
    ) -> PathCount {
        let (step, mut sum) = (1 << shift, PathCount::ZERO);
        let member = warp::lane() & (step - 1);
        let (mut first, mut left) = (span.start + member as u64, span.len.saturating_sub(member));
        while warp::any(left > 0) {
            let mut to = [NONE; 4];
            unroll4!(i => {
                let offset = i as u32 * step;
                to[i] = self.lists.targets.load_if(offset < left, first + offset as u64, NONE)
            });
            sum = sum.plus(visitor.visit(Four {
                to,
                first,
                step,
                count,
            }));
            (first, left) = (first + 4 * step as u64, left.saturating_sub(4 * step));
        }
        let mut distance = 1;
        while distance < step {
            sum = sum.plus(count_across(sum, distance));
            distance *= 2;
        }
        sum
    }
}

#[inline(always)]
#[track_caller]
unsafe fn count_across(count: PathCount, distance: u32) -> PathCount {
    PathCount {
        digits: across(count.digits, distance),
        scale: arch::shuffle(count.scale as u32, warp::lane() ^ distance) as i32,
    }
}
