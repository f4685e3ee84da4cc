//! What a scout has reached from one end. Methods are collective for the block.

use super::group::Group;
use super::table::Table;
use crate::abi::questions::scouts::{LOG_LENS, MEETING};
use crate::abi::questions::Scouts;
use crate::device::arch;
use crate::device::primitives::grid;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::{Array, NONE};

pub(super) const NO_MEETING: u64 = u64::MAX;

/// Whether a turn ended the question.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Open,
    Met,
    Exhausted,
    Outgrown,
}

pub(super) struct Side {
    /// 0 for the source's, and 1 for the target's.
    number: u32,
    /// The vertices in the order reached, each below its parent's place in the log.
    log: Array<u64>,
    table: Table,
    pub len: u32,
    /// Where the frontier is in the log.
    first: u32,
    last: u32,
    pub depth: u32,
    /// The frontier's arcs, as far as they have been counted, and where in the log that is.
    pub arcs: u64,
    counted: u32,
}

impl Side {
    /// It is empty if `end` is `NONE`. A barrier must follow.
    #[inline(always)]
    pub unsafe fn new(scouts: &Scouts, number: u32, end: u32) -> Self {
        let words = 2 * scouts.capacity as u64;
        let part = |index: u32| {
            let index = 4 * arch::block_index() + 2 * number + index;
            scouts.memory.slice(index as u64 * words, words)
        };
        let (log, len) = (part(0).cast(), (end != NONE) as u32);
        if arch::thread_index() == 0 {
            log.store(0u32, end as u64);
            Shared::of(LOG_LENS).store(number, len);
        }
        let slots = (4 * arch::block_size()).min(words as u32);
        Self {
            number,
            log,
            table: Table::of_one(part(1), slots, end),
            len,
            first: 0,
            last: len,
            depth: 0,
            arcs: 0,
            counted: 0,
        }
    }

    /// For the side with fewer arcs so far: counts more of them, or grows once all are counted.
    /// So a frontier of hubs is known to be the dearer one after a single step.
    #[inline(always)]
    pub unsafe fn take_turn(
        &mut self,
        scouts: &Scouts,
        graph: &impl Topology,
        other: &Self,
        counts: bool,
        steps: &mut u32,
    ) -> End {
        if counts && self.counted < self.last {
            self.arcs += self.group(graph, self.counted).arcs;
            self.counted += arch::block_size();
            *steps += 1;
            return if *steps < scouts.limit {
                End::Open
            } else {
                End::Outgrown
            };
        }
        let end = self.grow(scouts, graph, other, steps);
        if end == End::Open {
            (self.first, self.last, self.counted) = (self.last, self.len, self.last);
            (self.depth, self.arcs) = (self.depth + 1, 0);
            if other.len == 0 && arch::thread_index() == 0 {
                other.log.store(self.depth, (self.last - self.first) as u64);
            }
        }
        end
    }

    #[inline(always)]
    unsafe fn vertex_if(&self, wanted: bool, place: u32) -> u32 {
        self.log.load_if(wanted, place, NONE as u64) as u32
    }

    #[inline(always)]
    unsafe fn group(&self, graph: &impl Topology, first: u32) -> Group {
        let place = first + arch::thread_index();
        let members = (self.last - first).min(arch::block_size());
        Group::new(graph, self.vertex_if(place < self.last, place), members)
    }

    /// Adds the next level to the log, unless one of its arcs leads to the `other` side. A level
    /// that does not fit is still read to its end, for the sake of such an arc.
    #[inline(always)]
    unsafe fn grow(
        &mut self,
        scouts: &Scouts,
        graph: &impl Topology,
        other: &Self,
        steps: &mut u32,
    ) -> End {
        let (mut first, mut fits) = (self.first, true);
        while first < self.last {
            let (group, mut done) = (self.group(graph, first), 0);
            *steps += 1;
            while (done as u64) < group.arcs {
                if *steps >= scouts.limit || (!fits && other.len == 0) {
                    return End::Outgrown;
                }
                *steps += 1;
                let (mut parents, heads) = group.arcs_from(graph, done);
                unroll4!(i => parents[i] += first);
                if other.len != 0 && other.meets(parents, heads) {
                    return End::Met;
                }
                let read = (group.arcs - done as u64).min(4 * arch::block_size() as u64) as u32;
                let most = (self.len + read).min(scouts.vertex_count);
                fits &= most <= scouts.capacity;
                if fits {
                    self.make_room(most, scouts.capacity);
                    self.add(parents, heads);
                }
                arch::sync_block();
                self.len = Shared::of(LOG_LENS).load(self.number);
                if other.len == 0 {
                    // In place of the barrier in `meets`.
                    arch::sync_block();
                }
                done += read;
            }
            first += arch::block_size();
        }
        match self.len == self.last {
            _ if !fits => End::Outgrown,
            true => End::Exhausted,
            false => End::Open,
        }
    }

    /// Whether any thread's arcs lead to this side.
    #[inline(always)]
    unsafe fn meets(&self, parents: [u32; 4], heads: [u32; 4]) -> bool {
        let members = self.table.members(heads);
        unroll4!(i => if members[i] != NONE {
            Shared::of(MEETING).fetch_min(0, (parents[i] as u64) << 32 | members[i] as u64);
        });
        arch::sync_block();
        Shared::of(MEETING).load(0) != NO_MEETING
    }

    /// The table starts small, so that clearing it is cheap and it stays in the cache.
    #[inline(always)]
    unsafe fn make_room(&mut self, vertices: u32, capacity: u32) {
        if 2 * vertices <= self.table.len {
            return;
        }
        let slots = (4 * vertices).next_power_of_two().min(2 * capacity);
        self.table = self.table.emptied(slots);
        arch::sync_block();
        for quad in grid::block_indexes((self.len + 3) / 4) {
            let mut vertices = [NONE; 4];
            unroll4!(i => {
                let place = 4 * quad + i as u32;
                vertices[i] = self.vertex_if(place < self.len, place);
            });
            self.table.claim(&mut vertices);
        }
        arch::sync_block();
    }

    #[inline(always)]
    unsafe fn add(&self, parents: [u32; 4], mut heads: [u32; 4]) {
        self.table.claim(&mut heads);
        let mut count = 0;
        unroll4!(i => count += (heads[i] != NONE) as u32);
        if count != 0 {
            let mut place = Shared::of(LOG_LENS).fetch_add(self.number, count);
            unroll4!(i => if heads[i] != NONE {
                self.log.store(place, (parents[i] as u64) << 32 | heads[i] as u64);
                place += 1;
            });
        }
    }

    /// Calls `write(depth, vertex)` from this side's end of the arc where the two met, which is
    /// its tail if this side `grew` last, back to depth 0.
    #[inline(always)]
    pub unsafe fn write_half_of_path(&self, grew: bool, write: impl Fn(u32, u32)) {
        let meeting = Shared::of(MEETING).load(0);
        for index in grid::block_indexes(self.last - self.first) {
            let mut place = self.first + index;
            let is_on_path = match grew {
                true => place == (meeting >> 32) as u32,
                false => self.vertex_if(true, place) == meeting as u32,
            };
            let mut left = (self.depth + 1) * is_on_path as u32;
            while left != 0 {
                let entry = self.log.load(place);
                (place, left) = ((entry >> 32) as u32, left - 1);
                write(left, entry as u32);
            }
        }
    }

    /// Writes a neighbourhood. The `empty` side has held the sizes of its levels.
    #[inline(always)]
    pub unsafe fn write_levels(&self, empty: &Self, output: Array<u32>) {
        arch::sync_block();
        for place in grid::block_indexes(self.len) {
            output.store(place, self.vertex_if(true, place));
        }
        for depth in grid::block_indexes(self.depth + 1) {
            let size = empty.log.load_if(depth != 0, depth, 1);
            output.store(self.len + depth, size as u32);
        }
    }
}
