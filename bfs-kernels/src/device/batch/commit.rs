//! Starts bit-parallel searches, and ends each of their levels.

use super::rows::Searches;
use crate::abi::batch::{Commit, Seed, CELL_BITS};
use crate::device::arch;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::{grid, warp};
use crate::Quad;

#[inline(always)]
pub(crate) unsafe fn seed(Seed { rows, sources }: &Seed) {
    for search in grid::indexes(sources.len) {
        let bit = ((sources.load(search) as u64) << rows.shift) * CELL_BITS as u64 + search;
        // Searches with the same source share words.
        rows.arriving
            .cast::<u64>()
            .fetch_or(bit / 64, 1 << (bit % 64));
    }
}

#[inline(always)]
pub(crate) unsafe fn commit(params: &Commit) {
    let rows = &params.rows;
    let width = CELL_BITS << rows.shift;
    let sizes = Shared::of(Commit::sizes_region(rows.shift));
    for search in grid::block_indexes(width) {
        sizes.store(search, 0);
    }
    arch::sync_block();

    let mut frontier_arcs = 0;
    // Whole warps go round together, because of the ballot.
    for cell in grid::indexes(rows.seen.len + warp::lane() as u64) {
        let arrived = Searches::load_if(cell < rows.seen.len, rows.arriving, cell);
        let frontier = arch::ballot(!arrived.is_empty());
        if warp::lane() == 0 {
            rows.frontier.store(cell / 32, frontier);
        }
        if !arrived.is_empty() {
            let vertex = (cell >> rows.shift) as u32;
            let seen = rows.seen_if(true, vertex);
            frontier_arcs += params.offsets.span_if(true, vertex).len as u64;
            rows.seen.store(cell, Quad((seen | arrived).0));
            rows.arriving.store(cell, Quad([0; 4]));
            unroll4!(word => {
                let first_search = rows.column() * CELL_BITS + 32 * word as u32;
                record(params, sizes, vertex, first_search, arrived.0[word]);
            });
        }
    }

    // These atomics add up the warps' and the blocks' counts.
    let frontier_arcs = warp::sum_wide(frontier_arcs);
    if warp::lane() == 0 && frontier_arcs != 0 {
        params.frontier_arcs.fetch_add(0u32, frontier_arcs);
    }
    arch::sync_block();
    for search in grid::block_indexes(width) {
        let size = sizes.load(search);
        if size != 0 {
            params.level_sizes.fetch_add(search, size);
        }
    }
}

/// Notes that the searches in one word of a cell have reached `vertex`.
#[inline(always)]
unsafe fn record(params: &Commit, sizes: Shared<u32>, vertex: u32, first_search: u32, word: u32) {
    let vertex_count = params.rows.seen.len >> params.rows.shift;
    // Each lane starts at its own bit, so that full words do not collide in shared memory.
    let mut bits = word.rotate_right(warp::lane());
    while bits != 0 {
        let bit = 31 - bits.leading_zeros();
        bits ^= 1 << bit;
        let search = first_search + (bit + warp::lane()) % 32;
        sizes.fetch_add(search, 1);
        if params.depths.is_present() {
            params
                .depths
                .store(search as u64 * vertex_count + vertex as u64, params.depth);
        }
    }
}
