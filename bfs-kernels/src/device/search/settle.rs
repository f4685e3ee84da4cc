//! Turns layers into depths, and labels all other unvisited vertices as unreached.
//!
//! This is also the reset: each depth is written once, in order, instead of being cleared first
//! and then set at random.

use super::block;
use crate::abi::search::{Progress, SearchParams, Step, LAYERS, TILE_VERTICES};
use crate::device::arch;
use crate::device::primitives::warp;
use crate::{Array, NONE, WARP_SIZE};

/// Vertices that a warp writes at a time, four a lane.
const ROW: u32 = 4 * WARP_SIZE;

#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn settle(search: &SearchParams) {
    let (progress, labels, workspace) = (block::progress(), &search.labels, &search.workspace);
    let (storage, layer) = (progress.storage, warp::lane().wrapping_sub(1));
    let depth_of_code = block::layer_depths(search).load_if(layer < storage.layers, layer, NONE);
    let mut first_word = warp::index_in_grid() * WARP_SIZE;
    while (first_word as u64) < workspace.bitmap_words {
        let (word, first_vertex) = (first_word + warp::lane(), first_word * WARP_SIZE);
        let visited = workspace.visited(storage.visited_side).load(word);
        let with_parents = may_have_parents(search, &progress, word);
        let (code_bits, layered) = codes(search, storage.layers, word, visited);
        if !storage.is_filled || warp::any(layered != 0) {
            write_depths(labels.depths, first_vertex, code_bits, depth_of_code);
        }
        clear(labels.parents, first_vertex, with_parents & !visited);
        if !storage.is_filled && labels.nearest.is_present() {
            clear(labels.nearest, first_vertex, !visited);
        }
        if progress.step == Step::Settle && !storage.is_logged {
            workspace.layer(0).store(word, visited);
        }
        first_word += warp::count_in_grid() * WARP_SIZE;
    }
}

/// The vertices of a word that may hold a guessed parent, or one from an earlier search.
#[inline(always)]
unsafe fn may_have_parents(search: &SearchParams, progress: &Progress, word: u32) -> u32 {
    let has_old = !progress.storage.is_filled && search.labels.parents.is_present();
    let has_guessed = progress.storage.has_pulled && search.guesses_parents();
    search.workspace.old_parents().load_if(has_old, word, 0)
        | search.index.with_in_arcs.load_if(has_guessed, word, 0)
}

/// The three bits of each vertex's code in a word, and which of the vertices are in a layer. The
/// code is 0 if it is unvisited, 1 to 6 in a layer, and 7 if its depth is written already.
#[inline(always)]
unsafe fn codes(search: &SearchParams, layers: u32, word: u32, visited: u32) -> ([u32; 3], u32) {
    let layer = |index: u32| {
        search
            .workspace
            .layer(index)
            .load_if(index < layers, word, 0)
    };
    let [a, b, c, d, e, f]: [u32; LAYERS as usize] =
        [layer(0), layer(1), layer(2), layer(3), layer(4), layer(5)];
    let layered = a | b | c | d | e | f;
    let written = visited & !layered;
    let bits = [
        written | a | c | e,
        written | b | c | f,
        written | d | e | f,
    ];
    (bits, layered)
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
        depths.store_some(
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
        labels.store_some(vertex, own_bits(stale, row_start), [NONE; 4]);
        row_start += ROW;
    }
}
