//! A set of vertices that threads can share.

use super::host_memory;
use crate::Result;
use rayon::prelude::*;
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Bit `v % 64` of word `v / 64` stands for vertex `v`. Access is relaxed, so threads that must see
/// each other's changes synchronise in some other way.
pub(crate) struct Bitmap(Vec<AtomicU64>);

impl Bitmap {
    pub fn new(vertex_count: u32) -> Result<Self> {
        host_memory::zeroed(vertex_count.div_ceil(64) as usize).map(Self)
    }

    /// The vertices for which `is_member` holds.
    pub fn from_fn(vertex_count: u32, is_member: impl Fn(u32) -> bool + Sync) -> Result<Self> {
        let mut bitmap = Self::new(vertex_count)?;
        let words = bitmap.0.par_iter_mut().enumerate().with_min_len(64);
        words.for_each(|(index, word)| {
            let first = index as u32 * 64;
            for vertex in first..vertex_count.min(first + 64) {
                *word.get_mut() |= u64::from(is_member(vertex)) << (vertex % 64);
            }
        });
        Ok(bitmap)
    }

    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.0[index].load(Relaxed)
    }

    #[inline]
    pub fn set_word(&self, index: usize, bits: u64) {
        self.0[index].store(bits, Relaxed);
    }

    /// As `insert`, but faster, while no other thread changes the set.
    #[inline]
    pub fn insert_alone(&self, vertex: u32) -> bool {
        let (word, bit) = (&self.0[vertex as usize / 64], 1 << (vertex % 64));
        let bits = word.load(Relaxed);
        if bits & bit == 0 {
            word.store(bits | bit, Relaxed);
        }
        bits & bit == 0
    }

    #[inline]
    pub fn contains(&self, vertex: u32) -> bool {
        self.0[vertex as usize / 64].load(Relaxed) >> (vertex % 64) & 1 != 0
    }

    /// Returns true to the one thread that added `vertex`.
    #[inline]
    pub fn insert(&self, vertex: u32) -> bool {
        let (word, bit) = (&self.0[vertex as usize / 64], 1 << (vertex % 64));
        word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
    }
}

/// The vertices that `bits` stands for as word `index` of a bitmap.
#[inline]
pub(crate) fn ones(index: usize, mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(index as u32 * 64 + bit)
    })
}
