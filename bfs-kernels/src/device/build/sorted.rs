//! What is made of sorted keys: the distinct ones, and where each group of them starts.

use super::shares::{tile_indexes, tiles};
use crate::abi::build::{CountDistinct, Distinct, FindStarts, Groups, PackDistinct, TILE};
use crate::device::arch;
use crate::device::primitives::{grid, warp};

impl Distinct {
    /// The key at `index`, and whether it is kept. None is kept past the end.
    #[inline(always)]
    unsafe fn get(&self, index: u64) -> (u64, bool) {
        let exists = index < self.keys.len;
        let key = self.keys.load_if(exists, index, 0);
        let before = self
            .keys
            .load_if(exists && index > 0, index.wrapping_sub(1), 0);
        let is_loop =
            self.end_bits != 0 && key >> self.end_bits == key & ((1 << self.end_bits) - 1);
        (key, exists && !is_loop && (index == 0 || key != before))
    }
}

impl CountDistinct {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let len = self.distinct.keys.len;
        for tile in tiles(len) {
            let mut count = 0;
            for index in tile_indexes(tile, len) {
                count += self.distinct.get(index).1 as u32;
            }
            let count = warp::sum(count);
            if warp::lane() == 0 {
                self.counts.store(tile / TILE, count as u64);
            }
        }
    }
}

impl PackDistinct {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let len = self.distinct.keys.len;
        for tile in tiles(len) {
            let mut place = self.starts.load(tile / TILE);
            for index in tile_indexes(tile, len) {
                let (key, is_kept) = self.distinct.get(index);
                let keepers = arch::ballot(is_kept);
                if is_kept {
                    self.packed
                        .store(place + warp::rank_among(keepers) as u64, key);
                }
                place += keepers.count_ones() as u64;
            }
        }
    }
}

impl Groups {
    /// The first index in `low..high` whose key, less the base, is not `too_low`; or else `high`.
    #[inline(always)]
    unsafe fn bisect(&self, mut low: u64, mut high: u64, too_low: impl Fn(u64) -> bool) -> u64 {
        while low < high {
            let middle = (low + high) / 2;
            if too_low(self.keys.load(middle).wrapping_sub(self.base)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    /// The index of a key that is there. With no keys, the keys are consecutive from the base.
    #[inline(always)]
    pub(super) unsafe fn index_of(&self, key: u64) -> u64 {
        let wanted = key.wrapping_sub(self.base);
        if !self.keys.is_present() {
            return wanted;
        }
        let group = self.starts.span_if(true, (wanted >> self.shift) as u32);
        let last = group.start + group.len.saturating_sub(1) as u64;
        self.bisect(group.start, last, |other| other < wanted)
    }
}

impl FindStarts {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let Groups {
            keys,
            shift,
            starts,
            ..
        } = self.0;
        for group in grid::indexes(starts.vertex_count() + 1) {
            let start = self.0.bisect(0, keys.len, |key| key >> shift < group);
            if starts.wide.is_present() {
                starts.wide.store(group, start);
            } else {
                starts.narrow.store(group, start as u32);
            }
        }
    }
}
