//! Packs lists. Work is split by arcs, so a hub costs no more than as many arcs elsewhere.

use crate::abi::index::{FindPacks, Pack, WritePacks};
use crate::device::arch;
use crate::device::primitives::bitmap::bit_of;
use crate::device::primitives::{grid, warp};
use crate::{Csr, WARP_SIZE};

const WORD_BITS: u64 = WARP_SIZE as u64;

/// Whether an arc exists, and would join the pack of the one before.
#[inline(always)]
unsafe fn continues(lists: &Csr, arc: u64) -> bool {
    let (targets, follows) = (lists.targets, arc != 0 && arc < lists.targets.len);
    let previous = targets.load_if(follows, arc.wrapping_sub(1), 0);
    follows & Pack::continues(arc, previous, targets.load_if(follows, arc, 0))
}

impl FindPacks {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (lists, mut total) = (&self.lists, 0);
        let arcs = lists.targets.len;
        for arc in grid::indexes((arcs + WORD_BITS - 1) / WORD_BITS * WORD_BITS) {
            let starts = arch::ballot(arc < arcs && !continues(lists, arc));
            if warp::lane() == 0 {
                total += self.note(arc / WORD_BITS, starts);
            }
        }
        for vertex in grid::indexes(lists.offsets.vertex_count()) {
            let span = lists.offsets.span_if(true, vertex as u32);
            if span.len != 0 && continues(lists, span.start) {
                total += self.note(span.start / WORD_BITS, bit_of(span.start as u32));
            }
        }
        let total = warp::sum_wide(total);
        if warp::lane() == 0 && !self.starts.is_present() {
            self.counts.fetch_add(0u32, total);
        }
    }

    /// Adds to a word of the bitmap, which other threads may be adding other arcs to.
    #[inline(always)]
    unsafe fn note(&self, word: u64, starts: u32) -> u64 {
        let count = starts.count_ones() as u64;
        if self.starts.is_present() {
            self.starts.fetch_or(word, starts);
            self.counts.fetch_add(word, count);
        }
        count
    }
}

impl WritePacks {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let targets = self.lists.targets;
        for first in grid::indexes(targets.len) {
            if self.starts_pack(first) {
                let (mut pack, mut arc) = (Pack::of(targets.load(first)).0, first + 1);
                while arc < targets.len && !self.starts_pack(arc) {
                    pack |= Pack::of(targets.load(arc)).0;
                    arc += 1;
                }
                self.packs.store(self.packs_before(first), pack);
            }
        }
        for vertex in grid::indexes(self.offsets.len) {
            let first = self.lists.offsets.get(vertex as u32);
            self.offsets.store(vertex, self.packs_before(first));
        }
    }

    #[inline(always)]
    unsafe fn starts_pack(&self, arc: u64) -> bool {
        self.starts.load(arc / WORD_BITS) & bit_of(arc as u32) != 0
    }

    #[inline(always)]
    unsafe fn packs_before(&self, arc: u64) -> u32 {
        let in_word = self.starts.load(arc / WORD_BITS) & (bit_of(arc as u32) - 1);
        self.ranks.load(arc / WORD_BITS) as u32 + in_word.count_ones()
    }
}
