//! The column of row names that pandas and R write first, and leave unnamed or out of the header.

use super::comments::Mark;
use super::sample::{Row, values};
use crate::io::columns::{Kind, MIN_ROWS, Naming, may_number_rows};
use crate::io::text::is_number;
use crate::io::{Fault, Load, Parsed, Remedy};

/// Whether each row has one more field than `header`, and starts with a value of its own.
fn is_one_name_short(header: &Row, data: &[&Row]) -> bool {
    let is_wider = |row: &&Row| row.width == header.width + 1 && !row.has_dictionary();
    let are_names = header.mark == Mark::None && header.width > 1 && !header.starts_with_numbers();
    let is_filled = || values(data, header.filled().count()).kind.is_some();
    are_names && data.iter().all(is_wider) && values(data, 0).are_distinct() && is_filled()
}

/// Whether `header` leaves out the first column, as R's does for the names of the rows, and not the
/// last, such as a weight. If both may be, only columns chosen by number can tell.
pub(super) fn leaves_out_first(header: &Row, data: &[&Row], load: &Load) -> Parsed<bool> {
    if !is_one_name_short(header, data) {
        return Ok(false);
    }
    let ends = header.named_pair(Naming::Usual).unwrap_or([0, 1]);
    let [plain, shifted] = [0, 1].map(|shift| ends.map(|end| values(data, end + shift)));
    let [first, second, third] = [0, 1, 2].map(|column| values(data, column));
    // The sources of a path or a tree count up too.
    let is_path = first.follow(&second) || first.likeness(&second) > 3.0 * second.likeness(&third);
    let only_shifted_link = shifted[0].overlap(&shifted[1]) && !plain[0].overlap(&plain[1]);
    let numbers_rows = first.are_positions() && !may_number_rows(header.field(0)) && !is_path;
    let chosen = (load.options.columns.as_ref()).map(|own| own.resolve(&[], usize::MAX));
    match [plain, shifted].map(|[a, b]| a.may_pair_with(&b)) {
        _ if has_quoted_row_names(header, data) => Ok(true),
        // Names that all hold the separator make one more column too.
        _ if [first.kind, second.kind] == [Some(Kind::Text); 2] => Ok(false),
        [plain, shifted] if plain != shifted && header.has_usual_names() => Ok(shifted),
        _ if numbers_rows && (ends.contains(&0) || only_shifted_link) => Ok(true),
        [true, false] => Ok(false),
        _ if let Some(Ok(chosen)) = chosen => Ok(!chosen.iter().all(|at| ends.contains(at))),
        _ if load.is_list() => Ok(true),
        _ => {
            let columns = |shift| Remedy::Columns(Some(ends.map(|end| end as u32 + shift)));
            let cause = "the header is one name short, so it omits the first column or the last";
            Err(Fault::at(header.line, cause)
                .advise(columns(1), "takes the names as they stand")
                .advise(columns(2), "passes over row names"))
        }
    }
}

/// R quotes the names of its columns and rows, even those that are numbers.
fn has_quoted_row_names(header: &Row, data: &[&Row]) -> bool {
    let are_quoted = (data.iter().chain([&header])).all(|row| row.text.starts_with(b"\""));
    are_quoted && values(data, 0).kind == Some(Kind::Integers)
}

/// The header of pandas or R, which leaves the column of row names unnamed, or out.
pub(super) fn is_above_row_names(row: &Row, below: &[&Row]) -> bool {
    let is_indexed = !below.is_empty() && below.iter().all(|other| !other.field(0).is_empty());
    let is_unnamed = row.width > 2 && matches!(row.field(0), b"" | b"Unnamed: 0");
    let count_up = below.len() >= MIN_ROWS && values(below, 0).are_positions();
    let is_left_out =
        is_one_name_short(row, below) && (count_up || has_quoted_row_names(row, below));
    let are_names = !row.filled().any(is_number) || is_unnamed && row.numbers_its_columns();
    is_indexed && are_names && (is_unnamed || is_left_out)
}
