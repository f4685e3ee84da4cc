//! The `parquet` crate panics on some damaged files. That becomes an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::damaged;
use crate::io::Parsed;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn guarded<T>(decode: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    static HUSH: Once = Once::new();
    if cfg!(panic = "unwind") && !std::thread::panicking() {
        HUSH.call_once(hush_caught_panics);
    }
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(was_guarded);
    outcome.unwrap_or_else(|_| Err(damaged("it cannot be decoded")))
}

/// Only the hook can keep a panic from being printed. Every other panic goes on to the one that the
/// application had.
fn hush_caught_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            report(panic);
        }
    }));
}
