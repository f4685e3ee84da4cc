//! Ranks integers that lie too far apart for a bitmap.
//!
//! Nearly every look-up misses the cache. So the table is one flat array, whose slots can be
//! prefetched and lie in huge pages; a general hash table allows neither.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;
use rayon::prelude::*;

use crate::Result;
use crate::support::limits::check_vertex_count;
use crate::support::{hash, host_memory};

/// How many keys ahead a slot is prefetched.
const LOOK_AHEAD: usize = 16;
/// The slots that a thread takes at a time, when it goes through them all.
const STRETCH: usize = 1 << 14;

/// A key, and its rank in the high half of the last word. So one word holds a key of 32 bits too.
/// The key 0 marks an empty slot. It needs none, as it is in every set and has rank 0.
struct Slot<const WORDS: usize>([AtomicU64; WORDS]);

// SAFETY: zero bits are a valid `AtomicU64`, and a slot holds nothing else.
unsafe impl<const WORDS: usize> Zeroable for Slot<WORDS> {}

impl<const WORDS: usize> Slot<WORDS> {
    #[inline]
    fn key(&self) -> u64 {
        self.0[0].load(Relaxed) & (u64::MAX >> (32 * (2 - WORDS)))
    }
}

/// A set of keys of 32 bits for each of `WORDS`, which holds 0. It probes linearly over a power of
/// two of slots, never all taken.
pub(super) struct Table<const WORDS: usize> {
    slots: Vec<Slot<WORDS>>,
    len: usize,
    seed: u64,
}

impl<const WORDS: usize> Table<WORDS> {
    pub fn new(slot_count: usize) -> Result<Self> {
        Ok(Self {
            slots: host_memory::filled_with(slot_count, Slot::zeroed)?,
            len: 0,
            seed: RandomState::new().hash_one(()),
        })
    }

    /// How many keys may be inserted before [`after_adding`](Self::after_adding) is called: at
    /// least a quarter of the slots.
    pub fn room(&self) -> usize {
        self.slots.len() / 4 * 3 - self.len
    }

    /// Counts the keys that were new, and doubles the table if it is over half full.
    pub fn after_adding(mut self, added: usize) -> Result<Self> {
        self.len += added;
        check_vertex_count(self.len as u64 + 1)?;
        if self.len <= self.slots.len() / 2 {
            return Ok(self);
        }
        let larger = Self {
            len: self.len,
            seed: self.seed,
            ..Self::new(2 * self.slots.len())?
        };
        self.slots.par_chunks(STRETCH).for_each(|slots| {
            keys_in(slots).for_each(|key| _ = larger.insert(key));
        });
        Ok(larger)
    }

    /// How many of `keys` are new.
    pub fn insert_all(&self, keys: &[u64]) -> usize {
        let mut added = 0;
        self.for_each_prefetched(keys, |_, key| added += usize::from(self.insert(key)));
        added
    }

    /// The keys in ascending order. The table remembers the place of each.
    pub fn rank_keys(&self) -> Result<Vec<u64>> {
        let stretches = || self.slots.par_chunks(STRETCH);
        let counts: Vec<_> = stretches().map(|slots| keys_in(slots).count()).collect();
        let mut sorted = host_memory::zeroed(self.len + 1)?;
        let mut rest = &mut sorted[1..];
        let shares = (counts.iter()).map_while(|&count| rest.split_off_mut(..count));
        let shares: Vec<_> = shares.collect();
        stretches().zip(shares).for_each(|(slots, share)| {
            (share.iter_mut().zip(keys_in(slots))).for_each(|(place, key)| *place = key);
        });
        sorted.par_sort_unstable();

        (sorted[1..].par_chunks(STRETCH).enumerate()).for_each(|(stretch, keys)| {
            self.for_each_prefetched(keys, |at, key| {
                let (word, rank) = (&self.find(key).0[WORDS - 1], 1 + stretch * STRETCH + at);
                word.store(word.load(Relaxed) | (rank as u64) << 32, Relaxed);
            });
        });
        Ok(sorted)
    }

    /// Writes the place of each key, once they are ranked.
    pub fn look_up(&self, keys: &[u64], ranks: &mut [u32]) {
        self.for_each_prefetched(keys, |at, key| {
            ranks[at] = (self.find(key).0[WORDS - 1].load(Relaxed) >> 32) as u32;
        });
    }

    #[inline]
    fn for_each_prefetched(&self, keys: &[u64], mut each: impl FnMut(usize, u64)) {
        let prefetch = |&key: &u64| host_memory::prefetch(&self.slots[self.home(key)]);
        keys.iter().take(LOOK_AHEAD).for_each(prefetch);
        for (at, &key) in keys.iter().enumerate() {
            keys.get(at + LOOK_AHEAD).into_iter().for_each(prefetch);
            each(at, key);
        }
    }

    /// From the hash's highest bits, so that doubling writes the slots nearly in order.
    #[inline]
    fn home(&self, key: u64) -> usize {
        (hash::mix(key ^ self.seed) >> (u64::BITS - self.slots.len().ilog2())) as usize
    }

    /// The slot that holds `key`, or else the empty one where it belongs.
    #[inline]
    fn find(&self, key: u64) -> &Slot<WORDS> {
        let mut at = self.home(key);
        while ![key, 0].contains(&self.slots[at].key()) {
            at = (at + 1) & (self.slots.len() - 1);
        }
        &self.slots[at]
    }

    /// Whether `key` is new.
    #[inline]
    fn insert(&self, key: u64) -> bool {
        loop {
            let slot = &self.find(key).0[0];
            if key == 0 || slot.load(Relaxed) == key {
                return false;
            }
            // Of the threads that found this slot empty, one gets it and the others look again.
            if slot.compare_exchange(0, key, Relaxed, Relaxed).is_ok() {
                return true;
            }
        }
    }
}

fn keys_in<const WORDS: usize>(slots: &[Slot<WORDS>]) -> impl Iterator<Item = u64> {
    slots.iter().map(Slot::key).filter(|&key| key != 0)
}
