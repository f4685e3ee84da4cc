//! Finds where a table's data begins, below its titles and its header.

use super::super::WarningKind;
use super::super::columns::{self, Choice, Kind};
use super::super::fault::Quoted;
use super::super::text::{is_missing, is_number, unsigned};
use super::super::warning::Warnings;
use super::comments::Mark;
use super::fields::Separator;
use super::sample::{MAX_PREAMBLE_ROWS, Row, Sample, values};

/// What stands above the data.
pub(super) struct Preamble<'s> {
    pub header: Option<&'s Row<'s>>,
    /// The last line that is not data, or 0.
    pub last_line: u64,
}

impl<'s> Preamble<'s> {
    /// `stated` is the caller's word on whether there is a header.
    pub fn find(
        sample: &'s Sample<'s>,
        stated: Option<bool>,
        choice: Option<&Choice>,
        warnings: &mut Warnings,
    ) -> Self {
        let plain = sample.plain();
        let last_pair = plain.iter().rposition(|row| row.pair().is_some());
        let titles = (0..last_pair.unwrap_or(0).min(MAX_PREAMBLE_ROWS))
            .take_while(|&index| is_title(sample, plain[index], &plain[index + 1..], stated))
            .count();
        let below_titles = &plain[titles..];
        let header = match (stated, choice.filter(|choice| choice.needs_header())) {
            (Some(false), _) => None,
            (_, Some(choice)) => (sample.rows.iter().take(MAX_PREAMBLE_ROWS))
                .chain(&sample.commented_header)
                .find(|row| choice.resolve(&row.fields, row.width).is_ok())
                .or(below_titles.first().copied()),
            (Some(true), None) => {
                by_usual_names(sample, &mut Warnings::default()).or(below_titles.first().copied())
            }
            (None, None) => by_usual_names(sample, warnings)
                .or_else(|| above_row_names(below_titles))
                .or_else(|| above_numbers(below_titles, warnings)),
        };
        let last_title = titles.checked_sub(1).map(|last| plain[last]);
        let rule = header.and_then(|header| rule_below(sample, header));
        let last_line = (rule.or(header).or(last_title)).map_or(0, |row| row.last_line);

        let could_be_data = |row: &&Row| {
            row.mark == Mark::None || row.width == plain[titles].width && header.is_none()
        };
        let mut skipped = (sample.rows.iter())
            .filter(|row| {
                row.line <= last_line && header.is_none_or(|header| header.line != row.line)
            })
            .filter(could_be_data);
        if let Some(first) = skipped.next() {
            let others = match skipped.count() {
                0 => String::new(),
                others => format!(" (and {others} more)"),
            };
            let remedy = if first.pair().is_some() {
                "; --no-header reads it as an edge"
            } else {
                ""
            };
            warnings.add(
                WarningKind::Header,
                format!(
                    "line {}{others}: {} is skipped as a title or a count above the data{remedy}",
                    first.line,
                    Quoted(first.text)
                ),
            );
        }
        Self { header, last_line }
    }
}

/// Whether a field of `row`'s leading pair is an id in one of `others`.
pub(super) fn recurs(row: &Row, others: &[&Row]) -> bool {
    let ids = || others.iter().filter_map(|other| other.pair()).flatten();
    row.pair()
        .is_some_and(|pair| ids().any(|id| pair.contains(&id)))
}

fn is_title(sample: &Sample, row: &Row, below: &[&Row], stated: Option<bool>) -> bool {
    if row.width == 0 {
        return false;
    }
    if row.pair().is_none() {
        // `7,` is an edge that lacks an end, unless a header or an empty row follows it.
        let set_apart = below[0].line > row.last_line + 1 || below[0].has_usual_names();
        let is_id = |field: &[u8]| {
            is_number(field)
                || below
                    .iter()
                    .any(|other| other.filled().any(|id| id == field))
        };
        let counts_rows = unsigned(row.field(0)).is_some_and(|count| {
            let rows = below.len() as u64;
            count == rows || count > rows && sample.is_full()
        });
        return row.width == 1 || set_apart || counts_rows || !row.filled().any(is_id);
    }
    if stated == Some(false) || row.starts_with_numbers() || row.has_usual_names() {
        return false;
    }
    if is_labelled_count(row) && sample.most(|other| other.starts_with_numbers()) {
        return true;
    }
    if recurs(row, below) || is_above_quoted_row_names(row, below) {
        return false;
    }
    let usual_width = sample.most(|other| other.width == row.width);
    if sample.most(|other| other.starts_with_numbers()) {
        // Text above numbers is the header if it has their shape and nothing comes between.
        let is_last = below[0].starts_with_numbers();
        if is_one_name_short(row, below) && values(below, 0).count_rows() {
            return false;
        }
        return !usual_width
            && !(is_last && (stated.is_some() || sample.separator != Separator::Spaces));
    }
    // Words above rows of text: only more of them than any row has, and no weight among them.
    sample.separator == Separator::Spaces
        && below.len() > 1
        && sample.body().iter().all(|other| other.width < row.width)
        && !is_number(row.field(2))
        && !row.field(2).starts_with(b"#")
}

/// `Edges: 4`, `4 edges` and the like.
fn is_labelled_count(row: &Row) -> bool {
    const LABELS: [&str; 8] = [
        "arcs", "count", "edges", "links", "nodes", "rows", "total", "vertices",
    ];
    let is_label = |word: &[u8]| {
        let word = word.strip_suffix(b":").unwrap_or(word);
        (LABELS.iter()).any(|label| label.as_bytes().eq_ignore_ascii_case(word))
    };
    row.pair().is_some_and(|[first, second]| {
        is_label(first) && is_number(second) || is_number(first) && is_label(second)
    })
}

/// The row of dashes that underlines `header`, if there is one.
fn rule_below<'s>(sample: &'s Sample<'s>, header: &Row) -> Option<&'s Row<'s>> {
    let rows = sample.plain_below(header.last_line);
    let (&row, below) = rows.split_first()?;
    let is_dashes = |field: &[u8]| field.iter().all(|byte| b"-=+:|".contains(byte));
    let is_rule = row.line == header.last_line + 1 && row.width > 0 && row.filled().all(is_dashes);
    (is_rule && !below.is_empty() && !recurs(row, below)).then_some(row)
}

/// Whether `header` leaves out the first column, as R's does for the names of the rows. Otherwise
/// a short header leaves out the last, such as a weight.
pub(super) fn is_one_name_short(header: &Row, data: &[&Row]) -> bool {
    /// In fewer rows, the sources may all differ by chance.
    const MANY_ROWS: usize = 20;
    let is_wider = |row: &&Row| row.width == header.width + 1 && !row.has_dictionary();
    if header.mark != Mark::None || header.width < 2 || !data.iter().all(is_wider) {
        return false;
    }
    let last_name = header.fields.iter().rposition(|name| !name.is_empty());
    let past_names = last_name.map_or(0, |column| column + 1);
    let [first, second, third, last] = [0, 1, 2, past_names].map(|column| values(data, column));
    let fits_shifted = second.kind() == third.kind() || first.kind() != second.kind();
    let fits_as_it_is = first.overlap(&second) && !second.overlap(&third);
    first.are_distinct()
        && last.kind().is_some()
        && (is_above_quoted_row_names(header, data)
            || fits_shifted && (data.len() >= MANY_ROWS || !fits_as_it_is))
}

/// R quotes the names of its columns and rows, even those that are numbers.
fn is_above_quoted_row_names(header: &Row, data: &[&Row]) -> bool {
    let is_quoted = |row: &Row| row.text.starts_with(b"\"");
    let is_named = |row: &&Row| row.width == header.width + 1 && is_quoted(row);
    is_quoted(header) && data.iter().all(is_named) && values(data, 0).kind() == Some(Kind::Integers)
}

/// The header of pandas or R, which leaves the column of row names unnamed, or out.
fn above_row_names<'s>(rows: &[&'s Row<'s>]) -> Option<&'s Row<'s>> {
    let (&row, below) = rows.split_first()?;
    let is_indexed = !below.is_empty() && below.iter().all(|other| !other.field(0).is_empty());
    let are_names = !row.filled().any(is_number) && !recurs_anywhere(row, below);
    let is_unnamed = row.width > 2 && row.field(0).is_empty();
    let is_left_out = is_above_quoted_row_names(row, below)
        || is_one_name_short(row, below) && values(below, 0).count_rows();
    (is_indexed
        && (is_unnamed && row.numbers_its_columns() || are_names && (is_unnamed || is_left_out)))
        .then_some(row)
}

/// Whether a field of `row` stands again in the same column of one of `others`.
fn recurs_anywhere(row: &Row, others: &[&Row]) -> bool {
    let repeats = |(own, other): (&Vec<u8>, &Vec<u8>)| !own.is_empty() && own == other;
    (others.iter()).any(|other| row.fields.iter().zip(&other.fields).any(repeats))
}

/// The first row that holds usual column names, unless it stands among edges.
fn by_usual_names<'s>(sample: &'s Sample<'s>, warnings: &mut Warnings) -> Option<&'s Row<'s>> {
    let rows: Vec<_> = sample.rows.iter().collect();
    let fits = |row: &Row| row.mark == Mark::None || sample.most(|other| other.width == row.width);
    let index =
        (rows.iter().take(MAX_PREAMBLE_ROWS)).position(|row| fits(row) && row.has_usual_names())?;
    let (above, row) = (&rows[..index], rows[index]);
    // Joined files repeat their header.
    let below: Vec<_> = rows[index + 1..]
        .iter()
        .copied()
        .filter(|other| other.fields != row.fields)
        .collect();
    let has_roles = columns::by_role(&row.fields).is_some();

    let like_edges: Vec<_> = (above.iter())
        .filter(|other| other.pair().is_some() && other.width == row.width && recurs(other, &below))
        .collect();
    let is_count = matches!(like_edges[..], [only] if only.starts_with_numbers()) && has_roles;
    if !like_edges.is_empty() && !is_count {
        return None;
    }
    if has_roles {
        if recurs(row, &below) {
            warnings.add(
                WarningKind::Header,
                taken_for_header(row, "its names are also ids"),
            );
        }
        return Some(row);
    }
    // `node1` is no column name above `node3`, nor is `u` above `w`.
    let [name, _] = row.usual_pair()?;
    let stem = &name[..name.len() - 1];
    let akin = |id: &[u8]| {
        id.starts_with(stem) && (!stem.is_empty() || id.len() == 1 && id[0].is_ascii_alphabetic())
    };
    let has_kin = (above.iter().chain(&below))
        .filter_map(|other| other.pair())
        .flatten()
        .any(akin);
    (!has_kin && !recurs(row, &below) && !recurs_anywhere(row, &below)).then_some(row)
}

/// The first row, if it is all text and one of its columns has numbers below.
fn above_numbers<'s>(rows: &[&'s Row<'s>], warnings: &mut Warnings) -> Option<&'s Row<'s>> {
    let (&row, below) = rows.split_first()?;
    if row.pair()?.into_iter().any(is_number) || recurs(row, below) {
        return None;
    }
    let numeric = |column: usize| {
        let name = row.field(column);
        let values = below
            .iter()
            .map(|other| other.field(column))
            .filter(|value| !value.is_empty());
        let is_name = !is_number(name) && !is_missing(name) && !matches!(name, b"-" | b"?");
        is_name && values.clone().filter(|value| is_number(value)).count() * 10 > values.count() * 8
    };
    let numeric: Vec<_> = (0..row.fields.len())
        .filter(|&column| numeric(column))
        .collect();
    if numeric.is_empty() {
        return None;
    }
    if !numeric.starts_with(&[0, 1]) {
        warnings.add(
            WarningKind::Header,
            taken_for_header(row, "not all the ids below it are numbers"),
        );
    }
    Some(row)
}

fn taken_for_header(row: &Row, although: &str) -> String {
    format!(
        "line {}: {} is taken for a header, although {although}; --header or --no-header settles it",
        row.line,
        Quoted(row.text)
    )
}
