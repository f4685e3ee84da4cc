//! Runs many narrow levels for the price of two grid barriers.
//!
//! Each block takes a share of the frontier and searches on from it alone, in rounds, with its
//! queue in shared memory. It claims a vertex by lowering its depth, so a vertex may be labelled
//! too deep at first; whoever corrects it queues it again. A block that cannot follow a vertex says
//! so. Up to the lowest level of such a vertex every shortest path has been followed, so those
//! depths are exact. `Commit` keeps them, and takes back the deeper ones.
//!
//! With balls, a round labels each ball and queues its rim. A shortest path that leaves a ball
//! crosses its rim, so nothing is lost by queueing no other vertex.

mod commit;
mod ledger;
mod round;

pub(super) use commit::commit;

use super::block::{self, Totals};
use crate::abi::search::{shared, SearchParams, MAX_BURST_LEVELS};
use crate::device::arch;
use crate::device::primitives::balls::Balls;
use crate::device::primitives::divide::divide;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{grid, warp};
use crate::NONE;
use ledger::Ledger;
use round::{Entry, Round};

#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn burst(search: &SearchParams, graph: &impl Topology, balls: &impl Balls) {
    clear_level_sizes(search);
    let mut round = take_seeds(search);
    // A loop of its own is a twentieth faster.
    if balls.cover(search.rules.burst.highest_degree) {
        while round.begin() {
            let first = round.first_row(round.len);
            round.follow_balls(balls, first);
        }
    } else {
        while round.begin() {
            round.follow(graph, balls);
        }
    }
    round.ledger.close();
    if warp::lane() == 0 && round.was_crowded() {
        Totals::of(search, block::progress().phase).note_crowding();
    }
    arch::sync_block();
    if arch::thread_index() == 0 {
        let progress = block::progress();
        let shortfall = progress.burst.levels - Shared::of(shared::COMPLETED).load(0);
        if shortfall != 0 {
            Totals::of(search, progress.phase).note_shortfall(shortfall);
        }
    }
}

#[inline(always)]
unsafe fn clear_level_sizes(search: &SearchParams) {
    let progress = block::progress();
    for level in grid::block_indexes(MAX_BURST_LEVELS + 1) {
        Shared::of(shared::LEVEL_SIZES).store(level, 0);
        if arch::block_index() == 0 && level < progress.burst.levels {
            let level_sizes = search.workspace.level_sizes;
            level_sizes.store(progress.level_count() + level, 0);
        }
    }
}

/// Deals the frontier out in turn, since neighbours in the queue tend to thrive or die together.
#[inline(always)]
unsafe fn take_seeds(search: &SearchParams) -> Round<'_> {
    let (progress, blocks) = (block::progress(), arch::block_count());
    let count = divide(
        progress.frontier.len + blocks - 1 - arch::block_index(),
        blocks,
    );
    let index = warp::lane() * warp::count_in_block() + warp::index_in_block();
    let queue = search.workspace.queue(progress.storage.queue_side);
    let seed = queue.load_if(index < count, index * blocks + arch::block_index(), NONE);
    let mut ledger = Ledger::new();
    ledger.add(seed != NONE, Entry::new(seed, 0), warp::lower_lanes());
    Round::first(search, ledger, count, index, seed)
}
