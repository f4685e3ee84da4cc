//! From columns of ids to keys that can be sorted: first the ids themselves, and then the arcs.

use crate::abi::build::{GatherIds, IdColumn, JoinEnds};
use crate::device::primitives::{grid, warp};

impl IdColumn {
    #[inline(always)]
    unsafe fn get(&self, index: u64) -> u64 {
        let index = index * self.stride;
        if self.is_wide != 0 {
            self.words.cast::<u64>().load(index)
        } else if self.is_signed != 0 {
            self.words.load(index) as i32 as u64
        } else {
            self.words.load(index) as u64
        }
    }
}

impl GatherIds {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (mut highest, mut lowest) = (0, u64::MAX);
        for index in grid::indexes(self.column.len) {
            let id = self.column.get(index);
            self.keys.store(index, id);
            highest = highest.max(id ^ self.flip);
            lowest = lowest.min(id ^ self.flip);
        }
        let (highest, complement) = (warp::max_wide(highest), warp::max_wide(!lowest));
        if warp::lane() == 0 {
            self.bounds.fetch_max(0u32, highest);
            self.bounds.fetch_max(1u32, complement);
        }
    }
}

impl JoinEnds {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (len, mut has_fault) = (self.sources.len, false);
        for edge in grid::indexes(len) {
            let (source, target) = (self.sources.get(edge), self.targets.get(edge));
            let (from, to) = (self.ids.index_of(source), self.ids.index_of(target));
            has_fault |= from.max(to) >= self.vertex_count;
            self.keys.store(edge, from << self.end_bits | to);
            if self.keys.len > len {
                self.keys.store(len + edge, to << self.end_bits | from);
            }
        }
        if has_fault {
            self.has_fault.store_relaxed(0u32, 1);
        }
    }
}
