//! Division that cannot panic. The compiler keeps the check for zero even after `max(1)`.

use core::num::{NonZeroU32, NonZeroU64};

/// `divisor` must not be zero.
#[inline(always)]
pub(crate) unsafe fn divide(dividend: u32, divisor: u32) -> u32 {
    debug_assert_ne!(divisor, 0);
    dividend / NonZeroU32::new_unchecked(divisor)
}

/// As [`divide`], rounding up, and never less than 1. It is quick for a small `dividend`.
#[inline(always)]
pub(crate) unsafe fn divide_up(dividend: u32, divisor: u32) -> u32 {
    if dividend <= divisor {
        1
    } else {
        divide(dividend - 1, divisor) + 1
    }
}

/// As [`divide`].
#[inline(always)]
pub(crate) unsafe fn divide_wide(dividend: u64, divisor: u64) -> u64 {
    debug_assert_ne!(divisor, 0);
    dividend / NonZeroU64::new_unchecked(divisor)
}
