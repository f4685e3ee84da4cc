//! Turns layers into depths, and labels all other unvisited vertices as unreached.
//!
//! This is also the reset: each depth is written once, in order, instead of being cleared first
//! and then set at random.

use super::block;
use crate::abi::search::params::{Search, LAYERS, TILE_VERTICES};
use crate::device::arch;
use crate::device::primitives::warp;
use crate::{Array, Quad, NONE, WARP_SIZE};

/// Vertices that a warp writes at a time, four a lane.
const ROW: u32 = 4 * WARP_SIZE;

#[inline(always)]
pub(super) unsafe fn settle(search: &Search) {
    let (
        progress,
        Search {
            labels, workspace, ..
        },
    ) = (block::progress(), search);
    let layer = warp::lane().wrapping_sub(1);
    let depth_of_code = block::layer_depths(search).load_if(layer < progress.layers, layer, NONE);
    let clears = progress.filled == 0;
    let mut first_word = warp::index_in_grid() * WARP_SIZE;
    while (first_word as u64) < workspace.bitmap_words {
        let word = first_word + warp::lane();
        let visited = workspace.visited(progress.visited_side).load(word);
        let maybe_parented = if progress.pulled != 0 && search.presumes_parents() {
            search.aids.enterable.load(word)
        } else {
            workspace
                .old_parents()
                .load_if(clears && labels.parents.is_present(), word, 0)
        };
        let layer = |index: u32| {
            workspace
                .layer(index)
                .load_if(index < progress.layers, word, 0)
        };
        let [a, b, c, d, e, f]: [u32; LAYERS as usize] =
            [layer(0), layer(1), layer(2), layer(3), layer(4), layer(5)];
        let layered = a | b | c | d | e | f;
        let written = visited & !layered;
        let first_vertex = first_word * WARP_SIZE;
        if clears || warp::any(layered != 0) {
            // A vertex's code is 0 if it is unvisited, 1 to 6 in a layer, and 7 if written.
            let code_bits = [
                written | a | c | e,
                written | b | c | f,
                written | d | e | f,
            ];
            write_depths(labels.depths, first_vertex, code_bits, depth_of_code);
        }
        clear(labels.parents, first_vertex, maybe_parented & !visited);
        if clears && labels.nearest.is_present() {
            clear(labels.nearest, first_vertex, !visited);
        }
        first_word += warp::count_in_grid() * WARP_SIZE;
    }
}

/// The bits of this lane's four vertices in a row of the tile, from the lane that has their word.
#[inline(always)]
unsafe fn own_bits(word: u32, row_start: u32) -> u32 {
    arch::shuffle(word, (row_start + 4 * warp::lane()) / WARP_SIZE)
        >> (4 * warp::lane() % WARP_SIZE)
}

/// Writes a tile's depths. Lane `c` holds the depth for code `c`. Collective for the warp.
#[inline(always)]
unsafe fn write_depths(
    depths: Array<u32>,
    first_vertex: u32,
    code_bits: [u32; 3],
    depth_of_code: u32,
) {
    let mut row_start = 0;
    while row_start < TILE_VERTICES {
        let low = own_bits(code_bits[0], row_start);
        let middle = own_bits(code_bits[1], row_start);
        let high = own_bits(code_bits[2], row_start);
        let mut values = [NONE; 4];
        unroll4!(i => {
            let code = (low >> i & 1) | (middle >> i & 1) << 1 | (high >> i & 1) << 2;
            values[i] = arch::shuffle(depth_of_code, code);
        });
        store_some(
            depths,
            first_vertex + row_start + 4 * warp::lane(),
            !(low & middle & high),
            values,
        );
        row_start += ROW;
    }
}

/// Sets the labels of a tile's `stale` vertices to `NONE`. Collective for the warp.
#[inline(always)]
unsafe fn clear(labels: Array<u32>, first_vertex: u32, stale: u32) {
    let mut row_start = if warp::any(stale != 0) {
        0
    } else {
        TILE_VERTICES
    };
    while row_start < TILE_VERTICES {
        let vertex = first_vertex + row_start + 4 * warp::lane();
        store_some(labels, vertex, own_bits(stale, row_start), [NONE; 4]);
        row_start += ROW;
    }
}

/// Stores those of four values whose bit is set in `chosen` and whose vertex exists.
#[inline(always)]
pub(super) unsafe fn store_some(labels: Array<u32>, vertex: u32, chosen: u32, values: [u32; 4]) {
    if chosen & 0xf == 0xf && vertex as u64 + 4 <= labels.len {
        labels.cast::<Quad>().store(vertex / 4, Quad(values));
    } else {
        unroll4!(i => if chosen >> i & 1 != 0 && vertex as u64 + (i as u64) < labels.len {
            labels.store(vertex + i as u32, values[i])
        });
    }
}
