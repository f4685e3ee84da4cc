//! Gives each distinct id a provisional number, from many threads at once.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::{DefaultHashBuilder, HashTable};
use rayon::prelude::*;

use super::super::fault::Parsed;
use super::{Id, IdTable};
use crate::support::host_memory;
use crate::support::limits::check_vertex_count;

/// Enough that threads rarely wait, and that one table's growth is a small part of the memory.
const SHARDS: usize = 64;

/// An [`Id`] whose text lies in a buffer kept beside it.
#[derive(Clone, Copy)]
pub(super) struct Key {
    /// The integer in two's complement, or where the text starts.
    value: u64,
    /// The text's length, or one of the two marks below.
    length: u32,
    /// Once interned, the provisional number.
    number: u32,
}

impl Key {
    const UNSIGNED: u32 = u32::MAX;
    const NEGATIVE: u32 = u32::MAX - 1;

    /// Ids are shorter than a line or a Parquet value, so a length never equals a mark.
    #[inline]
    pub fn new(id: Id, buffer: &mut Vec<u8>) -> Self {
        let (value, length) = match id {
            Id::Unsigned(value) => (value, Self::UNSIGNED),
            Id::Negative(value) => (value as u64, Self::NEGATIVE),
            Id::Text(text) => {
                let start = buffer.len();
                buffer.extend_from_slice(text);
                (start as u64, text.len() as u32)
            }
        };
        Self {
            value,
            length,
            number: 0,
        }
    }

    #[inline]
    fn id<'a>(&self, buffer: &'a [u8]) -> Id<'a> {
        match self.length {
            Self::UNSIGNED => Id::Unsigned(self.value),
            Self::NEGATIVE => Id::Negative(self.value as i64),
            length => Id::Text(&buffer[self.value as usize..][..length as usize]),
        }
    }
}

/// The tables use a hash's lowest and highest bits.
fn shard_of(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

#[derive(Default)]
struct Shard {
    keys: HashTable<Key>,
    text: Vec<u8>,
}

pub(super) struct Interner {
    shards: Vec<Mutex<Shard>>,
    hasher: DefaultHashBuilder,
    count: AtomicU64,
}

impl Default for Interner {
    fn default() -> Self {
        Self {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            hasher: DefaultHashBuilder::default(),
            count: AtomicU64::new(0),
        }
    }
}

impl Interner {
    pub fn is_empty(&self) -> bool {
        self.count.load(Ordering::Relaxed) == 0
    }

    /// Writes the provisional number of each key, whose text lies in `text`.
    pub fn intern(&self, keys: &[Key], text: &[u8], numbers: &mut [u32]) -> Parsed<()> {
        // Grouping by shard takes each lock once.
        let group = |_| Vec::with_capacity(keys.len() / SHARDS * 5 / 4);
        let mut groups: Vec<Vec<(u64, usize)>> = (0..SHARDS).map(group).collect();
        for (position, key) in keys.iter().enumerate() {
            let hash = self.hasher.hash_one(key.id(text));
            groups[shard_of(hash)].push((hash, position));
        }
        let first =
            rayon::current_thread_index().unwrap_or(0) * SHARDS / rayon::current_num_threads();
        for index in (first..first + SHARDS).map(|index| index % SHARDS) {
            let mut shard = self.lock(index);
            for &(hash, position) in &groups[index] {
                numbers[position] = self.number(&mut shard, hash, keys[position].id(text))?;
            }
        }
        Ok(())
    }

    pub fn intern_one(&self, id: Id) -> Parsed<u32> {
        let hash = self.hasher.hash_one(id);
        self.number(&mut self.lock(shard_of(hash)), hash, id)
    }

    fn lock(&self, shard: usize) -> MutexGuard<'_, Shard> {
        (self.shards[shard].lock()).unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn number(&self, shard: &mut Shard, hash: u64, id: Id) -> Parsed<u32> {
        match shard.keys.find(hash, |key| key.id(&shard.text) == id) {
            Some(key) => Ok(key.number),
            None => self.insert(shard, hash, id),
        }
    }

    fn insert(&self, shard: &mut Shard, hash: u64, id: Id) -> Parsed<u32> {
        let number = self.count.fetch_add(1, Ordering::Relaxed);
        check_vertex_count(number + 1)?;
        if let Id::Text(text) = id {
            host_memory::reserve(&mut shard.text, text.len())?;
        }
        let key = Key {
            number: number as u32,
            ..Key::new(id, &mut shard.text)
        };
        let rehash = |key: &Key| self.hasher.hash_one(key.id(&shard.text));
        let doubled = 2 * shard.keys.allocation_size() as u64;
        (shard.keys.try_reserve(1, rehash)).map_err(|_| host_memory::refused(doubled))?;
        shard.keys.insert_unique(hash, key, rehash);
        Ok(key.number)
    }

    /// The ids in order, and for each provisional number the place of its id in that order.
    pub fn into_sorted(self) -> Parsed<(IdTable, Vec<u32>)> {
        let count = self.count.into_inner() as usize;
        let mut keys = Vec::new();
        host_memory::reserve(&mut keys, count)?;
        let mut text = Vec::new();
        for shard in self.shards {
            let shard = shard.into_inner().unwrap_or_else(PoisonError::into_inner);
            host_memory::reserve(&mut text, shard.text.len())?;
            keys.extend(shard.keys.iter().map(|key| Key {
                number: key.number,
                ..Key::new(key.id(&shard.text), &mut text)
            }));
        }
        keys.par_sort_unstable_by(|a, b| a.id(&text).cmp(&b.id(&text)));
        let mut vertices = host_memory::zeroed(count)?;
        for (vertex, key) in keys.iter().enumerate() {
            vertices[key.number as usize] = vertex as u32;
        }
        let table = IdTable::from_sorted(keys.iter().map(|key| key.id(&text)))?;
        Ok((table, vertices))
    }
}
