//! A sorted list of ids, laid out as a `.gbfs` file holds it.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::super::fault::Parsed;
use super::Id;
use crate::graph::Storage;
use crate::support::host_memory;

/// Strictly ascending ids: the negative integers, the others, then the texts.
#[derive(Clone)]
pub(in crate::io) struct IdTable {
    /// In two's complement.
    pub integers: Storage<'static, u64>,
    pub negative_count: usize,
    /// Where each text ends in `text`.
    pub text_ends: Storage<'static, u64>,
    pub text: Storage<'static, u8>,
}

impl IdTable {
    pub(super) fn from_unsigned(integers: Vec<u64>) -> Self {
        Self {
            integers: Storage::shared(integers),
            negative_count: 0,
            text_ends: Storage::Borrowed(&[]),
            text: Storage::Borrowed(&[]),
        }
    }

    pub(super) fn from_sorted<'a>(ids: impl Iterator<Item = Id<'a>>) -> Parsed<Self> {
        let (mut integers, mut text_ends, mut text) = (Vec::new(), Vec::new(), Vec::new());
        let mut negative_count = 0;
        for id in ids {
            let (column, value) = match id {
                Id::Negative(value) => (&mut integers, value as u64),
                Id::Unsigned(value) => (&mut integers, value),
                Id::Text(spelling) => {
                    host_memory::reserve(&mut text, spelling.len())?;
                    text.extend_from_slice(spelling);
                    (&mut text_ends, text.len() as u64)
                }
            };
            host_memory::reserve(column, 1)?;
            column.push(value);
            negative_count += usize::from(matches!(id, Id::Negative(_)));
        }
        Ok(Self {
            negative_count,
            text_ends: Storage::shared(text_ends),
            text: Storage::shared(text),
            ..Self::from_unsigned(integers)
        })
    }

    /// Checks a table that came from a file.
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
        let (mut low, mut high) = (0, self.len());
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
