//! The emulator computes what the GPU would, and catches each fault that it promises to.

use super::{launch, Grid, Memory, POISON};
use crate::device::arch::{self, Word};
use crate::device::primitives::memory::Shared;
use crate::device::primitives::warp;
use crate::{Array, Entry};
use std::collections::BTreeSet;
use std::vec::Vec;

const THREADS: u32 = 3 * 64;
const GRID: Grid = Grid {
    blocks: 3,
    threads: 64,
    shared_bytes: 256,
    resident_blocks: 3,
    cooperative: true,
    seed: 0,
};

type Body = unsafe fn(Array<u32>);

/// Runs `body` on a zeroed word for each thread, and one more. Returns the words.
fn run(grid: Grid, body: Body) -> Vec<u32> {
    let memory = Memory::default();
    let len = THREADS as usize + 1;
    let words = Array::new(memory.allocate(len as u64 * 4).unwrap(), len as u64);
    let host = memory.host_pointer(words.address, words.len * 4).cast();
    // SAFETY: the allocation holds `len` words.
    unsafe { std::ptr::write_bytes::<u32>(host, 0, len) };
    run_on(&memory, grid, words, body);
    // SAFETY: as above, and the launch has ended.
    unsafe { std::slice::from_raw_parts(host, len) }.to_vec()
}

fn run_on(memory: &Memory, grid: Grid, words: Array<u32>, body: Body) {
    unsafe fn emulate(params: *const u8) {
        let (body, words) = *params.cast::<(Body, Array<u32>)>();
        body(words)
    }
    let (name, params) = ("test", (body, words));
    let params = std::ptr::from_ref(&params).cast();
    // SAFETY: `emulate` reads just these parameters.
    unsafe { launch(memory, Entry { name, emulate }, grid, params) }
}

/// A kernel body. Its accesses are sound whatever it does, because the emulator checks them.
macro_rules! body {
    (|$words:pat_param| $code:expr) => {{
        unsafe fn body($words: Array<u32>) {
            $code;
        }
        body
    }};
}

fn me() -> u32 {
    arch::block_index() * arch::block_size() + arch::thread_index()
}

unsafe fn shared() -> Shared<u32> {
    Shared::at(0, 64)
}

fn assert_each_thread(body: Body, expected: impl Fn(u32) -> u32) {
    let expected: Vec<u32> = (0..THREADS).map(expected).collect();
    for seed in 0..20 {
        assert_eq!(run(Grid { seed, ..GRID }, body)[..expected.len()], expected);
    }
}

unsafe fn wait_for_all_blocks(words: Array<u32>) {
    arch::sync_block();
    if arch::thread_index() == 0 {
        let counter = words.address_of(true, THREADS);
        arch::add_release(counter, 1);
        while arch::load_acquire(counter) < arch::block_count() {}
    }
    arch::sync_block();
}

#[test]
fn warp_operations_give_each_lane_its_result() {
    assert_each_thread(
        body!(|words| words.store(me(), arch::shuffle(me(), warp::lane() + 33))),
        |thread| thread / 32 * 32 + (thread + 1) % 32,
    );
    assert_each_thread(
        body!(|words| words.store(me(), arch::ballot(me() % 64 < 35))),
        |thread| if thread % 64 < 32 { u32::MAX } else { 0b111 },
    );
    assert_each_thread(
        body!(|words| words.store(me(), arch::match_any(me() % 4))),
        |thread| 0x1111_1111 << (thread % 4),
    );
}

#[test]
fn each_block_has_its_own_shared_memory_and_barrier() {
    assert_each_thread(
        body!(|words| {
            shared().store(arch::thread_index(), me());
            arch::sync_block();
            words.store(me(), shared().load(63 - arch::thread_index()))
        }),
        |thread| thread ^ 63,
    );
}

#[test]
fn a_warp_barrier_orders_its_lanes_and_atomics_need_none() {
    assert_each_thread(
        body!(|words| {
            let thread = arch::thread_index();
            shared().store(thread, me());
            arch::sync_warp();
            shared().fetch_or(thread / 32 * 32, me());
            arch::sync_warp();
            words.store(me(), shared().load(thread / 32 * 32))
        }),
        |thread| thread | 31,
    );
}

#[test]
fn resident_blocks_can_wait_for_each_other() {
    assert_each_thread(
        body!(|words| {
            words.fetch_add((me() + 64) % THREADS, me());
            wait_for_all_blocks(words);
            words.store(me(), words.load(me()) + 1000)
        }),
        |thread| (thread + 128) % THREADS + 1000,
    );
}

#[test]
fn a_seed_fixes_the_schedule_and_seeds_differ() {
    let take_tickets = body!(|words| words.store(me(), words.fetch_add(THREADS, 1)));
    let tickets = |seed| run(Grid { seed, ..GRID }, take_tickets);
    assert_eq!(tickets(7), tickets(7));
    assert_eq!((0..20).map(tickets).collect::<BTreeSet<_>>().len(), 20);
}

#[test]
fn some_schedule_loses_an_unprotected_update() {
    let increment =
        body!(|words| words.store_relaxed(0u32, words.load_relaxed_if(true, 0u32, 0) + 1));
    assert!((0..4).any(|seed| run(Grid { seed, ..GRID }, increment)[0] < THREADS));
}

#[test]
fn new_memory_is_poisoned() {
    assert_each_thread(
        body!(|words| words.store(me(), shared().load(me() % 64))),
        |_| u32::from_ne_bytes([POISON; 4]),
    );
    let memory = Memory::default();
    let last = memory.host_pointer(memory.allocate(9).unwrap() + 8, 1);
    // SAFETY: `host_pointer` has checked the byte.
    assert_eq!(unsafe { *last }, POISON);
}

#[test]
fn streaming_beside_a_written_byte_is_allowed() {
    let words = run(
        GRID,
        body!(|words| {
            let bytes = words.cast::<u8>();
            bytes.store(me() * 4, bytes.stream_if(true, me() * 4 + 1, 9) + 1)
        }),
    );
    assert_eq!(words[5].to_ne_bytes(), [1, 0, 0, 0]);
}

/// Declares tests in which a kernel must fail with a message.
macro_rules! faults {
    ($($name:ident, $message:literal, |$words:pat_param| $code:expr;)*) => {$(
        #[test]
        #[should_panic(expected = $message)]
        fn $name() {
            run(GRID, body!(|$words| $code));
        }
    )*};
}

faults! {
    a_warp_skips_a_barrier, "divergent barrier", |_| if me() < 32 { arch::sync_block() };
    a_lane_skips_a_barrier, "lane 5 has returned", |_| if me() != 5 { arch::sync_block() };
    warps_wait_at_different_barriers, "divergent barrier", |words| if me() < 32 {
        words.store(0u32, 1);
        arch::sync_block()
    } else {
        arch::sync_block()
    };
    lanes_vote_at_different_places, "divergent warp", |_| match me() {
        0 => arch::ballot(true),
        _ => arch::ballot(false),
    };
    a_block_never_arrives, "deadlock", |words| if me() >= 64 { wait_for_all_blocks(words) };
    an_index_is_too_large, "index 193 is out of bounds", |words| words.load(me() + 2);
    a_length_is_too_large, "out of bounds: byte 772 of 772",
        |words| Array::<u32>::new(words.address, 999).store(THREADS + 1, 0);
    an_address_is_null, "never allocated", |_| u32::load(0);
    a_word_is_misaligned, "misaligned", |words| u64::load(words.address + 4);
    shared_memory_is_too_small, "byte 256 of 256", |_| Shared::<u32>::at(0, 65).load(64);
    a_shared_word_is_misaligned, "misaligned", |_| Shared::<u64>::at(4, 1).load(0);
    a_shuffle_is_taken_for_a_barrier, "race at byte", |_| {
        shared().store(me() % 64, 1);
        shared().load(arch::shuffle(me() % 64, 0))
    };
    a_warp_barrier_is_taken_for_the_block_s, "race at byte", |_| {
        shared().store(me() % 64, 1);
        arch::sync_warp();
        shared().load((me() % 64) ^ 32)
    };
    a_word_is_overwritten_while_others_read_it, "Store at", |_| {
        shared().load(0);
        arch::sync_warp();
        if me() == 0 { shared().store(0, 1) }
    };
    a_counter_is_read_while_others_add, "race at byte 0", |_| {
        shared().fetch_add(0, 1);
        shared().load(0)
    };
    two_lanes_store_one_byte, "race at byte", |_| Shared::at(0, 32).store(me() % 64 / 2, 0u8);
    written_memory_is_streamed, "both written and streamed", |words| match me() {
        0 => words.store(3u32, 1),
        _ => assert!(words.stream_if(me() == 99, 3u32, 0) <= 1),
    };
}

#[test]
#[should_panic(expected = "has been freed")]
fn freed_memory_stays_freed_when_its_slot_is_reused() {
    let memory = Memory::default();
    let words = Array::new(memory.allocate(4).unwrap(), 1);
    memory.free(words.address);
    memory.allocate(4).unwrap();
    run_on(&memory, GRID, words, body!(|words| words.load(0u32)));
}

#[test]
#[should_panic(expected = "cooperative grid is too large")]
fn a_cooperative_grid_must_be_resident() {
    run(Grid { blocks: 4, ..GRID }, body!(|_| me()));
}

#[test]
#[should_panic(expected = "deadlock")]
fn blocks_wait_for_one_that_cannot_start() {
    let grid = Grid {
        blocks: 4,
        cooperative: false,
        ..GRID
    };
    run(grid, wait_for_all_blocks);
}
