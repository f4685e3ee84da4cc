//! What the first values of columns say.

use std::collections::HashSet;

use crate::io::ids::Id;
use crate::io::text::{is_missing, is_number, is_year, unsigned, words};

/// Fewer rows than this have any pattern by chance.
pub(in crate::io) const MIN_ROWS: usize = 3;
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
    /// The kind that holds them all, if there are any.
    pub kind: Option<Kind>,
    pub(super) in_order: Vec<Vec<u8>>,
    pub(super) distinct: HashSet<Vec<u8>>,
    /// All of them in order if they are integers, and else none.
    pub(super) integers: Vec<i128>,
}

impl Values {
    pub fn new<'a>(values: impl Iterator<Item = &'a [u8]>) -> Self {
        use Kind::*;
        let present: Vec<_> = values.filter(|value| !is_missing(value)).collect();
        let integer = |value: &&[u8]| Id::whole_number(value)?.integer();
        let integers: Vec<_> = Option::from_iter(present.iter().map(integer)).unwrap_or_default();
        let both = |a, b| match (a, b) {
            _ if a == b => a,
            (Integers | Fractions, Integers | Fractions) => Fractions,
            _ => Text,
        };
        let kind = present.iter().map(|value| Kind::of(value)).reduce(both);
        // Seconds or milliseconds since 1970, from 1995 to 2033.
        let is_within = |seconds| (800_000_000..2_000_000_000).contains(&seconds);
        let is_time = |&time: &i128| is_within(time) || is_within(time / 1000);
        let are_times = !integers.is_empty() && integers.iter().all(is_time);
        Self {
            kind: if are_times { Some(Times) } else { kind },
            in_order: present.iter().map(|value| value.to_vec()).collect(),
            distinct: present.iter().map(|value| value.to_vec()).collect(),
            integers,
        }
    }

    pub fn len(&self) -> usize {
        self.in_order.len()
    }

    pub fn are_numbers(&self) -> bool {
        matches!(self.kind, Some(Kind::Integers | Kind::Fractions))
    }

    pub fn are_distinct(&self) -> bool {
        self.distinct.len() == self.len()
    }

    /// Whether there is more than one value, and none is a dictionary.
    pub fn vary(&self) -> bool {
        self.distinct.len() > 1 && !self.iter().any(|value| value.starts_with(b"{"))
    }

    /// Whether these may number or time the rows, as the `next` do not.
    pub fn may_be_keys(&self, next: &Self) -> bool {
        let repeats = self.len() > 4 && 4 * next.distinct.len() <= 3 * self.len();
        let rises = self.integers.len() >= MIN_ROWS && self.integers.is_sorted();
        self.are_dates() && !next.are_dates() || self.are_distinct() && (rises || repeats)
    }

    /// Whether these count up from 0 or 1, however few they are.
    pub fn are_positions(&self) -> bool {
        let starts = matches!(self.integers.first(), Some(0 | 1));
        starts && self.integers.is_sorted_by(|a, b| a + 1 == *b)
    }

    /// Whether these are all dates, years, months or times of day.
    pub fn are_dates(&self) -> bool {
        let is_date = |value: &[u8]| match value {
            [.., b' ', _, _, _, _] => words(value).take(3).any(is_year),
            [hour @ .., b':', _, _, b':', _, _] | [hour @ .., b':', _, _] if hour.len() < 3 => true,
            [year @ .., b'-', _, _] | year => is_year(year) || Kind::of(value) == Kind::Times,
        };
        self.kind.is_some() && self.iter().all(is_date)
    }

    /// Whether each is the target of the row before, as along a path or a ring.
    pub fn follow(&self, targets: &Self) -> bool {
        let (rows, sources) = (self.len(), self.in_order.iter().skip(1));
        rows > 1 && targets.are_distinct() && sources.eq(targets.in_order.iter().take(rows - 1))
    }

    /// Whether none is above the one beside it, as in a tree, or in ranges that may be open.
    pub fn are_below(&self, other: &Self) -> bool {
        (self.integers.iter().zip(&other.integers)).all(|(own, other)| own <= other || *other <= 0)
    }

    /// Whether these are a few values, each used often, where `other` has many.
    pub fn are_labels_beside(&self, other: &Self) -> bool {
        self.len() >= MIN_ROWS && 2 * self.distinct.len() <= other.distinct.len()
    }

    /// Whether both may hold the ids of one graph.
    pub fn may_pair_with(&self, other: &Self) -> bool {
        let may_be_ids = matches!(self.kind, Some(Kind::Integers | Kind::Text));
        self.overlap(other) || may_be_ids && self.kind == other.kind
    }

    pub fn shared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a [u8]> {
        self.iter().filter(|value| other.distinct.contains(*value))
    }

    pub fn overlap(&self, other: &Self) -> bool {
        !self.distinct.is_disjoint(&other.distinct)
    }

    /// The share of their values that both have.
    pub fn likeness(&self, other: &Self) -> f64 {
        let all = self.distinct.union(&other.distinct).count();
        self.shared(other).count() as f64 / all.max(1) as f64
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.distinct.iter().map(Vec::as_slice)
    }
}
