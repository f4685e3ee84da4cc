//! The primitives of `arch/ptx.rs`, which documents them, for a thread under the emulator.

use super::memory::Mark;
use super::races::Access;
use super::thread::{current, Collective, Site, Stop, SHARED_BASE};
use crate::device::arch::{Atomic, Word};
use crate::Quad;
use std::panic::Location;

#[inline]
pub(crate) fn thread_index() -> u32 {
    current().thread_index.get()
}

#[inline]
pub(crate) fn block_index() -> u32 {
    current().block_index.get()
}

#[inline]
pub(crate) fn block_size() -> u32 {
    current().grid.threads
}

#[inline]
pub(crate) fn block_count() -> u32 {
    current().grid.blocks
}

#[inline]
pub(crate) unsafe fn shared_base() -> u32 {
    SHARED_BASE
}

#[inline(always)]
#[track_caller]
fn meet(collective: Collective, value: u32, from: u32) -> u32 {
    let site = Site {
        collective,
        location: Location::caller(),
    };
    current().stop(Stop::Meet { site, value, from })
}

#[inline(always)]
#[track_caller]
pub(crate) unsafe fn sync_block() {
    meet(Collective::SyncBlock, 0, 0);
}

#[inline(always)]
#[track_caller]
pub(crate) unsafe fn sync_warp() {
    meet(Collective::SyncWarp, 0, 0);
}

#[inline(always)]
#[track_caller]
pub(crate) unsafe fn ballot(vote: bool) -> u32 {
    meet(Collective::Ballot, vote as u32, 0)
}

#[inline(always)]
#[track_caller]
pub(crate) unsafe fn match_any(value: u32) -> u32 {
    meet(Collective::MatchAny, value, 0)
}

#[inline(always)]
#[track_caller]
pub(crate) unsafe fn shuffle(value: u32, lane: u32) -> u32 {
    meet(Collective::Shuffle, value, lane)
}

pub(crate) unsafe fn add_release(address: u64, value: u32) {
    u32::fetch_add(address, value);
}

pub(crate) unsafe fn add_real(address: u64, value: f64) {
    current().maybe_pause();
    let sum = f64::from_bits(u64::load(address)) + value;
    u64::store(address, sum.to_bits());
}

pub(crate) unsafe fn load_acquire(address: u64) -> u32 {
    current().stop(Stop::Spin);
    u32::load(address)
}

pub(crate) unsafe fn load_stale_quad_if(wanted: bool, address: u64) -> Quad {
    if wanted {
        current().maybe_pause();
    }
    Quad::load_if(wanted, address, Quad([0; 4]))
}

pub(crate) unsafe fn prefetch(address: u64) {
    u8::load(address);
}

pub(crate) fn count_event(kind: u32) {
    super::events::count(kind);
}

/// The types that one instruction moves.
pub trait Plain: Copy {}
impl Plain for u8 {}
impl Plain for u16 {}
impl Plain for u32 {}
impl Plain for u64 {}
impl Plain for Quad {}

// Loads are volatile because the host may change mapped memory during a launch.
impl<T: Plain> Word for T {
    unsafe fn load(address: u64) -> T {
        current().global_word::<T>(address, None).read_volatile()
    }

    #[inline]
    unsafe fn load_if(wanted: bool, address: u64, otherwise: T) -> T {
        if wanted {
            T::load(address)
        } else {
            otherwise
        }
    }

    unsafe fn stream_if(wanted: bool, address: u64, otherwise: T) -> T {
        if wanted {
            *current().global_word(address, Some(Mark::Streamed))
        } else {
            otherwise
        }
    }

    unsafe fn store(address: u64, value: T) {
        *current().global_word(address, Some(Mark::Written)) = value;
    }

    #[track_caller]
    unsafe fn load_shared(address: u32) -> T {
        *current().shared_word(address, Access::Load)
    }

    #[track_caller]
    unsafe fn store_shared(address: u32, value: T) {
        *current().shared_word(address, Access::Store) = value;
    }
}

/// One read-modify-write operation, as a method on global memory, on shared memory, or on each.
macro_rules! read_modify_write {
    ($global:ident, $combine:expr) => {
        unsafe fn $global(address: u64, value: Self) -> Self {
            current().maybe_pause();
            let word = current().global_word::<Self>(address, Some(Mark::Written));
            word.replace($combine(*word, value))
        }
    };
    ($global:ident, $shared:ident, $combine:expr) => {
        read_modify_write!($global, $combine);
        read_modify_write!(shared $shared, $combine);
    };
    (shared $shared:ident, $combine:expr) => {
        #[track_caller]
        unsafe fn $shared(address: u32, value: Self) -> Self {
            current().maybe_pause();
            let word = current().shared_word::<Self>(address, Access::Atomic);
            word.replace($combine(*word, value))
        }
    };
}

macro_rules! atomic_word {
    ($type:ty) => {
        impl Atomic for $type {
            unsafe fn load_relaxed_if(wanted: bool, address: u64, otherwise: Self) -> Self {
                if wanted {
                    current().maybe_pause();
                }
                Self::load_if(wanted, address, otherwise)
            }

            unsafe fn load_stale_if(wanted: bool, address: u64, otherwise: Self) -> Self {
                Self::load_relaxed_if(wanted, address, otherwise)
            }

            unsafe fn store_relaxed(address: u64, value: Self) {
                current().maybe_pause();
                Self::store(address, value)
            }

            unsafe fn compare_exchange(address: u64, expected: Self, new: Self) -> Self {
                current().maybe_pause();
                let word = current().global_word::<Self>(address, Some(Mark::Written));
                word.replace(if *word == expected { new } else { *word })
            }

            #[track_caller]
            unsafe fn load_relaxed_shared(address: u32) -> Self {
                Self::fetch_or_shared(address, 0)
            }

            read_modify_write!(fetch_add, fetch_add_shared, Self::wrapping_add);
            read_modify_write!(fetch_or, fetch_or_shared, std::ops::BitOr::bitor);
            read_modify_write!(fetch_min, fetch_min_shared, Self::min);
            read_modify_write!(fetch_max, Self::max);
            read_modify_write!(shared swap_shared, |_, new| new);
        }
    };
}

atomic_word!(u32);
atomic_word!(u64);
