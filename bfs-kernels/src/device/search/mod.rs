//! One breadth-first search, run by one cooperative launch.
//!
//! The kernel is a loop of steps with a grid barrier after each, and `plan` picks the next step
//! from what the last one counted. A level is run in one of three ways:
//!
//! - **narrow**: many levels at a time inside each block (`burst`);
//! - **medium**: top-down from queue to queue (`push`);
//! - **wide**: into a bitmap, bottom-up (`pull`), top-down (`sweep`) or partly each, with the
//!   depths written afterwards (`settle`).

mod block;
mod burst;
mod frontier;
mod nearest;
pub(crate) mod pull;
mod pull_rest;
mod push;
pub(crate) mod report;
mod settle;
pub(crate) mod sieve;
mod start;
mod sweep;
mod teams;
mod wide;

use crate::abi::search::{SearchAvoiding, SearchLists, SearchParams, Step};
use crate::device::arch;
use crate::device::primitives::balls::Balls;
use crate::device::primitives::topology::Topology;
use crate::{Array, Csr, Occupancy};
use frontier::{Frontier, Unqueued};

/// The graph, in each form that a step may want it.
struct Views<'a, G, B> {
    forward: &'a G,
    backward: &'a G,
    /// `forward`, packed if it can be. The queues count and hold arcs in this form.
    queued: &'a G,
    is_packed: bool,
    balls: &'a B,
}

#[inline(always)]
pub(crate) unsafe fn run_lists(params: &SearchLists) {
    let views = Views {
        forward: &params.lists.forward,
        backward: &params.lists.backward,
        queued: &params.lists.queued,
        is_packed: params.lists.is_packed(),
        balls: &params.lists.balls,
    };
    run(&params.search, &views)
}

#[inline(always)]
pub(crate) unsafe fn run_avoiding_lists(params: &SearchAvoiding<Csr>) {
    run_avoiding(params, &Array::<u32>::ABSENT)
}

#[inline(always)]
pub(crate) unsafe fn run_grid(params: &SearchAvoiding<Occupancy>) {
    run_avoiding(params, &params.forward)
}

#[inline(always)]
unsafe fn run_avoiding(params: &SearchAvoiding<impl Topology>, balls: &impl Balls) {
    let views = Views {
        forward: &params.forward,
        backward: &params.backward,
        queued: &params.forward,
        is_packed: false,
        balls,
    };
    run(&params.search, &views)
}

#[inline(always)]
unsafe fn run(search: &SearchParams, graph: &Views<impl Topology, impl Balls>) {
    if arch::thread_index() == 0 {
        block::begin_step(search.progress);
    }
    arch::sync_block();
    loop {
        let step = block::progress().step;
        if block::is_first_thread() {
            arch::count_event(step as u32);
        }
        if let Some(rest) = run_step(search, graph, step) {
            frontier::enqueue(search, graph.queued, rest);
        }
        if matches!(block::progress().step, Step::Pause | Step::Finish) {
            return;
        }
        block::end_step(search);
    }
}

/// A step that fills a queue returns the vertices that it has yet to put there.
#[inline(always)]
unsafe fn run_step(
    search: &SearchParams,
    graph: &Views<impl Topology, impl Balls>,
    step: Step,
) -> Option<Unqueued> {
    let next = Frontier::new(search, graph.queued);
    match step {
        Step::Reset => start::reset(search),
        Step::Seed => return Some(start::seed(search, next)),
        Step::Push => return Some(push::push(search, graph.queued, graph.is_packed, next)),
        Step::Inherit | Step::Adopt => nearest::pass_on_sources(search, graph.queued),
        Step::Burst => burst::burst(search, graph.forward, graph.balls),
        Step::Commit => return Some(burst::commit(search, graph.forward, next)),
        Step::Pull => pull::pull(search, graph.backward),
        Step::PullRest => pull_rest::pull_rest(search, graph.backward),
        Step::Trim => sweep::trim_hubs(search),
        Step::Sweep | Step::SweepRest => sweep::sweep(search, graph.queued, graph.is_packed),
        Step::Merge => wide::merge(search, graph.backward),
        Step::Gather => return Some(wide::gather(search, next)),
        Step::Settle | Step::Pause | Step::Finish => {
            if step != Step::Settle {
                report::report(search);
            }
            if step != Step::Pause && block::progress().storage.is_unsettled() {
                settle::settle(search);
            }
        }
    }
    None
}
