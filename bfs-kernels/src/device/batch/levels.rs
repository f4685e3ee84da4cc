//! The loop of bit-parallel levels. Each is committed and then spread, with a barrier after both.

use super::commit::commit;
use super::rows::WORK_PER_CELL;
use super::spread::spread;
use crate::abi::batch::bit_parallel::{sizes, RUNNING, SUMS};
use crate::abi::batch::{BitParallel, CELL_BITS, MET};
use crate::device::arch;
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::{barrier, grid, warp};
use crate::{Array, NONE};

#[inline(always)]
pub(crate) unsafe fn run(params: &BitParallel) {
    let rows = &params.rows;
    for search in grid::block_indexes(CELL_BITS << rows.shift) {
        Shared::of(sizes(rows.shift)).store(search, 0);
    }
    for sum in grid::block_indexes(2) {
        Shared::of(SUMS).store(sum, 0);
    }
    if params.depth == 0 {
        seed(params);
    }
    let all_work = (params.forward.lists.targets.len << rows.shift) + WORK_PER_CELL * rows.seen.len;
    let (mut level, mut barriers, mut spent, mut pull_work) = (0, 0, 0, all_work);
    let (mut last_push_work, mut has_ended) = (0, false);
    while !has_ended && level < params.window && spent <= params.most_work {
        let (depth, words) = (params.depth + level, BitParallel::tally_words(rows.shift));
        let tally = (params.tallies).slice(level as u64 * words as u64, words as u64);
        wait_for_grid(params, &mut barriers);
        commit(params, depth);
        add_block_to(tally, rows.shift);
        wait_for_grid(params, &mut barriers);

        let push_work = tally.cast::<u64>().load(0u32);
        pull_work = match tally.cast::<u64>().load(1u32) {
            0 => pull_work,
            left => left,
        };
        level += 1;
        has_ended = !find_running(params, tally) || depth == params.max_depth;
        if !has_ended {
            // A frontier that multiplies brings mostly new bits, each of which takes an atomic.
            let price =
                params.push_tenths as u64 * (1 + 2 * (push_work > 3 * last_push_work) as u64);
            let pulls = 10 * pull_work < push_work.saturating_mul(price);
            spread(params, depth, pulls, || {
                wait_for_grid(params, &mut barriers)
            });
            last_push_work = push_work;
            spent += if pulls { pull_work } else { push_work };
        }
    }
    if grid::thread() == 0 {
        params.status.store(1u32, level);
        params.status.store(2u32, has_ended as u32);
    }
}

#[inline(always)]
#[track_caller]
unsafe fn wait_for_grid(params: &BitParallel, barriers: &mut u32) {
    *barriers += 1;
    arch::sync_block();
    if arch::thread_index() == 0 {
        barrier::arrive_and_wait(params.status, *barriers);
    }
    arch::sync_block();
}

/// Makes each search arrive at its source. Those with the same source share words.
#[inline(always)]
unsafe fn seed(BitParallel { rows, ends, .. }: &BitParallel) {
    for search in grid::indexes(ends.len) {
        let (word, bit) = rows.place(ends.load(search) as u32, search as u32);
        rows.reached.cast::<u32>().fetch_or(word, bit);
        Bitmap(rows.changed_at(0)).insert((word / 4) as u32);
    }
}

/// Moves the block's counts into the level's tally. Collective for the block.
#[inline(always)]
unsafe fn add_block_to(tally: Array<u32>, shift: u32) {
    arch::sync_block();
    for search in grid::block_indexes(CELL_BITS << shift) {
        let size = Shared::of(sizes(shift)).swap(search, 0);
        if size != 0 {
            tally.fetch_add(BitParallel::SUM_WORDS + search, size);
        }
    }
    for sum in grid::block_indexes(2) {
        let work = Shared::of(SUMS).swap(sum, 0);
        tally.cast::<u64>().fetch_add(sum, work);
    }
}

/// Notes which searches go on from this level, and whether any do. Collective for the block.
#[inline(always)]
unsafe fn find_running(params: &BitParallel, tally: Array<u32>) -> bool {
    let (rows, running) = (&params.rows, Shared::of(RUNNING.cast::<u32>()));
    for search in grid::block_indexes(CELL_BITS << rows.shift) {
        let place = BitParallel::SUM_WORDS + search;
        let size = tally.load_relaxed_if(true, place, 0);
        let target = (params.ends.load_if(size != 0, search, u64::MAX) >> 32) as u32;
        let (word, bit) = rows.place(target, search);
        let has_met = rows.seen.cast::<u32>().load_if(target != NONE, word, 0) & bit != 0;
        if has_met && arch::block_index() == 0 {
            tally.fetch_or(place, MET);
        }
        let going_on = arch::ballot(size != 0 && !has_met);
        if warp::lane() == 0 {
            running.store(search / 32, going_on);
        }
    }
    arch::sync_block();
    warp::any(running.load(warp::lane() & ((4 << rows.shift) - 1)) != 0)
}
