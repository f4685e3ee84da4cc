//! Whether other columns could be the ends in place of the first two, going by the values.

use super::SAMPLE_ROWS;
use super::values::{Kind, MANY_ROWS, MIN_ROWS, Values};

/// Whether a `third` column may be an end, in place of one of the first two. Under a header, the
/// columns may come in any order. With none, the ends come first by custom.
pub(super) fn is_rival([first, second]: &[Values; 2], third: &Values, has_header: bool) -> bool {
    let (own, rival) = (first.likeness(second), second.likeness(third));
    let (rows, are_labels) = (first.in_order.len(), third.are_labels_beside(second));
    if !second.may_pair_with(third) {
        false
    } else if second.kind == Some(Kind::Text) {
        // Unlike small integers, a name is never in two columns by chance.
        let rival = rival.max(first.likeness(third));
        own <= 2.0 * rival && (rival > 0.0 || are_many(third) && !(are_labels && rows >= MANY_ROWS))
    } else if first.follow(second) {
        // A path looks like row numbers before the children and the parents of a tree.
        let mut rows = third.integers.iter().zip(&second.integers);
        third.shared(second).count() > MIN_ROWS && rows.all(|(parent, child)| parent < child)
    } else if may_be_keys(first, second) {
        // So may the children of a tree, before their parents and a few weights.
        own <= rival || are_many(third) && (has_header || !are_labels || rows < MANY_ROWS)
    } else if has_header {
        let is_same_size = size_gap(first, second).abs() < 0.1 + 1.0 / (rows as f64).sqrt();
        let are_shown = is_same_size && own > 2.0 * rival
            || are_labels && third.are_labels_beside(first) && own > rival;
        are_many(third) && (!are_shown || has_loops(first, second))
    } else {
        // The fewer the rows, the more of a lead is chance.
        let chance = 1.0 / (rows as f64).sqrt();
        // The first sources of a long and sorted list are as few and as small as weights.
        let is_start = first.integers.is_sorted() && third.distinct.len() < rows / SAMPLE_ROWS;
        let beside_first = first.likeness(third) * f64::from(!is_start);
        let margin = if own == 0.0 { chance.min(0.2) } else { chance };
        let shares_more = rival.max(beside_first) > 2.0 * own + 0.1 + margin
            || second.are_positions() && beside_first > 0.3 && rows >= MANY_ROWS;
        let are_weights = are_labels && rival < 0.3 && rows >= MANY_ROWS;
        let lead = fit(second, third).max(fit(first, third)) - fit(first, second);
        let fits_better = !are_weights && lead > 2.25 + 6.25 * chance;
        are_many(third) && (shares_more || fits_better || is_odd_in_size([first, second], third))
    }
}

/// Whether one of the first two columns is far larger or smaller than the other, which is like the
/// `third`. Sorted sources may be small only because the rest of them are still to come.
fn is_odd_in_size([first, second]: [&Values; 2], third: &Values) -> bool {
    let gap = size_gap(first, second);
    let is_partial = gap > 0.0 && first.integers.is_sorted();
    let is_like_third = |end| !third.integers.is_empty() && size_gap(end, third).abs() < 1.4;
    gap.abs() > 2.0 && !is_partial && (is_like_third(first) || is_like_third(second))
}

/// Whether two later columns may be the ends.
pub(super) fn are_rivals([first, second]: &[Values; 2], [a, b]: [&Values; 2]) -> bool {
    let are_ids =
        |later: &Values| !(later.are_labels_beside(first) && later.are_labels_beside(second));
    let are_ids = are_many(a) && are_ids(a) || are_many(b) && are_ids(b);
    // Two dates, two scores, two labels or two copies of a key share values too.
    let are_others = first.are_dates()
        || first.kind == Some(Kind::Fractions)
        || first.are_labels_beside(b) && second.are_labels_beside(b)
        || first.in_order == second.in_order;
    let own = first.likeness(second);
    let is_rival = if own >= 0.2 && first.shared(second).count() > 1 && !has_loops(first, second) {
        are_ids && (a.likeness(b) > own || a.kind == Some(Kind::Text) && a.kind != first.kind)
    } else {
        are_ids || are_many(a) && are_many(b) && a.overlap(b)
    };
    a.may_pair_with(b) && !a.are_dates() && (is_rival || are_others && are_many(b))
}

/// Whether there is more than one value, and none is a dictionary.
fn are_many(values: &Values) -> bool {
    values.distinct.len() > 1 && !values.iter().any(|value| value.starts_with(b"{"))
}

/// Whether `first` may number or time the rows, as `second` does not.
fn may_be_keys(first: &Values, second: &Values) -> bool {
    let rows = first.in_order.len();
    let repeats = rows > 4 && 4 * second.distinct.len() <= 3 * rows;
    let rises = first.integers.len() >= MIN_ROWS && first.integers.is_sorted();
    first.are_dates() && !second.are_dates() || first.are_distinct() && (rises || repeats)
}

/// Whether a short table has a row with one value twice. An edge seldom does.
fn has_loops(a: &Values, b: &Values) -> bool {
    a.in_order.len() < SAMPLE_ROWS / 2 && (a.in_order.iter().zip(&b.in_order)).any(|(a, b)| a == b)
}

/// How well two columns of integers suit as the ends, on a logarithmic scale. Ends have many values
/// of like size, and share some. The weights suit generated tables, with attributes in any place.
fn fit(a: &Values, b: &Values) -> f64 {
    let mut gap = size_gap(a, b);
    let mut variety = a.distinct.len() * b.distinct.len();
    // The first rows of a long and sorted list have only its lowest sources.
    if a.integers.len() >= SAMPLE_ROWS / 2 && a.integers.is_sorted() {
        (gap, variety) = (gap.min(1.25), b.distinct.len().pow(2));
    }
    0.5 * (variety as f64).ln() - 2.0 * gap.abs() + 3.5 * a.likeness(b)
        - 10.0 * f64::from(has_loops(a, b))
}

/// The logarithm of the ratio of the largest integer in `b` to that in `a`.
fn size_gap(a: &Values, b: &Values) -> f64 {
    let size = |own: &Values| own.integers.iter().max().map(|&most| most as f64 + 1.0);
    (size(a).zip(size(b))).map_or(0.0, |(a, b)| (b / a).ln())
}
