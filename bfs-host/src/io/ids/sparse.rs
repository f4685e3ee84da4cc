//! Numbers 32-bit ids that lie too far apart for a bitmap.
//!
//! Nearly every look-up misses the cache. So the table is one flat array, whose slots can be
//! prefetched and lie in huge pages; a general hash table allows neither.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::super::fault::Parsed;
use super::{Chunks, IdTable, Ids};
use crate::support::limits::check_vertex_count;
use crate::support::{hash, host_memory};

/// The ids that a thread takes at a time.
const PIECE: usize = if cfg!(fuzzing) { 4 } else { 1 << 10 };
const MIN_SLOTS: usize = 4 * PIECE;
/// How many ids ahead a slot is prefetched.
const LOOK_AHEAD: usize = 16;

/// Replaces each id by its place in ascending order.
pub(super) fn number(chunks: &mut Chunks) -> Parsed<Ids> {
    let table = collect(chunks)?;
    let mut sorted = Vec::new();
    host_memory::reserve(&mut sorted, table.len)?;
    sorted.extend(table.slots.iter().filter_map(id_in).map(u64::from));
    sorted.par_sort_unstable();

    sorted.par_iter().enumerate().for_each(|(vertex, &id)| {
        let slot = table.find(id as u32);
        slot.store(entry(id as u32, vertex as u32), Relaxed);
    });
    chunks.par_iter_mut().for_each(|chunk| {
        let ids = chunk.as_flattened_mut();
        for at in 0..ids.len() {
            table.prefetch(ids.get(at + LOOK_AHEAD));
            ids[at] = (table.find(ids[at]).load(Relaxed) >> 32) as u32 - 1;
        }
    });
    Ok(Ids::from_table(IdTable::from_unsigned(sorted)))
}

/// Inserts in rounds. Each starts with half of the slots free, and fills at most a quarter.
fn collect(chunks: &Chunks) -> Parsed<Table> {
    let mut table = Table::new(MIN_SLOTS)?;
    let mut pieces = (chunks.iter()).flat_map(|chunk| chunk.as_flattened().chunks(PIECE));
    loop {
        let round: Vec<_> = (&mut pieces).take(table.slots.len() / 4 / PIECE).collect();
        if round.is_empty() {
            return Ok(table);
        }
        table.len += (round.into_par_iter())
            .map(|ids| table.insert_all(ids))
            .sum::<usize>();
        check_vertex_count(table.len as u64)?;
        if table.len > table.slots.len() / 2 {
            table = table.doubled()?;
        }
    }
}

/// The id in the low half, and one more than its vertex in the high half. An empty slot is 0.
fn entry(id: u32, vertex: u32) -> u64 {
    (u64::from(vertex) + 1) << 32 | u64::from(id)
}

fn id_in(slot: &AtomicU64) -> Option<u32> {
    let entry = slot.load(Relaxed);
    (entry != 0).then_some(entry as u32)
}

/// Linear probing over a power of two of slots, never all taken.
struct Table {
    slots: Vec<AtomicU64>,
    len: usize,
    key: u64,
}

impl Table {
    fn new(slot_count: usize) -> Parsed<Self> {
        Ok(Self {
            slots: host_memory::zeroed(slot_count)?,
            len: 0,
            key: RandomState::new().hash_one(()),
        })
    }

    fn doubled(self) -> Parsed<Self> {
        let larger = Self {
            len: self.len,
            key: self.key,
            ..Self::new(2 * self.slots.len())?
        };
        (self.slots.par_iter().filter_map(id_in)).for_each(|id| {
            larger.insert(id);
        });
        Ok(larger)
    }

    fn home(&self, id: u32) -> usize {
        hash::mix(u64::from(id) ^ self.key) as usize & (self.slots.len() - 1)
    }

    fn prefetch(&self, id: Option<&u32>) {
        if let Some(&id) = id {
            host_memory::prefetch(&self.slots[self.home(id)]);
        }
    }

    /// The slot that holds `id`, or else the empty one where it belongs.
    fn find(&self, id: u32) -> &AtomicU64 {
        let mut at = self.home(id);
        while id_in(&self.slots[at]).is_some_and(|other| other != id) {
            at = (at + 1) & (self.slots.len() - 1);
        }
        &self.slots[at]
    }

    /// Whether `id` is new.
    fn insert(&self, id: u32) -> bool {
        loop {
            let slot = self.find(id);
            if id_in(slot) == Some(id) {
                return false;
            }
            // Of the threads that found this slot empty, one gets it and the others look again.
            if (slot.compare_exchange(0, entry(id, 0), Relaxed, Relaxed)).is_ok() {
                return true;
            }
        }
    }

    /// How many of `ids` are new.
    fn insert_all(&self, ids: &[u32]) -> usize {
        let is_new = |&at: &usize| {
            self.prefetch(ids.get(at + LOOK_AHEAD));
            self.insert(ids[at])
        };
        (0..ids.len()).filter(is_new).count()
    }
}
