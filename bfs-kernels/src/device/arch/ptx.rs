//! The primitives on the GPU: the only inline PTX in the project.
//!
//! They come from `cuda_std` 0.2.2 where it has them and they are as fast. Each use of `asm!` says
//! why it does not.

use super::{Atomic, Word};
use crate::Quad;
use core::arch::asm;
use cuda_std::{shared, thread, warp};

const ALL_LANES: u32 = u32::MAX;

/// Hides where a value came from. Otherwise the compiler computes all that any step derives from it
/// before the first step, and has no registers left.
#[inline(always)]
fn anew(mut value: u32) -> u32 {
    // SAFETY: the instruction changes nothing.
    unsafe { asm!("mov.u32 {0}, {0};", inout(reg32) value) };
    value
}

/// Not `thread::thread_idx_x`, whose result would take a register for the whole kernel.
#[inline(always)]
pub(crate) fn thread_index() -> u32 {
    let index;
    // SAFETY: reading a special register has no effect.
    unsafe { asm!("mov.u32 {}, %tid.x;", out(reg32) index) };
    index
}

#[inline(always)]
pub(crate) fn block_index() -> u32 {
    anew(thread::block_idx_x())
}

#[inline(always)]
pub(crate) fn block_size() -> u32 {
    anew(thread::block_dim_x())
}

#[inline(always)]
pub(crate) fn block_count() -> u32 {
    anew(thread::grid_dim_x())
}

/// The address of the block's dynamic shared memory, which is aligned to 16 bytes.
///
/// `cuda_std::ptr` has this conversion, but its PTX lacks a semicolon and does not assemble.
#[inline(always)]
pub(crate) unsafe fn shared_base() -> u32 {
    let address;
    asm!(
        "{{ .reg .u64 a; cvta.to.shared.u64 a, {1}; cvt.u32.u64 {0}, a; }}",
        out(reg32) address, in(reg64) shared::dynamic_shared_mem::<u8>(), options(pure, nomem),
    );
    address
}

/// Waits for the whole block, and orders its memory accesses.
#[inline(always)]
pub(crate) unsafe fn sync_block() {
    thread::sync_threads();
}

/// Waits for the whole warp, and orders its memory accesses.
#[inline(always)]
pub(crate) unsafe fn sync_warp() {
    warp::sync_warp(ALL_LANES);
}

/// Only the emulator counts events, so that tests can tell which code they reached.
#[inline(always)]
pub(crate) fn count_event(_kind: u32) {}

// `cuda_std` has no votes and no shuffles.

/// One bit for each lane whose `vote` is true.
#[inline(always)]
pub(crate) unsafe fn ballot(vote: bool) -> u32 {
    let lanes;
    asm!(
        "{{ .reg .pred p; setp.ne.u32 p, {1}, 0; vote.sync.ballot.b32 {0}, p, 0xffffffff; }}",
        out(reg32) lanes, in(reg32) vote as u32,
    );
    lanes
}

/// One bit for each lane whose `value` equals this lane's.
#[inline(always)]
pub(crate) unsafe fn match_any(value: u32) -> u32 {
    let lanes;
    asm!("match.any.sync.b32 {}, {}, 0xffffffff;", out(reg32) lanes, in(reg32) value);
    lanes
}

/// The `value` of lane `lane % 32`.
#[inline(always)]
pub(crate) unsafe fn shuffle(value: u32, lane: u32) -> u32 {
    let result;
    asm!(
        "shfl.sync.idx.b32 {}, {}, {}, 31, 0xffffffff;",
        out(reg32) result, in(reg32) value, in(reg32) lane,
    );
    result
}

// `cuda_std` has no `red`. Its atomic loads and stores name the scope `.device`, which PTX calls
// `.gpu`, and do not assemble.

/// Adds to a counter, after everything that this thread has written or synchronised with.
#[inline(always)]
pub(crate) unsafe fn add_release(address: u64, value: u32) {
    asm!("red.release.gpu.global.add.u32 [{}], {};", in(reg64) address, in(reg32) value);
}

/// Adds to a double that other threads may be adding to.
#[inline(always)]
pub(crate) unsafe fn add_real(address: u64, value: f64) {
    asm!("red.relaxed.gpu.global.add.f64 [{}], {};", in(reg64) address, in(reg64) value.to_bits());
}

/// Reads a counter, before everything that this thread then does. A wait loop must spin on this.
#[inline(always)]
pub(crate) unsafe fn load_acquire(address: u64) -> u32 {
    let value;
    asm!("ld.acquire.gpu.global.u32 {}, [{}];", out(reg32) value, in(reg64) address);
    value
}

// Neither Rust nor `cuda_std` has a predicated load, a cache hint, or a pointer that names global
// or shared memory.

/// Starts to bring the bytes at a valid address into the L2 cache.
#[inline(always)]
pub(crate) unsafe fn prefetch(address: u64) {
    asm!("prefetch.global.L2 [{}];", in(reg64) address);
}

/// A predicated load: `$result` keeps its value unless `$wanted`.
macro_rules! predicated {
    ($instruction:expr, $class:ident, $result:expr, $wanted:expr, $address:expr) => {
        asm!(
            concat!("{{ .reg .pred p; setp.ne.u32 p, {1}, 0; @p ", $instruction, " {0}, [{2}]; }}"),
            inout($class) $result, in(reg32) $wanted as u32, in(reg64) $address,
        )
    };
}

/// Implements `Word` for `$type`, held in a `$register` of `$class`.
macro_rules! scalar_word {
    ($type:ty, $suffix:literal, $register:ty, $class:ident) => {
        impl Word for $type {
            #[inline(always)]
            unsafe fn load(address: u64) -> Self {
                let value: $register;
                asm!(concat!("ld.global.", $suffix, " {}, [{}];"), out($class) value, in(reg64) address);
                value as Self
            }

            #[inline(always)]
            unsafe fn load_if(wanted: bool, address: u64, otherwise: Self) -> Self {
                let mut value = otherwise as $register;
                predicated!(concat!("ld.global.", $suffix), $class, value, wanted, address);
                value as Self
            }

            #[inline(always)]
            unsafe fn stream_if(wanted: bool, address: u64, otherwise: Self) -> Self {
                let mut value = otherwise as $register;
                predicated!(concat!("ld.global.nc.L1::no_allocate.", $suffix), $class, value, wanted, address);
                value as Self
            }

            #[inline(always)]
            unsafe fn store(address: u64, value: Self) {
                asm!(concat!("st.global.", $suffix, " [{}], {};"), in(reg64) address, in($class) value as $register);
            }

            #[inline(always)]
            unsafe fn load_shared(address: u32) -> Self {
                let value: $register;
                asm!(concat!("ld.shared.", $suffix, " {}, [{}];"), out($class) value, in(reg32) address);
                value as Self
            }

            #[inline(always)]
            unsafe fn store_shared(address: u32, value: Self) {
                asm!(concat!("st.shared.", $suffix, " [{}], {};"), in(reg32) address, in($class) value as $register);
            }
        }
    };
}

scalar_word!(u8, "u8", u32, reg32);
scalar_word!(u16, "u16", u32, reg32);
scalar_word!(u32, "u32", u32, reg32);
scalar_word!(u64, "u64", u64, reg64);

/// A predicated 16-byte load.
macro_rules! load_quad {
    ($instruction:literal, $wanted:expr, $class:ident, $address:expr, $otherwise:expr) => {{
        let Quad([mut a, mut b, mut c, mut d]) = $otherwise;
        asm!(
            concat!(
                "{{ .reg .pred p; setp.ne.u32 p, {4}, 0; @p ", $instruction,
                ".v4.u32 {{{0}, {1}, {2}, {3}}}, [{5}]; }}"
            ),
            inout(reg32) a, inout(reg32) b, inout(reg32) c, inout(reg32) d,
            in(reg32) $wanted as u32, in($class) $address,
        );
        Quad([a, b, c, d])
    }};
}

/// As [`Atomic::load_stale_if`] for each of four words, which are zero if not `wanted`.
#[inline(always)]
pub(crate) unsafe fn load_stale_quad_if(wanted: bool, address: u64) -> Quad {
    load_quad!(
        "ld.relaxed.cta.global",
        wanted,
        reg64,
        address,
        Quad([0; 4])
    )
}

macro_rules! store_quad {
    ($instruction:literal, $class:ident, $address:expr, $quad:expr) => {{
        let Quad([a, b, c, d]) = $quad;
        asm!(
            concat!($instruction, ".v4.u32 [{}], {{{}, {}, {}, {}}};"),
            in($class) $address, in(reg32) a, in(reg32) b, in(reg32) c, in(reg32) d,
        )
    }};
}

impl Word for Quad {
    #[inline(always)]
    unsafe fn load(address: u64) -> Self {
        Self::load_if(true, address, Quad([0; 4]))
    }

    #[inline(always)]
    unsafe fn load_if(wanted: bool, address: u64, otherwise: Self) -> Self {
        load_quad!("ld.global", wanted, reg64, address, otherwise)
    }

    #[inline(always)]
    unsafe fn stream_if(wanted: bool, address: u64, otherwise: Self) -> Self {
        load_quad!(
            "ld.global.nc.L1::no_allocate",
            wanted,
            reg64,
            address,
            otherwise
        )
    }

    #[inline(always)]
    unsafe fn store(address: u64, value: Self) {
        store_quad!("st.global", reg64, address, value)
    }

    #[inline(always)]
    unsafe fn load_shared(address: u32) -> Self {
        load_quad!("ld.shared", true, reg32, address, Quad([0; 4]))
    }

    #[inline(always)]
    unsafe fn store_shared(address: u32, value: Self) {
        store_quad!("st.shared", reg32, address, value)
    }
}

/// One read-modify-write operation, as a method on global memory, on shared memory, or on each.
///
/// `cuda_std`'s take generic addresses. `ptxas` then cannot make one whose result is unused a mere
/// reduction, and adds a path for shared memory to a 64-bit sum. Its `or` does not assemble.
macro_rules! read_modify_write {
    ($global:ident, $operation:expr, $class:ident) => {
        #[inline(always)]
        unsafe fn $global(address: u64, value: Self) -> Self {
            let before;
            asm!(
                concat!("atom.relaxed.gpu.global.", $operation, " {}, [{}], {};"),
                out($class) before, in(reg64) address, in($class) value,
            );
            before
        }
    };
    ($global:ident, $shared:ident, $operation:expr, $class:ident) => {
        read_modify_write!($global, $operation, $class);
        read_modify_write!(shared $shared, $operation, $class);
    };
    (shared $shared:ident, $operation:expr, $class:ident) => {
        #[inline(always)]
        unsafe fn $shared(address: u32, value: Self) -> Self {
            let before;
            asm!(
                concat!("atom.relaxed.cta.shared.", $operation, " {}, [{}], {};"),
                out($class) before, in(reg32) address, in($class) value,
            );
            before
        }
    };
}

macro_rules! atomic_word {
    ($type:ty, $bits:literal, $class:ident) => {
        impl Atomic for $type {
            #[inline(always)]
            unsafe fn load_relaxed_if(wanted: bool, address: u64, mut otherwise: Self) -> Self {
                predicated!(concat!("ld.relaxed.gpu.global.u", $bits), $class, otherwise, wanted, address);
                otherwise
            }

            #[inline(always)]
            unsafe fn load_stale_if(wanted: bool, address: u64, mut otherwise: Self) -> Self {
                predicated!(concat!("ld.relaxed.cta.global.u", $bits), $class, otherwise, wanted, address);
                otherwise
            }

            #[inline(always)]
            unsafe fn store_relaxed(address: u64, value: Self) {
                asm!(concat!("st.relaxed.gpu.global.u", $bits, " [{}], {};"), in(reg64) address, in($class) value);
            }

            #[inline(always)]
            unsafe fn compare_exchange(address: u64, expected: Self, new: Self) -> Self {
                let before;
                asm!(
                    concat!("atom.relaxed.gpu.global.cas.b", $bits, " {}, [{}], {}, {};"),
                    out($class) before, in(reg64) address, in($class) expected, in($class) new,
                );
                before
            }

            #[inline(always)]
            unsafe fn load_relaxed_shared(address: u32) -> Self {
                let value;
                asm!(concat!("ld.relaxed.cta.shared.u", $bits, " {}, [{}];"), out($class) value, in(reg32) address);
                value
            }

            read_modify_write!(fetch_add, fetch_add_shared, concat!("add.u", $bits), $class);
            read_modify_write!(fetch_or, fetch_or_shared, concat!("or.b", $bits), $class);
            read_modify_write!(fetch_min, fetch_min_shared, concat!("min.u", $bits), $class);
            read_modify_write!(fetch_max, concat!("max.u", $bits), $class);
            read_modify_write!(shared swap_shared, concat!("exch.b", $bits), $class);
        }
    };
}

atomic_word!(u32, "32", reg32);
atomic_word!(u64, "64", reg64);
