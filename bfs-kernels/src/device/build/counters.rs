//! A counter for each vertex. Lanes that name the same one share an atomic, which keeps a hub's
//! counter from becoming a queue. The whole warp calls these; an idle lane names `NONE`.

use crate::device::arch;
use crate::device::primitives::warp;
use crate::{Array, NONE};

#[inline(always)]
pub(super) unsafe fn increment(counters: Array<u64>, vertex: u32) {
    add_once(counters, vertex, arch::match_any(vertex), 1);
}

#[inline(always)]
pub(super) unsafe fn decrement(counters: Array<u64>, vertex: u32) {
    add_once(counters, vertex, arch::match_any(vertex), -1);
}

/// As `increment`, and gives each lane a different value that the counter has had.
#[inline(always)]
pub(super) unsafe fn take_ticket(counters: Array<u64>, vertex: u32) -> u64 {
    let peers = arch::match_any(vertex);
    let first = add_once(counters, vertex, peers, 1);
    warp::shuffle_wide(first, peers.trailing_zeros()) + warp::rank_among(peers) as u64
}

/// The first of `peers` adds `each` for every one of them, and gets the value from before.
#[inline(always)]
unsafe fn add_once(counters: Array<u64>, vertex: u32, peers: u32, each: i64) -> u64 {
    if vertex != NONE && warp::rank_among(peers) == 0 {
        counters.fetch_add(vertex, (each * peers.count_ones() as i64) as u64)
    } else {
        0
    }
}
