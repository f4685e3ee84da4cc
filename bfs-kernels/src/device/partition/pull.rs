//! Bottom-up: the search's sieves, on a block.

use crate::abi::partition::PullBlock;
use crate::abi::search::PullArrays;
use crate::device::arch;
use crate::device::primitives::bitmap::Bitmap;
use crate::device::primitives::{grid, warp};
use crate::device::search::pull::guess_parents;
use crate::device::search::sieve::{Puller, Sieve};
use crate::{Array, WARP_SIZE};

impl Puller for PullBlock {
    #[inline(always)]
    fn index(&self) -> &PullArrays {
        &self.index
    }

    #[inline(always)]
    fn parents(&self) -> Array<u32> {
        self.parents
    }

    #[inline(always)]
    fn vertex_count(&self) -> u32 {
        self.visited.len as u32 * WARP_SIZE
    }
}

impl PullBlock {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (words, with_arcs) = (self.visited.len as u32, self.index.with_in_arcs);
        let guesses =
            self.is_first != 0 && self.parents.is_present() && self.index.first.is_present();
        for word in grid::indexes_in_whole_warps(self.visited.len) {
            let (word, first_word) = (word as u32, word as u32 - warp::lane());
            let mut sieve = Sieve::new(self, Bitmap(self.opposite), first_word * WARP_SIZE);
            let unvisited = !self.visited.load_if(word < words, word, !0);
            let with_arcs = with_arcs.load_if(word < words && with_arcs.is_present(), word, !0);
            sieve.candidates.store(warp::lane(), unvisited & with_arcs);
            // An empty sieve has room for a word from each lane.
            sieve.try_to_list(warp::lane());
            if guesses {
                guess_parents(self, self.visited, first_word, WARP_SIZE);
            }
            sieve.run(&self.lists, u32::MAX);
            if word < words {
                self.found.store(word, sieve.candidates.load(warp::lane()));
            }
            arch::sync_warp();
        }
    }
}
