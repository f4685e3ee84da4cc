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
            own <= 2.0 * rival && !(are_weights && rival == 0.0)
        } else if first.count_rows() {
            // Row numbers count up, but so do the sources of a path or a tree.
            let is_path = second.are_distinct() && own >= 0.5 && !third.count_rows();
            !(is_path || are_weights && own > rival)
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

    /// Whether the second column has clearly more in common with `third` than with the first.
    fn shares_more(&self, third: &Values) -> bool {
        let Self { first, second, .. } = self;
        let (own, rival) = (first.likeness(second), second.likeness(third));
        let share = |a: &Values| a.shared(second).count() as f64 / a.distinct.len() as f64;
        let is_more = match first.are_distinct() {
            _ if first.count < MANY_ROWS => own == 0.0,
            // Keys may hold any id by chance, so a tie is a doubt.
            true => return 1.5 * rival > own.max(0.1),
            // Sorted sources are few, so all that counts is how many of them are targets too.
            false if first.integers.is_sorted() && first.are_many() => {
                share(third) > 2.0 * share(first)
            }
            false => rival > 2.0 * own,
        };
        is_more && second.overlap_clearly(third)
    }

    /// Whether one of these is a count, a year or the like: out of scale, or with far fewer values.
    fn has_attribute(&self, third: &Values) -> bool {
        let Self { first, second, .. } = self;
        let is_odd = |&(end, other): &(&Values, &Values)| {
            let fewest = other.distinct.len().min(third.distinct.len());
            let gaps = scale_gap(end, other).zip(scale_gap(other, third));
            !end.integers.is_sorted() && 3 * end.distinct.len() <= fewest
                || gaps.is_some_and(|(own, rival)| own > rival + 1.5) && !end.overlap_clearly(other)
        };
        [(first, second), (second, first)].iter().any(is_odd)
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
