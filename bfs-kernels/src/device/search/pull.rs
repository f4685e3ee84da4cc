//! The bottom-up step: unvisited vertices look for a visited in-neighbour.
//!
//! Each warp takes a chunk of the bitmap, lists its unvisited vertices, and hands the list to
//! `sieve` whenever it is full. Where they are few, one list covers the whole chunk, and the
//! warp waits for memory just once. What it cannot decide in a few rounds is left to `pull_rest`.

use super::block::{self, Sum};
use super::pull_rest::leave_over;
use super::sieve::{Puller, Sieve};
use super::wide;
use crate::abi::search::{Progress, PullArrays, SearchParams, PULL_ALL};
use crate::device::primitives::bitmap::{bit_of, word_of, Bitmap};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::warp;
use crate::{Array, Quad, NONE, WARP_SIZE};

impl Puller for SearchParams {
    #[inline(always)]
    fn index(&self) -> &PullArrays {
        &self.index
    }

    #[inline(always)]
    fn parents(&self) -> Array<u32> {
        self.labels.parents
    }

    #[inline(always)]
    fn vertex_count(&self) -> u32 {
        self.rules.vertex_count
    }
}

/// Writes this level's layer, and the visited set with it added.
#[cfg_attr(target_os = "cuda", inline(always))]
pub(super) unsafe fn pull(search: &SearchParams, backward: &impl Topology) {
    let words = search.workspace.bitmap_words as u32;
    let chunk = search.rules.chunk_words;
    let mut first_word = warp::index_in_grid() * chunk;
    while first_word < words {
        pull_chunk(search, backward, first_word, chunk.min(words - first_word));
        first_word += warp::count_in_grid() * chunk;
    }
    wide::note_layer_depth(search);
}

#[inline(always)]
unsafe fn pull_chunk(search: &SearchParams, backward: &impl Topology, first_word: u32, words: u32) {
    let progress = block::progress();
    let visited = search.workspace.visited(progress.storage.visited_side);
    let mut sieve = Sieve::new(search, Bitmap(visited), first_word * WARP_SIZE);
    let own = |i: usize| i as u32 * WARP_SIZE + warp::lane();

    let (mut seen, mut pulled) = ([!0; 4], [0; 4]);
    unroll4!(i => if i as u32 * WARP_SIZE < words {
        seen[i] = visited.load_if(own(i) < words, first_word + own(i), !0);
        pulled[i] = pulled_vertices(search, &progress, own(i) < words, first_word + own(i))
            & !backward.avoided_word(own(i) < words, first_word + own(i));
    });
    unroll4!(i => sieve.candidates.store(own(i), pulled[i] & !seen[i]));
    let guesses = !progress.storage.has_pulled && search.guesses_parents();

    let mut listed = 0;
    while listed < words {
        let start = listed;
        while listed < words && sieve.try_to_list(listed + warp::lane()) {
            listed += WARP_SIZE;
        }
        if guesses {
            // Only now, so that the sieve still finds both arrays in the cache.
            guess_parents(
                search,
                visited,
                first_word + start,
                listed.min(words) - start,
            );
        }
        let more_rounds = sieve.len * search.rules.more_pull_rounds / (4 * WARP_SIZE);
        sieve.run(backward, search.rules.pull_rounds + more_rounds);
        if sieve.len != 0 {
            leave_over(search, backward, &mut sieve);
        }
    }

    let (progress, mut found_count) = (block::progress(), 0);
    unroll4!(i => if own(i) < words {
        let found = sieve.candidates.load(own(i));
        found_count += wide::record_word(search, &progress, first_word + own(i), seen[i], found);
    });
    if progress.wide.cut == PULL_ALL {
        Sum::Found.add(warp::sum(found_count));
    }
}

/// Makes every unvisited vertex's first in-neighbour its parent. That is right for most of them,
/// and one sequential copy costs far less than scattered stores in each level. `Settle` takes it
/// back from those that are still unvisited.
#[inline(always)]
pub(crate) unsafe fn guess_parents(
    search: &impl Puller,
    visited: Array<u32>,
    first_word: u32,
    words: u32,
) {
    let firsts = search.index().first.cast::<Quad>();
    let end = ((first_word + words) * (WARP_SIZE / 4)).min(firsts.len as u32);
    let mut quad = first_word * (WARP_SIZE / 4) + warp::lane();
    while quad < end {
        let (mut seen, mut parents) = ([0; 2], [Quad([NONE; 4]); 2]);
        unroll4!(i => if i < 2 {
            let quad = quad + i as u32 * WARP_SIZE;
            seen[i % 2] = visited.load_if(quad < end, word_of(4 * quad), !0);
            parents[i % 2] = firsts.load_if(quad < end, quad, Quad([NONE; 4]));
        });
        unroll4!(i => if i < 2 {
            let vertex = 4 * (quad + i as u32 * WARP_SIZE);
            search.parents().store_some(vertex, !seen[i % 2] >> (vertex % WARP_SIZE), parents[i % 2].0);
        });
        quad += 2 * WARP_SIZE;
    }
}

/// The vertices of a bitmap word that this level handles bottom-up.
#[inline(always)]
unsafe fn pulled_vertices(
    search: &SearchParams,
    progress: &Progress,
    wanted: bool,
    word: u32,
) -> u32 {
    let index = &search.index;
    let existing = search.rules.vertex_count.saturating_sub(word * WARP_SIZE);
    let in_graph = if existing < WARP_SIZE {
        bit_of(existing) - 1
    } else {
        !0
    };
    let with_in_arcs =
        index
            .with_in_arcs
            .load_if(wanted && index.with_in_arcs.is_present(), word, in_graph);
    let row = progress.wide.cut.wrapping_sub(1) as u64 * search.workspace.bitmap_words;
    with_in_arcs
        & index.above_cut.load_if(
            wanted && progress.wide.cut != PULL_ALL,
            row + word as u64,
            !0,
        )
}
