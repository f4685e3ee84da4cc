//! Fork and join in a microsecond or two, for searches with thousands of small levels.
//!
//! Rayon's own fork and join takes longer than such a level. A team keeps helpers spinning on
//! rayon's threads for as long as work keeps coming. The leader never waits for a helper to arrive:
//! it runs every part that nobody has claimed. A busy pool slows a search down, but cannot block it.
//!
//! `tests/team_under_loom.rs` checks this file against the memory model.

use super::threads::{self, AtomicBool, AtomicPtr, AtomicUsize, Patience, SPINS};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) struct Team(Arc<Shared>);

struct Shared {
    /// The leader is member 0.
    members: Vec<Member>,
    /// Only valid while a part is unfinished.
    job: AtomicPtr<Job<'static>>,
    dismissed: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

/// Aligned so that each member spins on a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Member {
    /// Parts are dealt round-robin. This many of this member's are not claimed yet.
    unclaimed: AtomicUsize,
    /// This many of this member's parts are not finished yet, whoever runs them.
    unfinished: AtomicUsize,
    /// A helper is running for this member, or is in rayon's queue.
    hired: AtomicBool,
}

struct Job<'a> {
    run: &'a (dyn Fn(usize) + Sync),
    /// Helpers take each other's parts too. With one part each, that only costs cache misses.
    stealing: bool,
}

/// Lets different threads reach different elements of a slice.
struct Elements<T>(*mut T);

// SAFETY: each element is lent to one thread at a time.
unsafe impl<T: Send> Sync for Elements<T> {}

impl<T> Elements<T> {
    fn at(&self, index: usize) -> *mut T {
        self.0.wrapping_add(index)
    }
}

impl Team {
    /// The calling thread and up to `size - 1` helpers, hired when there is work for them.
    pub fn new(size: usize) -> Self {
        Self(Arc::new(Shared {
            members: (0..size.max(1)).map(|_| Member::default()).collect(),
            job: AtomicPtr::default(),
            dismissed: AtomicBool::new(false),
            panic: Mutex::new(None),
        }))
    }

    pub fn size(&self) -> usize {
        self.0.members.len()
    }

    /// Runs `work` on every part, with its index. All that it wrote is visible on return. The same
    /// index tends to go to the same thread, and so to the same cache.
    #[inline]
    pub fn for_each<T: Send>(&mut self, parts: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        if parts.len() == 1 || self.size() == 1 {
            let parts = parts.iter_mut().enumerate();
            return parts.for_each(|(index, part)| work(index, part));
        }
        let elements = Elements(parts.as_mut_ptr());
        self.share(parts.len(), &|index| {
            // SAFETY: `share` runs each index below `parts.len()` once, and is done when it returns.
            let part = unsafe { &mut *elements.at(index) };
            work(index, part);
        });
    }

    /// Gives the helpers' threads back to rayon now, rather than when their patience runs out.
    pub fn dismiss(&mut self) {
        self.0.dismissed.store(true, Relaxed);
    }

    fn share(&mut self, part_count: usize, run: &(dyn Fn(usize) + Sync)) {
        let (shared, size) = (&self.0, self.size());
        let job = Job {
            run,
            stealing: part_count > size,
        };
        let members = &shared.members[..size.min(part_count)];
        shared.dismissed.store(false, Relaxed);
        for (index, member) in members.iter().enumerate().skip(1) {
            if !member.hired.load(Relaxed) {
                member.hired.store(true, Relaxed);
                let shared = Arc::clone(shared);
                threads::spawn(move || shared.help(index));
            }
        }

        let address = (&raw const job).cast_mut().cast();
        shared.job.store(address, Relaxed);
        for (index, member) in members.iter().enumerate() {
            let count = (part_count - index).div_ceil(size);
            member.unfinished.store(count, Relaxed);
            member.unclaimed.store(count, Release);
        }
        for index in 0..members.len() {
            shared.drain(index);
        }
        let mut spins = 0;
        for member in members {
            while member.unfinished.load(Acquire) != 0 {
                if spins < SPINS {
                    spins += 1;
                    threads::spin_loop();
                } else {
                    threads::yield_now();
                }
            }
        }

        let panic = shared.panic().take();
        if let Some(payload) = panic {
            resume_unwind(payload);
        }
    }
}

impl Shared {
    fn panic(&self) -> MutexGuard<'_, Option<Box<dyn Any + Send>>> {
        self.panic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn help(&self, own: usize) {
        while self.await_work(own) {
            if self.drain(own) {
                for other in (own + 1..self.members.len()).chain(0..own) {
                    self.drain(other);
                }
            }
        }
        self.members[own].hired.store(false, Relaxed);
    }

    fn await_work(&self, own: usize) -> bool {
        let mut patience = Patience::default();
        loop {
            for _ in 0..SPINS {
                if self.members[own].unclaimed.load(Relaxed) != 0 {
                    return true;
                }
                threads::spin_loop();
            }
            if patience.has_run_out() || self.dismissed.load(Relaxed) {
                return false;
            }
        }
    }

    /// Runs the unclaimed parts of one member. Returns whether their job asks for stealing.
    fn drain(&self, owner: usize) -> bool {
        let (member, mut stealing) = (&self.members[owner], false);
        let claim = |count: usize| count.checked_sub(1);
        while let Ok(count) = member.unclaimed.fetch_update(Acquire, Relaxed, claim) {
            // SAFETY: the claim saw the leader publish this job, and the leader keeps it alive
            // until every part is finished, this one included.
            let job = unsafe { &*self.job.load(Relaxed) };
            stealing = job.stealing;
            let part = owner + (count - 1) * self.members.len();
            // The leader must not unwind while others use the job, nor wait for a dead helper.
            if let Err(payload) = catch_unwind(AssertUnwindSafe(|| (job.run)(part))) {
                *self.panic() = Some(payload);
            }
            member.unfinished.fetch_sub(1, Release);
        }
        stealing
    }
}
