//! One breadth-first search, run by one cooperative launch.
//!
//! The kernel is a loop of steps with a grid barrier after each, and `plan` picks the next step
//! from what the last one counted. A level is run in one of three ways:
//!
//! - **narrow**: many levels at a time inside each block (`burst`);
//! - **medium**: top-down from queue to queue (`push`);
//! - **wide**: into a bitmap, bottom-up (`pull`), top-down or partly each (`wide`), with the
//!   depths written afterwards (`settle`).

mod block;
mod burst;
mod frontier;
mod pull;
mod push;
pub(crate) mod report;
mod settle;
mod sieve;
mod start;
mod wide;

use crate::abi::search::{Search, SearchGrid, SearchLists, Step};
use crate::device::arch;
use crate::device::primitives::topology::Topology;
use crate::NONE;

#[inline(always)]
pub(crate) unsafe fn run_lists(params: &SearchLists) {
    run(&params.search, &params.forward, &params.backward)
}

#[inline(always)]
pub(crate) unsafe fn run_grid(params: &SearchGrid) {
    run(&params.search, &params.grid, &params.grid)
}

#[inline(always)]
unsafe fn run<G: Topology>(search: &Search, forward: &G, backward: &G) {
    if arch::thread_index() == 0 {
        block::begin_step(search.progress);
    }
    arch::sync_block();
    loop {
        let progress = block::progress();
        let mut unqueued = [NONE; 4];
        match progress.step {
            Step::Reset | Step::Seed => {
                if progress.step == Step::Reset || search.start.seeds_at_once() {
                    start::reset(search);
                }
                if progress.step == Step::Seed {
                    unqueued = start::seed(search, forward);
                }
            }
            Step::Push => unqueued = push::push(search, forward),
            Step::Inherit | Step::Adopt => push::pass_on_sources(search, forward),
            Step::Burst => burst::burst(search, forward),
            Step::Commit => unqueued = burst::commit(search),
            Step::Pull => {
                wide::trim_hubs(search);
                pull::pull(search, backward);
            }
            Step::PullLong => wide::pull_long(search, backward),
            Step::Sweep => wide::sweep(search, forward),
            Step::Merge => wide::merge(search),
            Step::Gather => unqueued = wide::gather(search, forward),
            Step::Settle | Step::Pause | Step::Finish => {
                let ends_launch = progress.step != Step::Settle;
                if ends_launch {
                    report::report(search);
                }
                if progress.step != Step::Pause && progress.is_unsettled() {
                    settle::settle(search);
                }
                if ends_launch {
                    return;
                }
            }
        }
        if matches!(
            block::progress().step,
            Step::Seed | Step::Push | Step::Commit | Step::Gather
        ) {
            frontier::enqueue(search, forward, unqueued);
        }
        block::end_step(search);
    }
}
