//! Ends a bit-parallel level: counts what has arrived, and makes it the frontier.

use super::deal::{scattered, Deal};
use super::rows::{add_work, Searches, WORK_PER_CELL};
use crate::abi::batch::bit_parallel::sizes;
use crate::abi::batch::{BitParallel, CELL_BITS};
use crate::device::arch;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::{grid, warp};
use crate::Quad;

/// Collective for the grid.
#[inline(always)]
pub(super) unsafe fn commit(params: &BitParallel, depth: u32) {
    let rows = &params.rows;
    let (changed, words) = (rows.changed_at(depth), rows.closed.len as u32);
    for word in grid::indexes(words) {
        rows.changed_at(depth + 1).store(word, 0);
    }
    let mut push_work = 0;
    for word in scattered(words) {
        let mut deal = Deal::new(changed.load_if(word < words, word, 0));
        while deal.any_left() {
            let (has_cell, owner, place) = deal.next();
            let cell = 32 * arch::shuffle(word, owner) + place;
            if has_cell {
                let reached = Searches::load_if(true, rows.reached, cell);
                let arrived = reached & !Searches::load_if(true, rows.seen, cell);
                let list = (params.forward.lists.offsets).span_if(true, cell >> rows.shift);
                push_work += list.len as u64 + WORK_PER_CELL;
                rows.seen.store(cell, Quad(reached.0));
                unroll4!(i => record(params, depth, cell, 32 * i as u32, arrived.0[i]));
            }
        }
    }
    add_work(0, push_work);
}

/// Notes that the searches in one word of a cell have arrived. `first_bit` is the word's place.
#[inline(always)]
unsafe fn record(params: &BitParallel, depth: u32, cell: u32, first_bit: u32, word: u32) {
    let rows = &params.rows;
    let first_search = rows.column(cell) * CELL_BITS + first_bit;
    // Each lane starts at its own bit, so that full words do not collide in shared memory.
    let mut bits = word.rotate_right(warp::lane());
    while bits != 0 {
        let bit = 31 - bits.leading_zeros();
        bits ^= 1 << bit;
        let search = first_search + (bit + warp::lane()) % 32;
        Shared::of(sizes(rows.shift)).fetch_add(search, 1);
        if params.depths.is_present() {
            let first = search as u64 * (rows.seen.len >> rows.shift);
            (params.depths).store(first + (cell >> rows.shift) as u64, depth);
        }
    }
}
