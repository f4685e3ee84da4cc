//! Whether a later column could take the place of one of the first two, going by the values.

use super::SAMPLE_ROWS;
use super::values::{Kind, MANY_ROWS, Values};

/// The first two columns of a table whose ends have no usual names.
pub(super) struct Leading {
    pub first: Values,
    pub second: Values,
    /// Under a header, the columns may come in any order. With none, the ends come first by custom.
    pub has_header: bool,
}

impl Leading {
    /// Whether `third` may be an end, in place of one of these.
    pub fn has_rival(&self, third: &Values) -> bool {
        let Self { first, second, .. } = self;
        let (own, rival) = (first.likeness(second), second.likeness(third));
        let are_weights = third.are_labels_beside(second) || !third.are_many();
        if !second.may_pair_with(third) {
            false
        } else if second.kind() == Some(Kind::Text) {
            // Unlike small integers, a name is never in two columns by chance.
            let are_labels = !third.are_many() || are_weights && first.count >= MANY_ROWS;
            own <= 2.0 * rival && !(are_labels && rival == 0.0)
        } else if self.may_be_keys() {
            // So may the sources of a path, or those of a tree before a few weights.
            let is_path = second.are_distinct()
                && own >= first.likeness(third).max(0.5)
                && !third.count_rows();
            let is_tree = own > rival && (!third.are_many() || are_weights && !self.has_header);
            !is_path && !is_tree
        } else if self.shares_more(third) || !are_weights && self.has_attribute(third) {
            true
        } else if self.has_header {
            own <= rival && third.are_many()
        } else {
            let gap = scale_gap(first, second).unwrap_or(0.0);
            let are_keys = first.are_distinct() && first.integers.is_sorted();
            let is_other_scale = scale_gap(second, third) > Some(gap + 1.0) && !are_keys;
            own == 0.0 && first.count >= MANY_ROWS && !are_weights && !is_other_scale
        }
    }

    /// Whether two later columns may be the ends.
    pub fn has_rivals(&self, a: &Values, b: &Values) -> bool {
        let Self { first, second, .. } = self;
        let are_ids = |later: &Values| {
            later.are_many() && !(later.are_labels_beside(first) && later.are_labels_beside(second))
        };
        let are_alike = self.has_header || scale_gap(a, b) < Some(1.0) || a.overlap_clearly(b);
        let may_be_ends = are_ids(a) && are_ids(b) || are_alike && (are_ids(a) || are_ids(b));
        let are_labels = first.are_labels_beside(a) && second.are_labels_beside(a);
        let is_chance = first.kind() != Some(Kind::Text)
            && (a.kind() == Some(Kind::Text) || a.likeness(b) > first.likeness(second));
        a.may_pair_with(b)
            && !a.are_dates()
            && may_be_ends
            && (!first.overlap_clearly(second) || are_labels || is_chance)
    }

    /// Whether the first column counts the rows, or never repeats a value though the second often does.
    fn may_be_keys(&self) -> bool {
        let Self { first, second, .. } = self;
        let repeats = 4 * second.distinct.len() <= 3 * second.count;
        let is_telling = first.count >= MANY_ROWS || self.has_header && first.count > 3;
        first.count_rows() || first.are_distinct() && is_telling && repeats
    }

    /// Whether the second column has clearly more in common with `third` than with the first.
    fn shares_more(&self, third: &Values) -> bool {
        let Self { first, second, .. } = self;
        let (own, rival) = (first.likeness(second), second.likeness(third));
        let share = |a: &Values| a.shared(second).count() as f64 / a.distinct.len() as f64;
        let is_more = match first.are_distinct() {
            _ if first.count < MANY_ROWS => own == 0.0,
            // Sorted sources are few, so all that counts is how many of them are targets too.
            false if first.integers.is_sorted() && first.are_many() => {
                share(third) > 2.0 * share(first) || rival > (2.0 * own).max(0.5)
            }
            _ => rival > 2.0 * own,
        };
        is_more && second.overlap_clearly(third)
    }

    /// Whether one of these is a count, a time or the like: evenly spaced, out of scale, or with few values.
    fn has_attribute(&self, third: &Values) -> bool {
        let Self { first, second, .. } = self;
        let has_few = |end: &Values, other: &Values| {
            3 * end.distinct.len() <= other.distinct.len().min(third.distinct.len())
        };
        let is_out_of_scale = |end: &Values, other: &Values| {
            let gaps = scale_gap(end, other).zip(scale_gap(other, third));
            gaps.is_some_and(|(own, rival)| own > rival + 1.5) && !end.overlap_clearly(other)
        };
        first.tick_beside(second)
            || has_few(first, second) && !first.integers.is_sorted()
            || has_few(second, first)
            || is_out_of_scale(first, second)
            || is_out_of_scale(second, first)
    }
}

/// The logarithm of the ratio of two columns' largest integers. The first rows of a long and sorted
/// column say nothing of that.
fn scale_gap(a: &Values, b: &Values) -> Option<f64> {
    let scale = |own: &Values| {
        let is_known = own.count < SAMPLE_ROWS / 2 || !own.integers.is_sorted();
        (own.integers.iter().max().filter(|_| is_known)).map(|&most| most as f64 + 1.0)
    };
    Some((scale(a)? / scale(b)?).ln().abs())
}
