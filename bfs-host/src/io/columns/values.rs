//! What the first values of columns say.

use std::collections::HashSet;

use super::super::ids::Id;
use super::super::text::{is_missing, is_number, unsigned};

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

    pub fn name(self) -> &'static str {
        match self {
            Self::Integers => "integers",
            Self::Fractions => "fractions",
            Self::Times => "times",
            Self::Text => "text",
        }
    }
}

/// The first values of one column, less the missing ones.
pub(in crate::io) struct Values {
    in_order: Vec<Vec<u8>>,
    distinct: HashSet<Vec<u8>>,
}

impl Values {
    pub fn new<'a>(values: impl Iterator<Item = &'a [u8]>) -> Self {
        let present = values.filter(|value| !is_missing(value));
        let in_order: Vec<_> = present.map(<[u8]>::to_vec).collect();
        Self {
            distinct: in_order.iter().cloned().collect(),
            in_order,
        }
    }

    /// The kind that holds all the values, if there are any.
    pub fn kind(&self) -> Option<Kind> {
        // Seconds or milliseconds since 1970, from 1995 to 2033.
        let is_time = |value: &Vec<u8>| {
            let is_within = |seconds| (800_000_000..2_000_000_000).contains(&seconds);
            unsigned(value).is_some_and(|time| is_within(time) || is_within(time / 1000))
        };
        let kinds = self.in_order.iter().map(|value| Kind::of(value));
        let kind = kinds.reduce(|all, kind| match (all, kind) {
            _ if all == kind => all,
            (Kind::Integers | Kind::Fractions, Kind::Integers | Kind::Fractions) => Kind::Fractions,
            _ => Kind::Text,
        })?;
        let are_times = self.in_order.iter().all(is_time);
        Some(if are_times { Kind::Times } else { kind })
    }

    pub fn are_distinct(&self) -> bool {
        self.distinct.len() == self.in_order.len()
    }

    /// Whether they ascend, if they are integers.
    pub fn is_sorted(&self) -> bool {
        self.in_order.is_sorted_by_key(|value| unsigned(value))
    }

    /// Whether many integers only ever grow, as the keys of a table with deleted rows do.
    pub fn are_keys(&self) -> bool {
        self.in_order.len() >= MANY_ROWS
            && self.kind() == Some(Kind::Integers)
            && self.are_distinct()
            && self.is_sorted()
    }

    /// Whether each is one more than the last.
    pub fn count_rows(&self) -> bool {
        let follows = |pair: &[Vec<u8>]| {
            let step = unsigned(&pair[0]).zip(unsigned(&pair[1]));
            step.is_some_and(|(last, next)| next.checked_sub(last) == Some(1))
        };
        self.in_order.len() >= MIN_ROWS && self.in_order.windows(2).all(follows)
    }

    /// Whether these are a few words, each used often, where `other` has many.
    pub fn are_labels_beside(&self, other: &Self) -> bool {
        self.in_order.len() >= MIN_ROWS && 2 * self.distinct.len() <= other.distinct.len()
    }

    pub fn may_be_ids_beside(&self, others: [&Self; 2]) -> bool {
        self.distinct.len() >= MIN_ROWS
            && matches!(self.kind(), Some(Kind::Integers | Kind::Text))
            && !others.iter().any(|other| self.are_labels_beside(other))
    }

    pub fn overlap(&self, other: &Self) -> bool {
        !self.distinct.is_disjoint(&other.distinct)
    }

    /// Whether both name the same things. A few small integers are in any two columns by chance.
    pub fn overlap_clearly(&self, other: &Self) -> bool {
        let shared = self.distinct.intersection(&other.distinct).count();
        let most = self.distinct.len().max(other.distinct.len());
        shared > 0 && self.kind() == Some(Kind::Text) || shared > 1 && 4 * shared >= most
    }

    /// Whether these integers are far smaller or larger than those of two columns that are alike.
    pub fn is_out_of_scale_with(&self, pair: [&Self; 2]) -> bool {
        let bits = |column: &Self| {
            let numbers = column.in_order.iter().map(|value| unsigned(value));
            let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
            // The first values of a sorted column say nothing of its range.
            let highest = numbers.iter().max().filter(|_| !column.is_sorted())?;
            highest.checked_ilog2()
        };
        let [Some(own), Some(a), Some(b)] = [self, pair[0], pair[1]].map(bits) else {
            return false;
        };
        a.abs_diff(b) <= 1 && own.abs_diff(a) >= 4
    }

    /// The share of their values that both have.
    pub fn likeness(&self, other: &Self) -> f64 {
        let shared = self.distinct.intersection(&other.distinct).count();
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
