//! Thread numbering, and collectives that all 32 lanes of a warp must call together.

use super::divide::divide_up;
use crate::device::arch;
use crate::WARP_SIZE;

#[inline(always)]
pub(crate) fn lane() -> u32 {
    arch::thread_index() % WARP_SIZE
}

/// This warp's number in its block.
#[inline(always)]
pub(crate) fn index_in_block() -> u32 {
    arch::thread_index() / WARP_SIZE
}

#[inline(always)]
pub(crate) fn count_in_block() -> u32 {
    arch::block_size() / WARP_SIZE
}

/// This warp's number in the grid. Consecutive warps are in different blocks, so that a little
/// work still spreads over the whole card.
#[inline(always)]
pub(crate) fn index_in_grid() -> u32 {
    index_in_block() * arch::block_count() + arch::block_index()
}

#[inline(always)]
pub(crate) fn count_in_grid() -> u32 {
    count_in_block() * arch::block_count()
}

#[inline(always)]
pub(crate) fn lower_lanes() -> u32 {
    (1 << lane()) - 1
}

/// How many of `lanes` are below this one.
#[inline(always)]
pub(crate) fn rank_among(lanes: u32) -> u32 {
    (lanes & lower_lanes()).count_ones()
}

#[inline(always)]
#[track_caller]
pub(crate) unsafe fn any(vote: bool) -> bool {
    arch::ballot(vote) != 0
}

/// The 64-bit `value` of lane `from`.
#[inline(always)]
#[track_caller]
pub(crate) unsafe fn shuffle_wide(value: u64, from: u32) -> u64 {
    let low = arch::shuffle(value as u32, from);
    (arch::shuffle((value >> 32) as u32, from) as u64) << 32 | low as u64
}

/// Runs a statement for each distance of a scan or reduction over the warp.
macro_rules! for_each_distance {
    ($distance:ident => $body:expr) => {{
        unroll4!(step => { let $distance = 1u32 << step; $body });
        let $distance = 16u32;
        $body;
    }};
}

/// The sum of `value` over this lane and those below it.
#[inline(always)]
#[track_caller]
pub(crate) unsafe fn inclusive_sum(mut value: u32) -> u32 {
    for_each_distance!(distance => {
        let below = arch::shuffle(value, lane().wrapping_sub(distance));
        value += if lane() >= distance { below } else { 0 };
    });
    value
}

#[inline(always)]
#[track_caller]
pub(crate) unsafe fn inclusive_sum_wide(mut value: u64) -> u64 {
    for_each_distance!(distance => {
        let below = shuffle_wide(value, lane().wrapping_sub(distance));
        value += if lane() >= distance { below } else { 0 };
    });
    value
}

#[inline(always)]
#[track_caller]
pub(crate) unsafe fn sum(mut value: u32) -> u32 {
    for_each_distance!(distance => value += arch::shuffle(value, lane() ^ distance));
    value
}

#[inline(always)]
#[track_caller]
pub(crate) unsafe fn sum_wide(mut value: u64) -> u64 {
    for_each_distance!(distance => value += shuffle_wide(value, lane() ^ distance));
    value
}

#[inline(always)]
#[track_caller]
pub(crate) unsafe fn max_wide(mut value: u64) -> u64 {
    for_each_distance!(distance => value = value.max(shuffle_wide(value, lane() ^ distance)));
    value
}

/// The last lane whose `start` is at most this lane's `position`. The starts must ascend, and
/// lane 0's must be at most `position`.
#[inline(always)]
#[track_caller]
pub(crate) unsafe fn owner_of(position: u32, start: u32) -> u32 {
    let mut owner = 0;
    for_each_distance!(distance => {
        let candidate = owner + 16 / distance;
        if arch::shuffle(start, candidate) <= position {
            owner = candidate;
        }
    });
    owner
}

/// How many of `items` a warp should take at a time, one a lane, to keep all warps busy.
#[inline(always)]
pub(crate) unsafe fn fair_share(items: u32) -> u32 {
    divide_up(items.min(count_in_grid() * WARP_SIZE), count_in_grid())
}
