//! A sorted list of ids, laid out as a `.gbfs` file holds it.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::Id;
use crate::Result;
use crate::graph::Storage;
use crate::support::host_memory;

/// Strictly ascending ids: the negative integers, the others, then the texts.
#[derive(Clone)]
pub(crate) struct IdTable {
    /// In two's complement.
    pub integers: Storage<'static, u64>,
    pub negative_count: usize,
    /// Where each text ends in `text`.
    pub text_ends: Storage<'static, u64>,
    pub text: Storage<'static, u8>,
}

impl IdTable {
    pub(super) fn of_integers(integers: Vec<u64>, negative_count: usize) -> Self {
        Self {
            integers: Storage::shared(integers),
            negative_count,
            text_ends: Storage::Borrowed(&[]),
            text: Storage::Borrowed(&[]),
        }
    }

    pub(super) fn with_texts<T: Sync>(
        self,
        sorted: &[T],
        text_of: fn(&T) -> &[u8],
    ) -> Result<Self> {
        const COPIED_TOGETHER: usize = 1 << 12;
        let (mut text_ends, mut end) = (host_memory::with_capacity(sorted.len())?, 0);
        for entry in sorted {
            end += text_of(entry).len();
            text_ends.push(end as u64);
        }
        let mut text = host_memory::zeroed(end)?;
        let mut rest = &mut text[..];
        let shares = text_ends.chunks(COPIED_TOGETHER).map_while(|ends| {
            let start = end - rest.len();
            rest.split_off_mut(..*ends.last()? as usize - start)
        });
        let shares: Vec<_> = shares.collect();
        (sorted.par_chunks(COPIED_TOGETHER).zip(shares)).for_each(|(entries, mut share)| {
            for text in entries.iter().map(text_of) {
                let place;
                (place, share) = share.split_at_mut(text.len());
                place.copy_from_slice(text);
            }
        });
        Ok(Self {
            text_ends: Storage::shared(text_ends),
            text: Storage::shared(text),
            ..self
        })
    }

    /// Checks a table that came from a file.
    #[cfg(feature = "formats")]
    pub fn is_valid(&self) -> bool {
        let (negative, unsigned) = self.integers.split_at(self.negative_count);
        let ascending = |values: &[u64]| values.is_sorted_by(|a, b| a < b);
        let texts = self.integers.len()..self.len();
        let is_good_text = |index: usize| match self.get(index) {
            id @ Id::Text(text) => {
                Id::spelt(text) == id
                    && str::from_utf8(text).is_ok()
                    && (index == 0 || self.get(index - 1) < id)
            }
            _ => false,
        };
        ascending(negative)
            && negative.first().is_none_or(|&lowest| (lowest as i64) < 0)
            && ascending(unsigned)
            && ascending(&self.text_ends)
            && self.text_ends.last().copied().unwrap_or(0) == self.text.len() as u64
            && texts.into_par_iter().all(is_good_text)
    }

    pub fn len(&self) -> usize {
        self.integers.len() + self.text_ends.len()
    }

    pub fn get(&self, index: usize) -> Id<'_> {
        match index.checked_sub(self.integers.len()) {
            None if index < self.negative_count => Id::Negative(self.integers[index] as i64),
            None => Id::Unsigned(self.integers[index]),
            Some(index) => {
                let start = index
                    .checked_sub(1)
                    .map_or(0, |before| self.text_ends[before]);
                Id::Text(&self.text[start as usize..self.text_ends[index] as usize])
            }
        }
    }

    pub fn find(&self, id: Id) -> Option<usize> {
        let (negative, unsigned) = self.integers.split_at(self.negative_count);
        match id {
            Id::Negative(value) => negative.binary_search(&(value as u64)).ok(),
            Id::Unsigned(value) => Some(negative.len() + unsigned.binary_search(&value).ok()?),
            Id::Text(_) => self.find_text(id),
        }
    }

    fn find_text(&self, id: Id) -> Option<usize> {
        let (mut low, mut high) = (self.integers.len(), self.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.get(middle).cmp(&id) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => high = middle,
            }
        }
        None
    }
}
