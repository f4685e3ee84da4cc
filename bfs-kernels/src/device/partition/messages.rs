//! Writes and reads what ranks tell each other.

use crate::abi::partition::{
    ClaimSlots, CountMembers, GatherParents, Members, Message, ReadSet, ReportTotals,
    ScatterParents, WriteSet,
};
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of};
use crate::device::primitives::divide::divide;
use crate::device::primitives::grid::{self, Steps};
use crate::device::primitives::warp;
use crate::{Array, WARP_SIZE};

impl Message {
    /// One of its words, as some bits and their place in a bitmap of `words`. Past its end, no bits.
    #[inline(always)]
    unsafe fn bits_at(&self, index: u64, words: u64) -> (u32, u32) {
        let exists = index < self.0.len;
        let entry = self.0.load_if(exists, index, 0);
        let (word, bits) = match self.0.len < words {
            true => (word_of(entry), bit_of(entry)),
            false => (index as u32, entry),
        };
        (
            word,
            if exists && (word as u64) < words {
                bits
            } else {
                0
            },
        )
    }
}

/// Adds to a word of an optional set, as other threads with slots of a list may be doing.
#[inline(always)]
unsafe fn add(set: Array<u32>, word: u32, bits: u32) {
    if bits != 0 && set.is_present() {
        set.fetch_or(word, bits);
    }
}

impl ReadSet {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for index in grid::indexes(self.message.0.len) {
            let (word, bits) = self.message.bits_at(index, self.into.len);
            add(self.into, word, bits);
            add(self.and_into, word, bits);
        }
    }
}

impl ClaimSlots {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (mut count, mut arcs) = (0, 0);
        for index in grid::indexes_in_whole_warps(self.message.0.len) {
            let (word, bits) = self.message.bits_at(index, self.reached.len);
            let claimed = self.claim(word, bits);
            count += claimed.count_ones();
            arcs += self.label(word, claimed);
        }
        let (count, arcs) = (warp::sum(count), warp::sum_wide(arcs));
        if warp::lane() == 0 && count != 0 {
            self.totals.fetch_add(0u32, count as u64);
            self.totals.fetch_add(1u32, arcs);
        }
    }

    /// Those of `bits` that this thread is the first to claim.
    #[inline(always)]
    unsafe fn claim(&self, word: u32, bits: u32) -> u32 {
        if bits == 0 {
            return 0;
        }
        let claimed = bits & !self.reached.fetch_or(word, bits);
        add(self.news[0], word, claimed);
        add(self.news[1], word, claimed);
        add(self.credited, word, claimed);
        let goals = claimed & self.goals.load_if(self.goals.is_present(), word, 0);
        if goals != 0 {
            let lowest = word * WARP_SIZE + goals.trailing_zeros();
            self.totals.fetch_max(2u32, !lowest as u64);
        }
        claimed
    }

    /// Labels each lane's slots, and gives this lane's share of their degrees. Collective for the
    /// warp, which takes a word at a time so that its accesses are adjacent.
    #[inline(always)]
    unsafe fn label(&self, word: u32, claimed: u32) -> u64 {
        let (mut lanes, mut arcs) = (arch::ballot(claimed != 0), 0);
        while lanes != 0 {
            let lane = lanes.trailing_zeros();
            let slot = arch::shuffle(word, lane) * WARP_SIZE + warp::lane();
            if arch::shuffle(claimed, lane) & bit_of(slot) != 0 {
                self.depths.store(slot, self.depth);
                arcs += self.degrees.load(slot) as u64;
                if self.parents.is_present() {
                    self.parents
                        .store(slot, self.pieces.vertex(self.piece, slot));
                }
            }
            lanes &= lanes - 1;
        }
        arcs
    }
}

/// This lane's share of `first..end`, which its warp divides.
#[inline(always)]
fn lane_indexes(first: u64, end: u64) -> Steps<u64> {
    Steps {
        next: first + warp::lane() as u64,
        step: WARP_SIZE as u64,
        end,
    }
}

impl Members {
    /// The shares that this warp takes.
    #[inline(always)]
    fn shares(&self) -> Steps<u32> {
        Steps {
            next: warp::index_in_grid(),
            step: warp::count_in_grid(),
            end: self.counts.len as u32,
        }
    }

    /// This lane's words of a share. All lanes have as many, and some may lie past the set's end.
    #[inline(always)]
    fn words_of(&self, share: u32) -> Steps<u64> {
        let first = share as u64 * self.share_words;
        lane_indexes(first, first + self.share_words)
    }

    /// The members of the shares before `share`. Collective for the warp.
    #[inline(always)]
    unsafe fn before(&self, share: u32) -> u32 {
        let mut count = 0;
        for earlier in lane_indexes(0, share as u64) {
            count += self.counts.load(earlier);
        }
        warp::sum(count)
    }

    /// Calls `visit` with each member's number and slot. Collective for the grid.
    #[inline(always)]
    unsafe fn for_each(&self, visit: impl Fn(u32, u32)) {
        for share in self.shares() {
            let mut first = self.before(share);
            for word in self.words_of(share) {
                let mut bits = self.set.load_if(word < self.set.len, word, 0);
                let through = first + warp::inclusive_sum(bits.count_ones());
                while bits != 0 {
                    let slot = word as u32 * WARP_SIZE + bits.trailing_zeros();
                    visit(through - bits.count_ones(), slot);
                    bits &= bits - 1;
                }
                first = arch::shuffle(through, WARP_SIZE - 1);
            }
        }
    }
}

impl CountMembers {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let Members { set, counts, .. } = self.0;
        for share in self.0.shares() {
            let mut count = 0;
            for word in self.0.words_of(share) {
                count += set.load_if(word < set.len, word, 0).count_ones();
            }
            let count = warp::sum(count);
            if warp::lane() == 0 {
                counts.store(share, count);
            }
        }
    }
}

impl WriteSet {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let Members { set, counts, .. } = self.members;
        let len = self.members.before(counts.len as u32).min(set.len as u32);
        if grid::thread() == 0 {
            self.len.store(0u32, len);
        }
        if (len as u64) < set.len {
            return self
                .members
                .for_each(|number, slot| self.message.store(number, slot));
        }
        for word in grid::indexes(set.len) {
            self.message.store(word, set.load(word));
        }
    }
}

impl GatherParents {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        self.members.for_each(|number, slot| {
            let (index, slots) = (self.parents.load(slot), self.opposite.slots);
            let piece = divide(index, slots);
            self.list
                .store(number, self.opposite.vertex(piece, index - piece * slots));
        });
    }
}

impl ScatterParents {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        self.members
            .for_each(|number, slot| self.parents.store(slot, self.list.load(number)));
    }
}

impl ReportTotals {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for index in grid::indexes(self.totals.len) {
            self.report.store(index, self.totals.load(index));
        }
    }
}
