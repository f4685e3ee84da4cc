//! What the first values of columns say.

use std::collections::HashSet;

use crate::io::ids::Id;
use crate::io::text::{is_missing, is_number, is_year, unsigned};

/// Fewer rows than this have any pattern by chance.
const MIN_ROWS: usize = 3;
/// In fewer rows, the sources may all differ by chance.
pub(in crate::io) const MANY_ROWS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::io) enum Kind {
    Integers,
    Fractions,
    Times,
    Text,
}

impl Kind {
    pub fn of(value: &[u8]) -> Self {
        let is_digits = |digits: &[u8]| unsigned(digits).is_some();
        match value {
            [year @ .., b'-' | b'/', _, _, b'-' | b'/', _, _] if is_digits(year) => Self::Times,
            [_, _, _, _, b'-', _, _, b'-', _, _, b' ' | b'T', ..] => Self::Times,
            _ if Id::whole_number(value).is_some() => Self::Integers,
            _ if is_number(value) => Self::Fractions,
            _ => Self::Text,
        }
    }
}

/// The first values of one column, less the missing ones.
pub(in crate::io) struct Values {
    pub(super) distinct: HashSet<Vec<u8>>,
    pub(super) count: usize,
    /// All of them in order if they are integers from 0 up, and else none.
    pub(super) integers: Vec<u64>,
}

impl Values {
    pub fn new<'a>(values: impl Iterator<Item = &'a [u8]>) -> Self {
        let present: Vec<_> = values.filter(|value| !is_missing(value)).collect();
        let integer = |value: &&[u8]| u64::try_from(Id::whole_number(value)?.integer()?).ok();
        let integers: Option<_> = present.iter().map(integer).collect();
        Self {
            distinct: present.iter().map(|value| value.to_vec()).collect(),
            count: present.len(),
            integers: integers.unwrap_or_default(),
        }
    }

    /// The kind that holds all the values, if there are any.
    pub fn kind(&self) -> Option<Kind> {
        // Seconds or milliseconds since 1970, from 1995 to 2033.
        let is_within = |seconds| (800_000_000..2_000_000_000).contains(&seconds);
        let is_time = |&time: &u64| is_within(time) || is_within(time / 1000);
        if !self.integers.is_empty() && self.integers.iter().all(is_time) {
            return Some(Kind::Times);
        }
        self.iter()
            .map(Kind::of)
            .reduce(|all, kind| match (all, kind) {
                _ if all == kind => all,
                (Kind::Integers | Kind::Fractions, Kind::Integers | Kind::Fractions) => {
                    Kind::Fractions
                }
                _ => Kind::Text,
            })
    }

    pub fn are_numbers(&self) -> bool {
        matches!(self.kind(), Some(Kind::Integers | Kind::Fractions))
    }

    pub fn are_distinct(&self) -> bool {
        self.distinct.len() == self.count
    }

    fn are_consecutive(&self) -> bool {
        (self.integers).is_sorted_by(|a, b| b.checked_sub(*a) == Some(1))
    }

    /// Whether each is one more than the last, in too many rows for chance.
    pub fn count_rows(&self) -> bool {
        self.integers.len() >= MIN_ROWS && self.are_consecutive()
    }

    /// Whether these count up from 0 or 1, however few they are.
    pub fn are_positions(&self) -> bool {
        matches!(self.integers.first(), Some(0 | 1)) && self.are_consecutive()
    }

    /// Whether these may number or time the rows, as `other` does not: they count, tick, are years,
    /// or never repeat.
    pub fn may_be_keys_beside(&self, other: &Self) -> bool {
        let rises = self
            .integers
            .windows(2)
            .map(|pair| pair[1].abs_diff(pair[0]));
        let step = rises.filter(|&rise| rise != 0).min().unwrap_or(1);
        let is_on_beat = |value: &u64| value % step == self.integers[0] % step;
        let are_ticks = step >= 5
            && self.integers.iter().all(is_on_beat)
            && !other.integers.iter().all(is_on_beat);
        let are_apart = self.are_distinct() && !self.overlap(other);
        let are_rising = self.integers.is_sorted() && self.distinct.len() > MIN_ROWS;
        let other_repeats = self.count >= MANY_ROWS && 4 * other.distinct.len() <= 3 * other.count;
        self.count_rows()
            || self.are_dates() && !other.are_dates()
            || are_rising && (are_ticks || are_apart)
            || self.are_distinct() && other_repeats
    }

    /// Whether these are all dates, or all years.
    pub fn are_dates(&self) -> bool {
        self.count > 0
            && (self.iter()).all(|value| Kind::of(value) == Kind::Times || is_year(value))
    }

    /// Whether these may be the sources of a path or a tree, before its targets and its weights.
    pub fn may_be_sources_of(&self, second: &Self, third: &Self) -> bool {
        let own = self.likeness(second);
        let are_telling = own >= 0.5 || self.count < MANY_ROWS || third.are_labels_beside(second);
        are_telling && own > 3.0 * second.likeness(third)
    }

    /// Whether these are many of the `children`, and each is less than its own child.
    pub fn may_be_parents_of(&self, children: &Self) -> bool {
        let mut rows = self.integers.iter().zip(&children.integers);
        self.shared(children).count() > MANY_ROWS / 2 && rows.all(|(parent, child)| parent < child)
    }

    /// Whether these are a few words, each used often, where `other` has many.
    pub fn are_labels_beside(&self, other: &Self) -> bool {
        self.count >= MIN_ROWS && 2 * self.distinct.len() <= other.distinct.len()
    }

    /// Whether both may hold the ids of one graph.
    pub fn may_pair_with(&self, other: &Self) -> bool {
        let may_be_ids = matches!(self.kind(), Some(Kind::Integers | Kind::Text));
        self.overlap(other) || may_be_ids && self.kind() == other.kind()
    }

    pub fn shared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a [u8]> {
        self.iter().filter(|value| other.distinct.contains(*value))
    }

    pub fn overlap(&self, other: &Self) -> bool {
        self.shared(other).next().is_some()
    }

    /// The share of their values that both have.
    pub fn likeness(&self, other: &Self) -> f64 {
        let shared = self.shared(other).count();
        shared as f64 / self.distinct.union(&other.distinct).count().max(1) as f64
    }

    /// Whether there is more than one, and none is a dictionary.
    pub fn are_many(&self) -> bool {
        self.distinct.len() > 1 && !self.iter().any(|value| value.starts_with(b"{"))
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.distinct.iter().map(Vec::as_slice)
    }
}
