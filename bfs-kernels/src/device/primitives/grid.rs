//! Deals indexes out to the threads of a grid or a block.

use crate::device::arch;
use crate::WARP_SIZE;
use core::ops::Add;

/// `next`, `next + step` and so on, below `end`.
pub(crate) struct Steps<T> {
    pub next: T,
    pub step: T,
    pub end: T,
}

impl<T: Copy + Ord + Add<Output = T>> Iterator for Steps<T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        let current = self.next;
        self.next = current + self.step;
        (current < self.end).then_some(current)
    }
}

/// This thread's number in the grid.
#[inline(always)]
pub(crate) fn thread() -> u64 {
    arch::block_index() as u64 * arch::block_size() as u64 + arch::thread_index() as u64
}

#[inline(always)]
pub(crate) fn thread_count() -> u64 {
    arch::block_count() as u64 * arch::block_size() as u64
}

/// This thread's share of `0..len`, which the whole grid divides.
#[inline(always)]
pub(crate) fn indexes(len: impl Into<u64>) -> Steps<u64> {
    Steps {
        next: thread(),
        step: thread_count(),
        end: len.into(),
    }
}

/// As [`indexes`], but on to a multiple of the warp size, so that a warp's lanes go round together.
#[inline(always)]
pub(crate) fn indexes_in_whole_warps(len: impl Into<u64>) -> Steps<u64> {
    let slack = WARP_SIZE as u64 - 1;
    indexes((len.into() + slack) & !slack)
}

/// This thread's share of `0..len`, which its block divides.
#[inline(always)]
pub(crate) fn block_indexes(len: u32) -> Steps<u32> {
    Steps {
        next: arch::thread_index(),
        step: arch::block_size(),
        end: len,
    }
}
