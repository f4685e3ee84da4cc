//! The column of row names that pandas and R write first, and leave unnamed or out of the header.

use super::comments::Mark;
use super::sample::{Row, values};
use crate::io::columns::{Kind, MANY_ROWS, MIN_ROWS, Naming, may_number_rows};
use crate::io::text::is_number;
use crate::io::{Fault, Parsed, Remedy};

/// Whether each row has one more field than `header`, and starts with a value of its own.
fn is_one_name_short(header: &Row, data: &[&Row]) -> bool {
    let is_wider = |row: &&Row| row.width == header.width + 1 && !row.has_dictionary();
    let past_names = (1..=header.width).rfind(|&at| !header.field(at - 1).is_empty());
    header.mark == Mark::None
        && header.width > 1
        && !header.starts_with_numbers()
        && data.iter().all(is_wider)
        && values(data, 0).are_distinct()
        && values(data, past_names.unwrap_or(0)).kind.is_some()
}

/// Whether `header` leaves out the first column, as R's does for the names of the rows, and not the
/// last, such as a weight. If both may be, only the `numbers` of chosen columns can tell.
pub(super) fn leaves_out_first(
    header: &Row,
    data: &[&Row],
    numbers: Option<[usize; 2]>,
) -> Parsed<bool> {
    if !is_one_name_short(header, data) {
        return Ok(false);
    }
    let named = header.named_pair(Naming::Usual);
    let ends = named.unwrap_or([0, 1]);
    let [plain, shifted] = [0, 1].map(|shift| ends.map(|end| values(data, end + shift)));
    let [first, second, third] = [0, 1, 2].map(|column| values(data, column));
    // The sources of a path or a tree count up too.
    let own = first.likeness(&second);
    let is_path = first.follow(&second)
        || own > 3.0 * second.likeness(&third)
            && (own >= 0.5 || data.len() < MANY_ROWS || third.are_labels_beside(&second));
    let [plain_ids_recur, shifted_ids_recur] = [&plain, &shifted].map(|[a, b]| a.overlap(b));
    let are_row_names = first.are_positions()
        && !may_number_rows(header.field(0))
        && !is_path
        && (ends.contains(&0) || shifted_ids_recur && !plain_ids_recur);
    match [plain, shifted].map(|[a, b]| a.may_pair_with(&b)) {
        _ if has_quoted_row_names(header, data) => Ok(true),
        // Names that all hold the separator make one more column too.
        _ if [first.kind, second.kind] == [Some(Kind::Text); 2] => Ok(false),
        [true, false] if named.is_some() || !are_row_names => Ok(false),
        [false, true] if named.is_some() => Ok(true),
        _ if are_row_names => Ok(true),
        _ if let Some(chosen) = numbers => Ok(!chosen.iter().all(|at| ends.contains(at))),
        _ => {
            let columns = |shift| Remedy::Columns(Some(ends.map(|end| end as u32 + shift)));
            let cause =
                "the header is one name short, and may leave out the first column or the last";
            let fault =
                Fault::at(header.line, cause).advise(columns(1), "takes the names as they stand");
            Err(fault.advise(columns(2), "passes over row names"))
        }
    }
}

/// R quotes the names of its columns and rows, even those that are numbers.
fn has_quoted_row_names(header: &Row, data: &[&Row]) -> bool {
    let is_quoted = |row: &Row| row.text.starts_with(b"\"");
    is_quoted(header)
        && data.iter().all(|row| is_quoted(row))
        && values(data, 0).kind == Some(Kind::Integers)
}

/// The header of pandas or R, which leaves the column of row names unnamed, or out.
pub(super) fn is_above_row_names(row: &Row, below: &[&Row]) -> bool {
    let is_indexed = !below.is_empty() && below.iter().all(|other| !other.field(0).is_empty());
    let are_names = !row.filled().any(is_number);
    let is_unnamed = row.width > 2 && row.field(0).is_empty();
    let is_left_out = is_one_name_short(row, below)
        && (has_quoted_row_names(row, below)
            || below.len() >= MIN_ROWS && values(below, 0).are_positions());
    is_indexed
        && (is_unnamed && row.numbers_its_columns() || are_names && (is_unnamed || is_left_out))
}
