//! A warp's list of the labels that it wrote in a burst, in its large scratch area.

use super::round::Entry;
use crate::abi::search::shared::{self, LARGE_SCRATCH_BYTES};
use crate::device::arch;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::warp;
use crate::device::search::block;
use crate::NONE;

/// An entry takes four bytes for its vertex and one for its level.
pub(super) const CAPACITY: u32 = LARGE_SCRATCH_BYTES / 5;

/// The first entries are the warp's seeds, at level 0. Methods are collective for the warp.
pub(super) struct Ledger {
    vertices: Shared<u32>,
    levels: Shared<u8>,
    pub len: u32,
}

impl Ledger {
    #[inline(always)]
    pub unsafe fn new() -> Self {
        Self::of(warp::index_in_block(), 0)
    }

    #[inline(always)]
    unsafe fn of(owner: u32, len: u32) -> Self {
        Self {
            vertices: block::large_scratch_of(owner).slice(0, CAPACITY),
            levels: block::large_scratch_of(owner).slice(4 * CAPACITY, CAPACITY),
            len,
        }
    }

    /// Leaves it for any warp of the block, after a barrier.
    #[inline(always)]
    pub unsafe fn close(&self) {
        if warp::lane() == 0 {
            Shared::of(shared::LEDGER_LENS).store(warp::index_in_block(), self.len);
        }
    }

    #[inline(always)]
    pub unsafe fn reopen(owner: u32) -> Self {
        Self::of(owner, Shared::of(shared::LEDGER_LENS).load(owner))
    }

    #[inline(always)]
    pub fn is_half_full(&self) -> bool {
        self.len > CAPACITY / 2
    }

    #[inline(always)]
    pub fn has_room_for(&self, entries: u32) -> bool {
        self.len + entries <= CAPACITY
    }

    #[inline(always)]
    #[track_caller]
    pub unsafe fn add(&mut self, wanted: bool, entry: Entry, lower_lanes: u32) {
        let lanes = arch::ballot(wanted);
        if wanted {
            let index = self.len + (lanes & lower_lanes).count_ones();
            self.vertices.store(index, entry.vertex);
            self.levels.store(index, entry.level as u8);
        }
        self.len += lanes.count_ones();
    }

    /// Past the end, the vertex is `NONE`.
    #[inline(always)]
    pub unsafe fn get(&self, index: u32) -> Entry {
        if index < self.len {
            Entry::new(self.vertices.load(index), self.levels.load(index) as u32)
        } else {
            Entry::new(NONE, 0)
        }
    }
}
