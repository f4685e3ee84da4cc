//! The CPU engine's team, from its own source, in each order of events that loom finds.

#[path = "../src/engine/cpu/team.rs"]
mod team;

/// Loom's twin of `src/engine/cpu/threads.rs`.
mod threads {
    pub use loom::hint::spin_loop;
    pub use loom::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
    pub use loom::thread::yield_now;

    pub const SPINS: u32 = 1;

    pub fn spawn(help: impl FnOnce() + Send + 'static) {
        loom::thread::spawn(help);
    }

    /// Lasts for one look, so that helpers both stay for the next job and leave before it.
    #[derive(Default)]
    pub struct Patience(bool);

    impl Patience {
        pub fn has_run_out(&mut self) -> bool {
            std::mem::replace(&mut self.0, true)
        }
    }
}

use loom::cell::Cell;
use team::Team;

/// Plain memory. Loom fails the test if a write to it is not ordered with every other access.
struct Watched(Cell<usize>);

// SAFETY: loom runs one thread at a time, and reports what would have been a race.
unsafe impl Sync for Watched {}

/// Runs one job after another, with these numbers of parts.
fn check(size: usize, part_counts: &'static [usize], preemptions: usize) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(preemptions);
    model.check(move || {
        let (mut team, input) = (Team::new(size), &Watched(Cell::new(0)));
        for (job, &count) in (1..).zip(part_counts) {
            input.0.set(100 * job);
            let mut parts: Vec<_> = (0..count).map(|_| Watched(Cell::new(0))).collect();
            team.for_each(&mut parts, move |index, part| {
                part.0.set(part.0.get() + input.0.get() + index);
            });
            for (index, part) in parts.iter().enumerate() {
                assert_eq!(part.0.get(), 100 * job + index);
            }
        }
        team.dismiss();
    });
}

#[test]
fn a_helper_that_outlasts_one_job_takes_its_part_of_the_next() {
    check(2, &[2, 2], 3);
}

#[test]
fn a_helper_that_steals_runs_no_part_twice() {
    check(2, &[4], 3);
}

#[test]
fn one_of_two_helpers_may_be_left_out_of_a_job() {
    check(3, &[3, 2], 1);
}
