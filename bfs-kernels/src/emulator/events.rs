//! Counts what kernels say that they did. A launch runs on the thread that starts it, and each such
//! thread has its own counts.

use std::cell::RefCell;
use std::collections::BTreeMap;

std::thread_local! {
    static COUNTS: RefCell<BTreeMap<u32, u64>> = RefCell::default();
}

pub(super) fn count(kind: u32) {
    COUNTS.with_borrow_mut(|counts| *counts.entry(kind).or_default() += 1);
}

/// How often this thread's launches have had an event of one kind. A search has one for each
/// [`Step`](crate::search::Step).
pub fn event_count(kind: u32) -> u64 {
    COUNTS.with_borrow(|counts| counts.get(&kind).copied().unwrap_or_default())
}
