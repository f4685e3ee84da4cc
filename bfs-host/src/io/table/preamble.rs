//! Finds where a table's data begins, below its titles and its header.

use itertools::Itertools;

use super::Separator;
use super::comments::Mark;
use super::row_names::is_above_row_names;
use super::sample::{MAX_PREAMBLE_ROWS, Row, Sample};
use crate::io::columns::{Kind, Naming, has_kin};
use crate::io::rows::is_labelled_count;
use crate::io::text::{is_missing, is_number, unsigned};
use crate::io::warning::{Sightings, Warnings};
use crate::io::{Fault, Load, Parsed, Quoted, Remedy};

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
        let is_above_first = |row: &&Row| first.is_some_and(|first| row.line < first.line);
        let remark = sample.remarks.iter().rfind(is_above_first);
        let commented = remark.filter(|row| {
            let is_table = sample.separator != Separator::SPACES && is_above_numbers(row, rows);
            sample.fits_width(row) && (is_table || has_sure_names(row, rows))
        });
        let by_name = (options.columns.as_ref()).filter(|choice| choice.needs_header());
        let header = match (stated, by_name) {
            (Some(false), _) => None,
            (_, Some(choice)) => (remark.into_iter())
                .chain(sample.rows.iter().take(MAX_PREAMBLE_ROWS))
                .filter(|row| choice.resolve(&row.fields, row.width).is_ok())
                .min_by_key(|row| row.mark != Mark::None)
                .or(first),
            (Some(true), None) => by_roles(&plain, true)
                .or(commented.filter(|row| row.mark == Mark::Joined))
                .or(first),
            (None, None) => match by_roles(&plain, false).or(first) {
                Some(row) if is_header(row, &sample.plain_below(row.line))? => Some(row),
                _ => commented,
            },
        };
        let rule = header.and_then(|header| rule_below(sample, header));
        let comments = match sample.rows.first() {
            Some(row) if options.comments != Some(false) => row.line - 1,
            _ => sample.directive_lines,
        };
        let above = [rule, header, plain[..titles].last().copied()];
        let last_line = (above.iter().flatten().map(|row| row.last_line)).fold(comments, u64::max);
        Ok(Self { header, last_line })
    }

    pub fn warn_of_titles(&self, sample: &Sample, warnings: &mut Warnings) {
        let (mut rows, mut titles) = (sample.plain(), Sightings::default());
        let header = self.header.map(|row| row.line);
        rows.retain(|row| row.line <= self.last_line && Some(row.line) != header);
        (rows.iter()).for_each(|row| titles.record(row.line, row.text));
        let warning = titles.warn("is skipped as a title or a count above the data", warnings);
        if let Some(warning) = warning.filter(|_| rows[0].pair().is_some()) {
            warning.advise(Remedy::Header(false), "reads it as an edge");
        }
    }
}

/// The error for a row that may be a header or an edge.
pub(super) fn header_in_doubt(line: u64, row: &[u8], doubt: &str) -> Fault {
    Fault::at(line, format!("{} {doubt}", Quoted(row)))
        .advise(Remedy::Header(true), "skips it")
        .advise(Remedy::Header(false), "reads it as an edge")
}

fn is_title(sample: &Sample, row: &Row, below: &[&Row], stated: Option<bool>) -> bool {
    let is_id = |field| below.iter().flat_map(|row| row.leading()).contains(&field);
    let is_spaced = sample.separator == Separator::SPACES;
    let Some(pair) = row.pair() else {
        // `7,` is an edge that lacks an end, unless a header follows it.
        let is_count = row.width == 1 && unsigned(row.field(0)).is_some();
        let may_be_end = row.filled().any(|field| is_id(field) || is_number(field));
        // pandas writes `,name` above a series, whose index may or may not be an end.
        let is_series = row.width == 2 && row.field(0).is_empty();
        let is_alone = is_count || !(may_be_end || is_series);
        return row.width > 0 && (is_alone || below[0].has_usual_names());
    };
    if stated == Some(false) || row.starts_with_numbers() || row.has_usual_names() {
        false
    } else if sample.most(|other| other.starts_with_numbers()) {
        // Words above numbers are the header if they have their shape and nothing comes between.
        let may_be_names = stated.is_some() || !is_spaced || is_above_row_names(row, below);
        let is_header = sample.fits_width(row) || may_be_names && below[0].starts_with_numbers();
        is_labelled_count(pair) || !is_header && !row.recurs(below)
    } else {
        // Words above names: only more of them than any row has, and no id or weight among them.
        let is_wider = below.len() > 1 && sample.body().iter().all(|other| other.width < row.width);
        is_spaced && is_wider && !row.filled().any(is_id) && !is_number(row.field(2))
    }
}

/// The row of dashes that underlines `header`, if there is one.
fn rule_below<'s>(sample: &'s Sample<'s>, header: &Row) -> Option<&'s Row<'s>> {
    let rows = sample.plain_below(header.last_line);
    let (&row, below) = rows.split_first().filter(|_| rows.len() > 1)?;
    let are_dashes = row.width > 0 && row.filled().flatten().all(|byte| b"-=+:|".contains(byte));
    (row.line == header.last_line + 1 && are_dashes && !row.recurs(below)).then_some(row)
}

/// The first row whose names mean "source" and "target", unless it stands among edges.
fn by_roles<'s>(rows: &[&'s Row<'s>], is_stated: bool) -> Option<&'s Row<'s>> {
    let has_roles = |row: &&Row| row.named_pair(Naming::Roles).is_some();
    let at = rows.iter().take(MAX_PREAMBLE_ROWS).position(has_roles)?;
    let is_edge = |other: &&Row| other.width == rows[at].width && other.recurs(&rows[at + 1..]);
    (is_stated || !rows[..at].iter().any(is_edge)).then_some(rows[at])
}

/// Fails if the signs disagree.
fn is_header(row: &Row, below: &[&Row]) -> Parsed<bool> {
    let has_roles = row.named_pair(Naming::Roles).is_some();
    let doubt = match (has_roles, heads_numbers(row, below), row.recurs(below)) {
        _ if is_above_row_names(row, below) => return Ok(true),
        (true, false, true) => "may be a header, but its names are also ids",
        (false, true, true) => "has a word above numbers, as a header does, but also ids",
        (roles, heads, _) => return Ok(roles || heads || has_sure_names(row, below)),
    };
    Err(header_in_doubt(row.line, row.text, doubt))
}

/// Whether `row` has usual column names that are no ids, nor of one series with them.
fn has_sure_names(row: &Row, below: &[&Row]) -> bool {
    let is_akin = |row: &Row| row.named_pair(Naming::AkinRoles).is_some();
    let are_names = match row.named_pair(Naming::Usual) {
        Some([name, _]) => !has_kin(row.field(name), row.ids_of_others(below)),
        None => is_akin(row) && !row.others(below).any(is_akin),
    };
    are_names && !row.recurs(below)
}

pub(super) fn is_above_numbers(row: &Row, below: &[&Row]) -> bool {
    heads_numbers(row, below) && !row.recurs(below)
}

/// Whether `row` starts with words, and has one that is no id above a column of numbers or dates.
fn heads_numbers(row: &Row, below: &[&Row]) -> bool {
    let is_word = |field: &[u8]| !is_missing(field) && Kind::of(field) == Kind::Text;
    let heads = |(column, name): (usize, &Vec<u8>)| {
        let values = below.iter().map(|other| other.field(column));
        let values = values.filter(|value| !is_missing(value) && value != name);
        let words = values.clone().filter(|value| is_word(value)).count();
        let is_id = || row.ids_of_others(below).contains(&&name[..]);
        is_word(name) && 4 * words < values.count() && !is_id()
    };
    let are_words = row.pair().is_some() && row.leading().all(|name| Kind::of(name) == Kind::Text);
    are_words && row.fields.iter().enumerate().any(heads)
}
