//! A hash set of neighbours for each vertex, laid end to end. Inserting drops repeats with no
//! sort, and squeezing out the empty slots leaves adjacency lists.
//!
//! The sets use ordered linear probing: a slot keeps the least key that has reached it, and the
//! greater one moves on. Slots only decrease, so a key cannot pass the slot in which its twin ends
//! up, and the outcome does not depend on the order of insertion.

use super::shares::{tile_indexes, tiles};
use crate::abi::build::{CountKeys, PackKeys, Tables, TILE};
use crate::device::arch;
use crate::device::primitives::warp;
use crate::NONE;

/// A place in one vertex's set.
struct Probe {
    start: u64,
    end: u64,
    slot: u64,
}

impl Probe {
    #[inline(always)]
    fn advance(&mut self) {
        self.slot = if self.slot + 1 == self.end {
            self.start
        } else {
            self.slot + 1
        };
    }
}

impl Tables {
    #[inline(always)]
    unsafe fn probe(&self, vertex: u32, key: u32) -> Probe {
        let start = Self::slots_for(self.insertions.get(vertex), self.spare_shift);
        let end = Self::slots_for(self.insertions.get(vertex + 1), self.spare_shift);
        // Salted, so that a key is not first in all the lists that have it.
        let hash = key.wrapping_add(vertex).wrapping_mul(0x9e37_79b1);
        let hash = (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b);
        let home = (hash as u64 * (end - start).min(u32::MAX as u64)) >> 32;
        Probe {
            start,
            end,
            slot: start + home,
        }
    }

    /// Adds `key` to the set of `vertex`. Returns false if a repeat was dropped, which may be
    /// another key of that set, displaced on the way.
    #[inline(always)]
    pub(super) unsafe fn insert(&self, vertex: u32, mut key: u32) -> bool {
        let mut probe = self.probe(vertex, key);
        loop {
            // Settles which of the keys that race for this slot stays.
            let before = self.slots.fetch_min(probe.slot, key);
            if before == NONE || before == key {
                return before == NONE;
            }
            key = key.max(before);
            probe.advance();
        }
    }

    /// For a launch that inserts nothing.
    #[inline(always)]
    pub(super) unsafe fn contains(&self, vertex: u32, key: u32) -> bool {
        let mut probe = self.probe(vertex, key);
        let mut unseen = probe.end - probe.start;
        while unseen > 0 {
            let found = self.slots.load(probe.slot);
            if found >= key {
                return found == key;
            }
            probe.advance();
            unseen -= 1;
        }
        false
    }
}

impl CountKeys {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let len = self.slots.len;
        for tile in tiles(len) {
            let mut count = 0;
            for index in tile_indexes(tile, len) {
                count += (self.slots.stream_if(index < len, index, NONE) != NONE) as u32;
            }
            let count = warp::sum(count);
            if warp::lane() == 0 {
                self.counts.store(tile / TILE, count as u64);
            }
        }
    }
}

impl PackKeys {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let len = self.slots.len;
        for tile in tiles(len) {
            let mut place = self.starts.load(tile / TILE);
            for index in tile_indexes(tile, len) {
                let key = self.slots.stream_if(index < len, index, NONE);
                let holders = arch::ballot(key != NONE);
                if key != NONE {
                    self.keys
                        .store(place + warp::rank_among(holders) as u64, key);
                }
                place += holders.count_ones() as u64;
            }
        }
    }
}
