//! Whether other columns could be the ends in place of the first two, going by the values.

use itertools::Itertools;

use super::values::{Kind, MANY_ROWS, MIN_ROWS, Values};

/// The [`kinship`] below which two columns have nothing to do with each other, and what a loop costs.
const UNRELATED: f64 = -2.0;
const LOOPS: f64 = 5.0;

/// Whether a `third` column may be an end, in place of one of the first two.
pub(super) fn is_rival([first, second]: &[Values; 2], third: &Values, has_header: bool) -> bool {
    let (own, rival) = (first.likeness(second), second.likeness(third));
    let (is_long, shared) = (first.len() >= MANY_ROWS, rival.max(first.likeness(third)));
    let are_labels = is_long && third.are_labels_beside(second);
    let are_small = (third.integers.iter()).all(|own| own.abs() <= 10 + first.len() as i128 / 100);
    let is_tree = first.are_below(second) && (!is_long || are_small || shared < 0.1);
    if !second.may_pair_with(third) {
        return false;
    } else if second.kind == Some(Kind::Text) {
        // Unlike small integers, a name is never in two columns by chance.
        return own <= 2.0 * shared && (shared > 0.0 || third.vary() && !are_labels);
    } else if first.follow(second) {
        // A path looks like row numbers before the children and the parents of a tree.
        return third.shared(second).count() > MIN_ROWS && third.are_below(second);
    } else if first.may_be_keys(second) {
        // So may the children of a tree, before their parents and a few weights.
        return own <= rival || third.vary() && (has_header || !are_labels);
    } else if second.are_positions() && !is_tree || second.are_dates() && !first.are_dates() {
        return third.vary();
    }
    // An edge list is often sorted, or has each edge from its lower end.
    let edges = || first.integers.iter().zip(&second.integers);
    let is_triangle = first.are_below(second) || second.are_below(first);
    // Loops always speak against the first two, but against others only for lack of better evidence.
    let fit = kinship(first, second) - LOOPS * f64::from(has_loops(first, second));
    let with = |end| kinship(end, third) - LOOPS * f64::from(!is_long && has_loops(end, third));
    let best = with(first).max(with(second));
    let is_in_order = !has_header && edges().is_sorted();
    let is_better = match has_header {
        _ if is_long && own >= 0.2 && (is_triangle || edges().is_sorted_by(|a, b| a < b)) => {
            return false;
        }
        // Under a header, columns come in any order, so the first two must show that they are ends.
        true => best > fit - 1.0 || fit < UNRELATED || own == 0.0 || !is_long && shared > 0.0,
        false if own == 0.0 && shared > 0.3 => true,
        false if is_in_order || shared == 0.0 => best > fit + 1.5,
        false => best > fit + 0.5,
    };
    let is_by_second = second.integers.is_sorted() && !first.integers.is_sorted() && fit < 0.0;
    let is_start = is_in_order && rival < 0.1 && !second.are_labels_beside(third);
    let are_weights = is_long && best < UNRELATED && (are_labels && are_small || is_start);
    third.vary() && !are_weights && (is_better || is_long && is_by_second)
}

/// Whether two later columns may be the ends.
pub(super) fn are_rivals([first, second]: &[Values; 2], [a, b]: [&Values; 2]) -> bool {
    let are_labels = |own: &Values| own.are_labels_beside(first) && own.are_labels_beside(second);
    let are_ids = [a, b].iter().any(|own| own.vary() && !are_labels(own));
    // Two dates, two scores, two labels or two copies of a key share values too.
    let are_others = first.are_dates()
        || first.kind == Some(Kind::Fractions)
        || first.are_labels_beside(b) && second.are_labels_beside(b)
        || first.in_order == second.in_order;
    let own = first.likeness(second);
    let are_linked = own >= 0.2 && first.shared(second).count() > 1 && !has_loops(first, second);
    let are_better = a.likeness(b) > own || a.kind == Some(Kind::Text) && a.kind != first.kind;
    let share = a.vary() && b.vary() && a.overlap(b);
    let is_rival = are_ids && are_better || !are_linked && (are_ids || share);
    a.may_pair_with(b) && !a.are_dates() && (is_rival || are_others && b.vary())
}

/// Whether a short table has a row with one value twice. An edge seldom does.
fn has_loops(a: &Values, b: &Values) -> bool {
    a.len() < 5 * MANY_ROWS && (a.in_order.iter().zip(&b.in_order)).any(|(a, b)| a == b)
}

/// The evidence that two columns of integers draw on one set of ids: how much shorter they are to
/// describe together than apart. It is scaled by what chance gives in so many rows.
fn kinship(a: &Values, b: &Values) -> f64 {
    if a.integers.is_empty() || b.integers.is_empty() {
        return a.likeness(b).ln();
    }
    // A description picks some ids from those up to the largest, and then one of them for each value.
    let length = |values: &[i128]| {
        let ids = values.iter().unique().count();
        let (low, high) = (values.iter()).fold((0, 0), |(a, b), &id| (id.min(a), id.max(b)));
        let range = (high - low + 1) as f64;
        let choices = (0..ids).map(|at| ((range - at as f64) / (at + 1) as f64).ln());
        choices.sum::<f64>() + values.len() as f64 * (ids as f64).ln()
    };
    let together = length(&[&a.integers[..], &b.integers].concat());
    (length(&a.integers) + length(&b.integers) - together) / (a.len() as f64).sqrt()
}
