//! Finds where a table's data begins, below its titles and its header.

use super::Separator;
use super::comments::Mark;
use super::sample::{MAX_PREAMBLE_ROWS, Row, Sample, values};
use crate::io::columns::{self, Kind};
use crate::io::rows::is_labelled_count;
use crate::io::text::{is_missing, is_number, unsigned};
use crate::io::warning::{Sightings, Warnings};
use crate::io::{Fault, Load, Parsed, Quoted, Remedy};
use crate::{IdType, Ids};

/// What stands above the data.
pub(super) struct Preamble<'s> {
    pub header: Option<&'s Row<'s>>,
    /// The last line that is not data, or 0.
    pub last_line: u64,
}

impl<'s> Preamble<'s> {
    pub fn find(sample: &'s Sample<'s>, load: &Load) -> Parsed<Self> {
        let (options, plain) = (load.options, sample.plain());
        let is_evident = |row: &&&Row| row.is_our_header() || row.is_pair_of(load.known);
        let evident = (plain.first().filter(is_evident)).map(|row| row.is_our_header());
        let stated = options.header.or(evident);
        let last_pair = plain.iter().rposition(|row| row.pair().is_some());
        let titles = (0..last_pair.unwrap_or(0).min(MAX_PREAMBLE_ROWS))
            .take_while(|&index| is_title(sample, plain[index], &plain[index + 1..], stated))
            .count();
        let (first, rows) = (plain.get(titles).copied(), &plain[titles..]);
        let below = rows.get(1..).unwrap_or_default();
        let is_above_first = |row: &&Row| first.is_some_and(|first| row.line < first.line);
        let remark = sample.remarks.iter().rfind(is_above_first);
        let commented = remark.filter(|row| {
            let is_table = sample.separator != Separator::SPACES && is_above_numbers(row, rows);
            sample.fits_width(row) && (is_table || has_sure_names(row, rows))
        });
        let signs = [has_sure_names, is_above_numbers, is_above_row_names];
        let by_name = (options.columns.as_ref()).filter(|choice| choice.needs_header());
        let header = match (stated, by_name) {
            (Some(false), _) => None,
            (_, Some(choice)) => (remark.into_iter())
                .chain(sample.rows.iter().take(MAX_PREAMBLE_ROWS))
                .filter(|row| choice.resolve(&row.fields, row.width).is_ok())
                .min_by_key(|row| row.mark != Mark::None)
                .or(first),
            (Some(true), None) => (by_roles(&plain, true)?)
                .or(commented.filter(|row| row.mark == Mark::Joined))
                .or(first),
            (None, None) => (by_roles(&plain, false)?)
                .or(first.filter(|row| signs.iter().any(|sign| sign(row, below))))
                .or(commented),
        };
        let rule = header.and_then(|header| rule_below(sample, header));
        let comments = match sample.rows.first() {
            Some(row) if options.comments != Some(false) => row.line - 1,
            _ => sample.directive_lines,
        };
        let above = [rule, header, titles.checked_sub(1).map(|last| plain[last])];
        let last_line = (above.iter().flatten().map(|row| row.last_line)).fold(comments, u64::max);
        Ok(Self { header, last_line })
    }

    /// The header of a list of single ids. It stands above every row of the `known` ids.
    pub fn of_list(sample: &'s Sample<'s>, known: &Ids, stated: Option<bool>) -> Self {
        let plain = sample.plain();
        let is_listed = |row: &Row| known.has(row.text) || row.filled().any(|id| known.has(id));
        let mut top = (plain.iter().take(MAX_PREAMBLE_ROWS)).take_while(|row| !is_listed(row));
        let named = top.find(|row| row.filled().any(columns::names_vertices));
        let is_header = |row: &&&Row| {
            let is_above_ids =
                is_word(row.field(0)) && plain.len() > 1 && known.id_type() != IdType::Text;
            let looks_so = match row.field(0) {
                // pandas writes `,0` above a series that has no name.
                [] => row.width > 1 && (row.text == b",0" || !is_listed(row)),
                name => {
                    !is_missing(name)
                        && (is_above_ids || is_above_numbers(row, &plain[1..]))
                        && !is_listed(row)
                }
            };
            stated.unwrap_or(looks_so)
        };
        let header = match plain.first() {
            _ if stated == Some(false) => None,
            Some(first) if first.is_our_header() => Some(*first),
            first => named.or(first.filter(is_header)).copied(),
        };
        let last_line = header.map_or(sample.directive_lines, |row| row.last_line);
        Self { header, last_line }
    }

    pub fn warn_of_titles(&self, sample: &Sample, warnings: &mut Warnings) {
        let is_header = |row: &Row| self.header.is_some_and(|header| header.line == row.line);
        let (plain, mut titles) = (sample.plain(), Sightings::default());
        (plain.iter().take_while(|row| row.line <= self.last_line))
            .filter(|row| !is_header(row))
            .for_each(|row| titles.record(row.line, row.text));
        let warning = titles.warn("is skipped as a title or a count above the data", warnings);
        let may_be_edge = |_: &_| plain[0].pair().is_some() && !is_header(plain[0]);
        if let Some(warning) = warning.filter(may_be_edge) {
            warning.advise(Remedy::Header(false), "reads it as an edge");
        }
    }
}

/// `x3` may as well be a mistyped number. `V1` is R's name for a column.
fn is_word(name: &[u8]) -> bool {
    let name = String::from_utf8_lossy(name);
    let may_be_typo =
        name.contains(char::is_numeric) && name.matches(char::is_alphabetic).count() < 3;
    name.starts_with(char::is_alphabetic) && (!may_be_typo || name == "V1")
}

/// Whether a list of single ids has a header of several names. If not, each line is one id.
pub(super) fn has_columns(sample: &Sample, known: &Ids, stated: Option<bool>) -> bool {
    let is_table = |row| sample.separator != Separator::SPACES || sample.fits_width(row);
    let are_cells = known.id_type() == IdType::Cell && sample.most(|row| known.has(row.text));
    let header = Preamble::of_list(sample, known, stated).header;
    !are_cells && header.is_some_and(|row| row.width > 1 && is_table(row))
}

/// The error for a row that may be a header or an edge.
pub(super) fn header_in_doubt(line: u64, row: &[u8], doubt: &str) -> Fault {
    Fault::at(line, format!("{} {doubt}", Quoted(row)))
        .advise(Remedy::Header(true), "skips it")
        .advise(Remedy::Header(false), "reads it as an edge")
}

fn is_title(sample: &Sample, row: &Row, below: &[&Row], stated: Option<bool>) -> bool {
    let is_id = |field: &[u8]| below.iter().any(|row| row.leading().any(|id| id == field));
    let is_above_numbers = sample.most(|other| other.starts_with_numbers());
    let Some(pair) = row.pair() else {
        // `7,` is an edge that lacks an end, unless a header follows it.
        let is_count = row.width == 1 && unsigned(row.field(0)).is_some();
        let may_be_end = row.filled().any(|field| is_id(field) || is_number(field));
        return row.width > 0 && (is_count || !may_be_end || below[0].has_usual_names());
    };
    if stated == Some(false) || row.starts_with_numbers() || row.has_usual_names() {
        false
    } else if is_above_numbers {
        // Words above numbers are the header if they have their shape and nothing comes between.
        let may_be_names = stated.is_some()
            || sample.separator != Separator::SPACES
            || is_above_row_names(row, below);
        let is_header = sample.fits_width(row) || may_be_names && below[0].starts_with_numbers();
        is_labelled_count(pair) || !is_header && !row.recurs(below)
    } else {
        // Words above names: only more of them than any row has, and no id or weight among them.
        sample.separator == Separator::SPACES
            && below.len() > 1
            && sample.body().iter().all(|other| other.width < row.width)
            && !row.filled().any(is_id)
            && !is_number(row.field(2))
    }
}

/// The row of dashes that underlines `header`, if there is one.
fn rule_below<'s>(sample: &'s Sample<'s>, header: &Row) -> Option<&'s Row<'s>> {
    let rows = sample.plain_below(header.last_line);
    let (&row, below) = rows.split_first()?;
    let is_dashes = |field: &[u8]| field.iter().all(|byte| b"-=+:|".contains(byte));
    let is_rule = row.line == header.last_line + 1 && row.width > 0 && row.filled().all(is_dashes);
    (is_rule && !below.is_empty() && !row.recurs(below)).then_some(row)
}

/// Whether each row has one more field than `header`, and starts with a value of its own.
fn is_one_name_short(header: &Row, data: &[&Row]) -> bool {
    let is_wider = |row: &&Row| row.width == header.width + 1 && !row.has_dictionary();
    let past_names = (1..=header.width).rfind(|&at| !header.field(at - 1).is_empty());
    header.mark == Mark::None
        && header.width > 1
        && !header.starts_with_numbers()
        && data.iter().all(is_wider)
        && values(data, 0).are_distinct()
        && values(data, past_names.unwrap_or(0)).kind().is_some()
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
    let [first, second, third] = [0, 1, 2].map(|column| values(data, column));
    let named = columns::by_role(&header.fields).or(columns::usual_pair(&header.fields));
    let ends = named.unwrap_or([0, 1]);
    let fit = |shift| values(data, ends[0] + shift).may_pair_with(&values(data, ends[1] + shift));
    // Names that all hold the separator make one more column too.
    let may_be_split = [first.kind(), second.kind()] == [Some(Kind::Text); 2];
    let are_row_names = (first.are_positions() || named.is_some_and(|ends| ends.contains(&0)))
        && !columns::may_number_rows(header.field(0))
        && !first.may_be_sources_of(&second, &third);
    match [fit(0), fit(1)] {
        _ if has_quoted_row_names(header, data) => Ok(true),
        _ if may_be_split => Ok(false),
        [true, false] if named.is_some() || !are_row_names || !first.count_rows() => Ok(false),
        [false, true] if named.is_some() => Ok(true),
        _ if are_row_names => Ok(true),
        _ if let Some(chosen) = numbers => Ok(!chosen.iter().all(|at| ends.contains(at))),
        _ => {
            let cause =
                "the header is one name short, and may leave out the first column or the last";
            Err(Fault::at(header.line, cause)
                .advise(
                    Remedy::Columns(Some(ends.map(|end| end as u32 + 1))),
                    "takes the names as they stand",
                )
                .advise(
                    Remedy::Columns(Some(ends.map(|end| end as u32 + 2))),
                    "passes over row names",
                ))
        }
    }
}

/// R quotes the names of its columns and rows, even those that are numbers.
fn has_quoted_row_names(header: &Row, data: &[&Row]) -> bool {
    let is_quoted = |row: &Row| row.text.starts_with(b"\"");
    is_quoted(header)
        && data.iter().all(|row| is_quoted(row))
        && values(data, 0).kind() == Some(Kind::Integers)
}

/// The header of pandas or R, which leaves the column of row names unnamed, or out.
fn is_above_row_names(row: &Row, below: &[&Row]) -> bool {
    let is_indexed = !below.is_empty() && below.iter().all(|other| !other.field(0).is_empty());
    let are_names = !row.filled().any(is_number);
    let is_unnamed = row.width > 2 && row.field(0).is_empty();
    let is_left_out = is_one_name_short(row, below)
        && (has_quoted_row_names(row, below) || values(below, 0).count_rows());
    is_indexed
        && (is_unnamed && row.numbers_its_columns() || are_names && (is_unnamed || is_left_out))
}

/// The first row whose names mean "source" and "target", unless it stands among edges.
fn by_roles<'s>(rows: &[&'s Row<'s>], is_stated: bool) -> Parsed<Option<&'s Row<'s>>> {
    let has_roles = |row: &&Row| columns::by_role(&row.fields).is_some();
    let Some(index) = rows.iter().take(MAX_PREAMBLE_ROWS).position(has_roles) else {
        return Ok(None);
    };
    let (row, below) = (rows[index], &rows[index + 1..]);
    let is_edge = |other: &&Row| other.width == row.width && other.recurs(below);
    if !is_stated && rows[..index].iter().any(is_edge) {
        return Ok(None);
    }
    if !is_stated && row.recurs(below) && !heads_numbers(row, below) {
        let doubt = "may be a header, but its names are also ids";
        return Err(header_in_doubt(row.line, row.text, doubt));
    }
    Ok(Some(row))
}

/// Whether `row` has usual column names that are no ids.
fn has_sure_names(row: &Row, below: &[&Row]) -> bool {
    let ids = || row.others(below).flat_map(Row::leading);
    row.has_usual_names()
        && !(row.usual_pair()).is_some_and(|[name, _]| columns::has_kin(name, ids()))
        && !row.recurs(below)
}

/// Whether `row` starts with words, and has a word above a column of numbers or dates.
fn is_above_numbers(row: &Row, below: &[&Row]) -> bool {
    (row.pair()).is_some_and(|pair| pair.into_iter().all(|name| Kind::of(name) == Kind::Text))
        && !row.recurs(below)
        && heads_numbers(row, below)
}

fn heads_numbers(row: &Row, below: &[&Row]) -> bool {
    let is_word = |field: &[u8]| !is_missing(field) && Kind::of(field) == Kind::Text;
    row.fields.iter().enumerate().any(|(column, name)| {
        let values = below.iter().map(|other| other.field(column));
        let values = values.filter(|value| !is_missing(value) && value != name);
        is_word(name) && values.clone().filter(|value| is_word(value)).count() * 4 < values.count()
    })
}
