//! The `parquet` crate panics on some damaged files. That becomes an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use super::damaged;
use crate::io::fault::Parsed;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn guarded<T>(decode: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(was_guarded);
    outcome.unwrap_or_else(|_| Err(damaged("it cannot be decoded")))
}

/// Keeps the process from printing a panic that a reader will report as an error.
#[cfg(feature = "internals")]
pub fn hush_caught_panics() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            print(panic);
        }
    }));
}
