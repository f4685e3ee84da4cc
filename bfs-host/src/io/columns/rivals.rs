//! Whether other columns could be the ends in place of the first two, going by the values.
//!
//! The weights below suit generated tables: plain weighted lists, and others with a key, a count, a
//! time or a relation before an end.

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
        let are_labels = third.are_labels_beside(second);
        if !second.may_pair_with(third) {
            false
        } else if second.kind() == Some(Kind::Text) {
            // Unlike small integers, a name is never in two columns by chance.
            let rival = rival.max(first.likeness(third));
            let may_be_ids = third.are_many() && !(are_labels && first.count >= MANY_ROWS);
            own <= 2.0 * rival && (may_be_ids || rival > 0.0)
        } else if first.may_be_keys_beside(second) {
            // So may the sources of a path, or those of a tree before a few weights.
            let is_path = second.are_distinct() && own >= 0.5 && !third.count_rows();
            let is_tree = own > rival && (!third.are_many() || are_labels && !self.has_header);
            !is_path && !is_tree || third.may_be_parents_of(second)
        } else if self.has_header {
            let is_same_size = size_gap(first, second) < 0.1 + 1.0 / (first.count as f64).sqrt();
            let are_shown = is_same_size && own > 2.0 * rival
                || are_labels && third.are_labels_beside(first) && own > rival;
            third.are_many() && !are_shown
        } else {
            // The fewer the rows, the more of a lead is chance.
            let lead = 0.75 + 4.75 / (first.count as f64).sqrt();
            let best = fit(second, third).max(fit(first, third) - 1.25);
            let are_weights = are_labels && rival < 0.3;
            third.are_many() && !are_weights && best > fit(first, second) + lead
        }
    }

    /// Whether two later columns may be the ends.
    pub fn has_rivals(&self, a: &Values, b: &Values) -> bool {
        let Self { first, second, .. } = self;
        let are_ids = |later: &Values| {
            later.are_many() && !(later.are_labels_beside(first) && later.are_labels_beside(second))
        };
        let are_only_names = a.kind() == Some(Kind::Text) && first.kind() != a.kind();
        let follow_labels =
            a.are_many() && first.are_labels_beside(b) && second.are_labels_beside(b);
        // Two dates, two scores or two copies of a key share values too.
        let follow_others = first.are_dates()
            || first.kind() == Some(Kind::Fractions)
            || first.are_distinct() && first.distinct == second.distinct;
        let own = first.likeness(second);
        let are_shown =
            !self.has_header && own >= a.likeness(b).max(0.2) && first.shared(second).count() > 1;
        let fit_as_well =
            first.may_be_keys_beside(a) || !are_shown && fit(a, b) + 3.5 > fit(first, second);
        a.may_pair_with(b)
            && !a.are_dates()
            && (follow_others && b.are_many()
                || (are_ids(a) || are_ids(b)) && (are_only_names || follow_labels || fit_as_well))
    }
}

/// How well two columns suit as the ends, on a logarithmic scale. Ends have many values, of like
/// size, and share some.
fn fit(a: &Values, b: &Values) -> f64 {
    let mut gap = size_gap(a, b);
    let mut variety = a.distinct.len().min(b.distinct.len());
    // The first rows of a long and sorted list have only its lowest sources.
    if a.integers.len() >= SAMPLE_ROWS / 2 && a.integers.is_sorted() {
        (gap, variety) = (gap.min(1.25), b.distinct.len());
    }
    let share_names = a.kind() == Some(Kind::Text) && a.likeness(b) > 0.2;
    (variety as f64).ln() - 1.25 * gap + 1.25 * a.likeness(b) + 4.0 * f64::from(share_names)
}

/// The logarithm of the ratio of two columns' largest integers.
fn size_gap(a: &Values, b: &Values) -> f64 {
    let size = |own: &Values| own.integers.iter().max().map(|&most| most as f64 + 1.0);
    (size(a).zip(size(b))).map_or(0.0, |(a, b)| (a / b).ln().abs())
}
