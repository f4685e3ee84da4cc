//! A barrier for all blocks of a cooperative launch.

use crate::device::arch;
use crate::Array;

/// Signals this block's arrival at barrier number `round` (from 1), and waits for all others.
///
/// One thread of each block calls it, between two `sync_block`s. The release and the acquire then
/// carry every earlier write of every block to every later read, plain loads included. `arrivals`
/// is one word that starts at zero and only grows; it may wrap.
#[inline(always)]
pub(crate) unsafe fn arrive_and_wait(arrivals: Array<u32>, round: u32) {
    let address = arrivals.address_of(true, 0u32);
    let complete = round.wrapping_mul(arch::block_count());
    arch::add_release(address, 1);
    while (arch::load_acquire(address).wrapping_sub(complete) as i32) < 0 {}
}
