//! Gives each distinct id a provisional number, from many threads at once.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hasher};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Zeroable;
use foldhash::quality::RandomState;
use rayon::prelude::*;

use super::{Id, IdTable, Ids};
use crate::support::host_memory;
use crate::support::limits::check_vertex_count;
use crate::{Error, Result};

/// Enough that threads rarely meet, and that one table's growth is a small part of the memory.
const SHARDS: usize = 128;
const MIN_SLOTS: usize = 8;
/// How many ids have their slots, and then their texts, fetched from memory together.
const FETCHED_TOGETHER: usize = 32;
/// A shard takes so many numbers at a time, so that threads rarely meet at the counter.
const NUMBERS_AT_A_TIME: u64 = 64;
const MAX_TEXT_BYTES: usize = 1 << 31;

/// An interned id. All zeros is an empty slot.
#[derive(Clone, Copy, Zeroable)]
struct Slot {
    /// An integer in two's complement; or where a text starts, below some bits of its hash.
    value: u64,
    /// One of the marks below, or `TEXT` plus the text's length.
    kind: u32,
    number: u32,
}

impl Slot {
    const EMPTY: u32 = 0;
    const NEGATIVE: u32 = 1;
    const UNSIGNED: u32 = 2;
    const TEXT: u32 = 3;
    /// The bits of `value` that say where a text starts.
    const START: u64 = (1 << 44) - 1;

    /// The slot of `id`, but for its number and the start of its text.
    #[inline]
    fn like(id: Id, hash: u64) -> Self {
        let (value, kind) = match id {
            Id::Negative(value) => (value as u64, Self::NEGATIVE),
            Id::Unsigned(value) => (value, Self::UNSIGNED),
            Id::Text(text) => {
                let length = text.len().min(MAX_TEXT_BYTES + 1) as u32;
                (hash & !Self::START, Self::TEXT + length)
            }
        };
        let number = 0;
        Self {
            value,
            kind,
            number,
        }
    }

    #[inline]
    fn id<'a>(&self, text: &'a [u8]) -> Id<'a> {
        match self.kind {
            Self::NEGATIVE => Id::Negative(self.value as i64),
            Self::UNSIGNED => Id::Unsigned(self.value),
            kind => {
                let start = (self.value & Self::START) as usize;
                Id::Text(&text[start..][..(kind - Self::TEXT) as usize])
            }
        }
    }
}

/// A table with linear probing over a power of two of slots, at most three quarters taken.
struct Shard {
    slots: Vec<Slot>,
    len: usize,
    text: Vec<u8>,
    unused_numbers: Range<u32>,
}

fn shard_of(hash: u64) -> usize {
    hash as usize % SHARDS
}

impl Shard {
    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash as usize / SHARDS) & (self.slots.len() - 1)
    }

    /// The first slot from the hash's home on that is empty, or that `accept` takes.
    #[inline]
    fn probe(&self, hash: u64, accept: impl Fn(&Slot) -> bool) -> usize {
        let mut at = self.home(hash);
        while self.slots[at].kind != Slot::EMPTY && !accept(&self.slots[at]) {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    /// Prefetches the text that most likely has this hash.
    #[inline]
    fn prefetch_text(&self, hash: u64) {
        let slot = &self.slots[self.probe(hash, |slot| slot.value ^ hash <= Slot::START)];
        host_memory::prefetch((self.text.as_ptr()).wrapping_add((slot.value & Slot::START) as _));
    }

    fn taken(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.kind != Slot::EMPTY)
    }
}

/// Keeps each lock in cache lines of its own.
#[repr(align(128))]
struct Locked(Mutex<Shard>);

pub(crate) struct Interner {
    shards: Vec<Locked>,
    hasher: RandomState,
    /// How many numbers the shards have taken.
    count: AtomicU64,
}

impl Default for Interner {
    fn default() -> Self {
        let shard = |_| Shard {
            slots: vec![Slot::zeroed(); MIN_SLOTS],
            len: 0,
            text: Vec::new(),
            unused_numbers: 0..0,
        };
        Self {
            shards: (0..SHARDS).map(shard).map(Mutex::new).map(Locked).collect(),
            hasher: RandomState::default(),
            count: AtomicU64::new(0),
        }
    }
}

impl Interner {
    #[cfg(feature = "formats")]
    pub fn is_empty(&self) -> bool {
        self.count.load(Relaxed) == 0
    }

    /// Writes the provisional number of the id at each position of `numbers`.
    pub fn intern<'a>(&self, id_at: impl Fn(usize) -> Id<'a>, numbers: &mut [u32]) -> Result<()> {
        // Grouping by shard takes each lock once.
        let group = |_| Vec::with_capacity(numbers.len() / SHARDS * 11 / 8);
        let mut groups: Vec<Vec<(u64, usize)>> = (0..SHARDS).map(group).collect();
        for position in 0..numbers.len() {
            let hash = self.hash(id_at(position));
            groups[shard_of(hash)].push((hash, position));
        }
        let thread = rayon::current_thread_index().unwrap_or(0);
        let mut waiting: VecDeque<_> = (0..SHARDS).map(|index| (index, false)).collect();
        waiting.rotate_left(thread * SHARDS / rayon::current_num_threads());
        waiting.retain(|&(index, _)| !groups[index].is_empty());
        while let Some((index, was_busy)) = waiting.pop_front() {
            let mut shard = match self.shards[index].0.try_lock() {
                Ok(shard) => shard,
                Err(_) if was_busy => self.lock(index),
                Err(_) => {
                    waiting.push_back((index, true));
                    continue;
                }
            };
            for some in groups[index].chunks(FETCHED_TOGETHER) {
                for &(hash, _) in some {
                    host_memory::prefetch(&shard.slots[shard.home(hash)]);
                }
                if !shard.text.is_empty() {
                    some.iter().for_each(|&(hash, _)| shard.prefetch_text(hash));
                }
                for &(hash, position) in some {
                    numbers[position] = self.number(&mut shard, hash, id_at(position))?;
                }
            }
        }
        Ok(())
    }

    #[cfg(feature = "formats")]
    pub fn intern_one(&self, id: Id) -> Result<u32> {
        let hash = self.hash(id);
        self.number(&mut self.lock(shard_of(hash)), hash, id)
    }

    #[inline]
    fn hash(&self, id: Id) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        match id {
            Id::Negative(value) => hasher.write_i64(value),
            Id::Unsigned(value) => hasher.write_u64(value),
            Id::Text(text) => hasher.write(text),
        }
        hasher.finish()
    }

    fn lock(&self, shard: usize) -> MutexGuard<'_, Shard> {
        (self.shards[shard].0.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn number(&self, shard: &mut Shard, hash: u64, id: Id) -> Result<u32> {
        let like = Slot::like(id, hash);
        let at = shard.probe(hash, |slot| {
            slot.kind == like.kind
                && slot.value ^ like.value <= Slot::START
                && slot.id(&shard.text) == id
        });
        if shard.slots[at].kind == Slot::EMPTY {
            return self.insert(shard, at, like, id);
        }
        Ok(shard.slots[at].number)
    }

    fn insert(&self, shard: &mut Shard, at: usize, mut slot: Slot, id: Id) -> Result<u32> {
        if let Id::Text(text) = id {
            if text.len() > MAX_TEXT_BYTES {
                return Err(Error::TooLarge {
                    what: "bytes in one id",
                    count: text.len() as u64,
                    limit: MAX_TEXT_BYTES as u64,
                });
            }
            host_memory::reserve(&mut shard.text, text.len())?;
            slot.value |= shard.text.len() as u64;
            shard.text.extend_from_slice(text);
        }
        if shard.unused_numbers.is_empty() {
            shard.unused_numbers = self.take_numbers()?;
        }
        slot.number = shard.unused_numbers.start;
        shard.unused_numbers.start += 1;
        shard.slots[at] = slot;
        shard.len += 1;
        if shard.len > shard.slots.len() / 4 * 3 {
            let doubled = host_memory::zeroed(2 * shard.slots.len())?;
            let slots = std::mem::replace(&mut shard.slots, doubled);
            for slot in slots.into_iter().filter(|slot| slot.kind != Slot::EMPTY) {
                let at = shard.probe(self.hash(slot.id(&shard.text)), |_| false);
                shard.slots[at] = slot;
            }
        }
        Ok(slot.number)
    }

    fn take_numbers(&self) -> Result<Range<u32>> {
        // Long before the limit, numbers go singly, so that none is left unused to count towards it.
        let taken = match self.count.load(Relaxed) >> 31 {
            0 => NUMBERS_AT_A_TIME,
            _ => 1,
        };
        let first = self.count.fetch_add(taken, Relaxed);
        Ok(first as u32..check_vertex_count(first + taken)?)
    }

    /// The ids, and the vertex of each provisional number.
    pub fn into_sorted(self) -> Result<(Ids, Vec<u32>)> {
        let unlock = |shard: Locked| shard.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let shards: Vec<_> = self.shards.into_iter().map(unlock).collect();
        let mut integers = gather(&shards, |slot, _| (slot.kind < Slot::TEXT).then_some(*slot))?;
        integers.par_sort_unstable_by_key(|slot| (slot.kind, slot.value));
        let mut texts = gather(&shards, |slot, text| match slot.id(text) {
            Id::Text(text) => Some((0, text, slot.number)),
            _ => None,
        })?;
        sort_texts(&mut texts);

        let mut vertices = host_memory::zeroed(self.count.into_inner() as usize)?;
        let numbers = integers.iter().map(|slot| slot.number);
        for (number, vertex) in numbers.chain(texts.iter().map(|text| text.2)).zip(0..) {
            vertices[number as usize] = vertex;
        }
        let mut values = host_memory::with_capacity(integers.len())?;
        values.par_extend(integers.par_iter().map(|slot| slot.value));
        let negative_count = integers.partition_point(|slot| slot.kind == Slot::NEGATIVE);
        let table = IdTable::of_integers(values, negative_count);
        let table = table.with_texts(&texts, |text| text.1)?;
        Ok((Ids::from_table(table), vertices))
    }
}

/// What `pick` makes of the slots that it takes, in no order.
fn gather<'a, T: Send>(
    shards: &'a [Shard],
    pick: impl Fn(&Slot, &'a [u8]) -> Option<T> + Sync,
) -> Result<Vec<T>> {
    let picked = |shard: &'a Shard| shard.taken().filter_map(|slot| pick(slot, &shard.text));
    let count = shards.par_iter().map(|shard| picked(shard).count()).sum();
    let mut all = host_memory::with_capacity(count)?;
    // A few shards at a time, as rayon holds a copy of what it cannot count beforehand.
    for some in shards.chunks(SHARDS / 8) {
        all.par_extend(some.par_iter().flat_map_iter(picked));
    }
    Ok(all)
}

/// Puts the first bytes that tell the texts apart into each entry, where they settle most
/// comparisons without a miss of the cache.
fn sort_texts(texts: &mut [(u64, &[u8], u32)]) {
    let Some(&(_, first, _)) = texts.first() else {
        return;
    };
    let shared_by = |text: &[u8]| text.iter().zip(first).take_while(|(a, b)| a == b).count();
    let shared = texts.par_iter().map(|text| shared_by(text.1)).min();
    texts.par_iter_mut().for_each(|(head, text, _)| {
        let bytes = text.iter().skip(shared.unwrap_or(0)).chain(&[0; 8]).take(8);
        *head = bytes.fold(0, |head, &byte| head << 8 | u64::from(byte));
    });
    texts.par_sort_unstable();
}
