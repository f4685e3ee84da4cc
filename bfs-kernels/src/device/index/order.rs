//! Measures degrees, sorts lists by them, and copies the lists' beginnings.

use crate::abi::index::{
    group_slot, Classify, CopyBeginnings, SortLists, Survey, CUTS, SORT_SHARED_BYTES_PER_WARP,
};
use crate::device::arch;
use crate::device::primitives::csr::Span;
use crate::device::primitives::divide::{divide, divide_wide};
use crate::device::primitives::memory::Shared;
use crate::device::primitives::{grid, warp};
use crate::{Offsets, Quad, NONE, WARP_SIZE};

const CLASS_OF_CUT_ZERO: u32 = 3;
/// A longer list is sorted by a whole block.
const WARP_LIST: u32 = 2048;

#[inline(always)]
pub(crate) unsafe fn survey(params: &Survey) {
    let padded = (params.vertex_count + 31) / 32 * 32;
    let (mut nonempty, mut highest, mut high_arcs, mut high) = (0, 0, 0, 0);
    for vertex in grid::indexes(padded.max(params.nonempty.len * 32)) {
        let degree = params
            .offsets
            .span_if(vertex < params.vertex_count, vertex as u32)
            .len as u64;
        let word = arch::ballot(degree != 0);
        if warp::lane() == 0 && params.nonempty.is_present() {
            params.nonempty.store(vertex / 32, word);
        }
        nonempty += word.count_ones() as u64;
        high += arch::ballot(degree > params.high_degree).count_ones() as u64;
        highest = degree.max(highest);
        high_arcs += if degree > params.high_degree {
            degree
        } else {
            0
        };
    }
    let high_arcs = warp::sum_wide(high_arcs);
    if warp::lane() == 0 {
        params.totals.fetch_add(0u32, nonempty);
        params.totals.fetch_add(2u32, high_arcs);
        params.totals.fetch_add(3u32, high);
    }
    if highest > params.totals.load_relaxed_if(true, 1u32, 0) {
        params.totals.fetch_max(1u32, highest);
    }
}

#[inline(always)]
pub(crate) unsafe fn classify(params: &Classify) {
    let words = params.above_cut.len / CUTS as u64;
    for vertex in grid::indexes(words * 32) {
        let exists = vertex < params.classes.len;
        let degree = |offsets: &Offsets| offsets.span_if(exists, vertex as u32).len as u64;
        let mean = (degree(&params.forward) + degree(&params.backward)) / 2;
        let class = (32 - (mean as u32).leading_zeros()).min(WARP_SIZE - 1);
        if exists {
            params.classes.store(vertex, class as u8);
        }
        for cut in 1..CUTS + 1 {
            let word = arch::ballot(class >= cut + CLASS_OF_CUT_ZERO);
            if warp::lane() == 0 {
                params
                    .above_cut
                    .store((cut - 1) as u64 * words + vertex / 32, word);
            }
        }
    }
}

/// The threads that sort one list together: a warp or a block.
#[derive(Clone, Copy)]
struct Team {
    is_block: bool,
    /// A counter for each class, highest first.
    cursors: Shared<u32>,
}

impl Team {
    #[inline(always)]
    unsafe fn new(is_block: bool) -> Self {
        let first_warp = if is_block { 0 } else { warp::index_in_block() };
        Self {
            is_block,
            cursors: Shared::at(first_warp * SORT_SHARED_BYTES_PER_WARP, WARP_SIZE),
        }
    }

    #[inline(always)]
    unsafe fn sync(&self) {
        if self.is_block {
            arch::sync_block()
        } else {
            arch::sync_warp()
        }
    }

    /// A counting sort. Collective for the team.
    #[inline(always)]
    unsafe fn sort(&self, params: &SortLists, vertex: u32, span: Span) {
        let leads = !self.is_block || warp::index_in_block() == 0;
        if leads {
            self.cursors.store(warp::lane(), 0);
        }
        self.sync();
        self.deal(params, span, false);
        self.sync();
        if leads {
            let count = self.cursors.load(warp::lane());
            let through = warp::inclusive_sum(count);
            self.cursors.store(warp::lane(), through - count);
            let cut = (WARP_SIZE - 1 - warp::lane()).wrapping_sub(CLASS_OF_CUT_ZERO);
            if cut.wrapping_sub(1) < CUTS {
                let share = divide_wide((through as u64) << 8, span.len as u64);
                let slot = vertex as u64 * CUTS as u64 + (cut - 1) as u64;
                params.cut_shares.store(slot, share.min(255) as u8);
            }
        }
        self.sync();
        self.deal(params, span, true);
        self.sync();
    }

    /// Advances each target's cursor, and if `places`, puts the target where it pointed.
    #[inline(always)]
    unsafe fn deal(&self, params: &SortLists, span: Span, places: bool) {
        let (size, member) = if self.is_block {
            (arch::block_size(), arch::thread_index())
        } else {
            (WARP_SIZE, warp::lane())
        };
        let mut index = member as u64;
        while index < span.len as u64 {
            let (mut targets, mut classes) = ([NONE; 4], [0; 4]);
            unroll4!(i => {
                let index = index + (i as u32 * size) as u64;
                targets[i] = params.lists.targets.load_if(index < span.len as u64, span.start + index, NONE);
            });
            unroll4!(i => classes[i] = params.classes.load_if(targets[i] != NONE, targets[i], 0));
            unroll4!(i => if targets[i] != NONE {
                let slot = self.cursors.fetch_add(WARP_SIZE - 1 - classes[i] as u32, 1);
                if places {
                    params.sorted.store(span.start - params.first_arc + slot as u64, targets[i]);
                }
            });
            index += 4 * size as u64;
        }
    }
}

/// Vertices are dealt to blocks in turn, so that neighbouring hubs go to different ones.
#[inline(always)]
pub(crate) unsafe fn sort_lists(params: &SortLists) {
    let blocks = arch::block_count() as u64;
    let mut first = arch::block_index() as u64;
    while first < params.vertex_count as u64 {
        let index = first + warp::lane() as u64 * blocks;
        let vertex = params.first_vertex.wrapping_add(index as u32);
        // Every warp of the block holds the same 32 vertices.
        let span = params
            .lists
            .offsets
            .span_if(index < params.vertex_count as u64, vertex);
        let warps = arch::block_size() / WARP_SIZE;
        let is_own = warp::lane() - divide(warp::lane(), warps) * warps == warp::index_in_block();
        let short = arch::ballot(is_own && span.len != 0 && span.len <= WARP_LIST);
        sort_each(params, Team::new(false), short, vertex, span);
        let long = arch::ballot(span.len > WARP_LIST);
        if long != 0 {
            arch::sync_block();
            sort_each(params, Team::new(true), long, vertex, span);
        }
        first += WARP_SIZE as u64 * blocks;
    }
}

#[inline(always)]
unsafe fn sort_each(params: &SortLists, team: Team, mut lanes: u32, vertex: u32, span: Span) {
    while lanes != 0 {
        let lane = lanes.trailing_zeros();
        let span = Span {
            start: warp::shuffle_wide(span.start, lane),
            len: arch::shuffle(span.len, lane),
        };
        team.sort(params, arch::shuffle(vertex, lane), span);
        lanes &= lanes - 1;
    }
}

#[inline(always)]
pub(crate) unsafe fn copy_list_beginnings(params: &CopyBeginnings) {
    for vertex in grid::indexes(params.with_groups.len * WARP_SIZE as u64) {
        let exists = vertex < params.first.len;
        let span = params.lists.offsets.span_if(exists, vertex as u32);
        let entry = |index: u32| {
            params
                .lists
                .targets
                .load_if(index < span.len, span.start + index as u64, NONE)
        };
        let with_groups = arch::ballot(span.len > 1);
        if warp::lane() == 0 {
            params
                .with_groups
                .store(vertex / WARP_SIZE as u64, with_groups);
        }
        if exists {
            params.first.store(vertex, entry(0));
        }
        let (mut slot, mut index) = (group_slot(vertex as u32, with_groups) as u64, 1);
        while span.len > 1 && slot < params.groups.len {
            params.groups.store(
                slot,
                Quad([
                    entry(index),
                    entry(index + 1),
                    entry(index + 2),
                    entry(index + 3),
                ]),
            );
            slot += params.first.len;
            index += 4;
        }
    }
}
