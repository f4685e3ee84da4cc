//! What a team needs of threads and of time. The test under loom puts its own in their place.

use std::time::{Duration, Instant};

pub(super) use rayon::spawn;
pub(super) use std::hint::spin_loop;
pub(super) use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
pub(super) use std::thread::yield_now;

/// Spins between looks at the clock, or before the leader starts to yield its core.
pub(super) const SPINS: u32 = 512;
/// A helper that finds no work for this long gives its thread back to rayon.
const PATIENCE: Duration = Duration::from_micros(300);

/// One helper's wait for work, timed from the first look at the clock.
#[derive(Default)]
pub(super) struct Patience(Option<Instant>);

impl Patience {
    pub fn has_run_out(&mut self) -> bool {
        self.0.get_or_insert_with(Instant::now).elapsed() > PATIENCE
    }
}
