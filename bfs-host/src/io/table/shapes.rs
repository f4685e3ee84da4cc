//! Refuses rows that look like something other than an edge list.

use super::Separator;
use super::sample::{MAX_PREAMBLE_ROWS, Row, Sample, values};
use crate::io::columns::{Kind, MIN_ROWS, SAMPLE_ROWS, arrow};
use crate::io::text::{is_number, is_word, trim, unsigned};
use crate::io::{Fault, Options, Parsed, Remedy};

const JOINED: &str = "rows whose first id is two, joined by an arrow or a dash; separate them as the \
    other fields are";
const SPACED: &str = "ids with spaces beside an arrow; put each in quotes";
const COLONS: &str = "adjacency lists, as a colon follows the first id of each row";
const COUNTED: &str = "the output of `uniq -c`; remove the count that starts each row";
const MATRIX: &str = "an adjacency matrix, which is not supported; write its entries as rows of source \
    and target, or save it with SciPy's save_npz";
const TRANSPOSED: &str = "a row of sources above a row of targets; transpose it, to one edge a row";
const MULTI_LINE: &str = "the file looks like multi-line adjacency lists, which are not supported; \
    write the graph with NetworkX's write_adjlist or write_edgelist";
const BRACKETS: &str = "a bracket opens in one field and closes in another; remove brackets that enclose \
    an edge; if they enclose an id, put it in quotes or separate the ids by tabs";

/// Refuses tables that are a graph in another form. `data` are the rows below the preamble.
pub(super) fn refuse_other_forms(sample: &Sample, data: &[&Row], options: &Options) -> Parsed<()> {
    refuse_networkx_forms(data)?;
    let (plain, Some(top)) = (sample.plain(), data.first()) else {
        return Ok(());
    };
    let all = |holds: fn(&Row) -> bool| data.iter().all(|row| holds(row));
    let has_colon = |row: &Row| row.field(0).ends_with(b":") && !row.field(1).ends_with(b":");
    let is_spaced = |row: &&&Row| sample.separator == Separator::SPACES && has_spaced_ends(row);
    let (row, form) = match data.iter().find(is_spaced) {
        _ if !options.skip_incomplete && all(|row| row.width > 0 && row.pair().is_none()) => {
            return Err(sample.separator.unsplit(top, holds_arrow(top)));
        }
        _ if options.format.is_none() && data.len() > 1 && all(has_colon) => (top, COLONS),
        Some(row) => (row, SPACED),
        _ if all(holds_arrow) || hold_both_ends(data) => (top, JOINED),
        _ if all(starts_with_count) => (top, COUNTED),
        _ if is_labelled_matrix(&plain) || is_bare_matrix(data) => (&plain[0], MATRIX),
        _ if is_transposed(&plain) => (&plain[0], TRANSPOSED),
        _ => return Ok(()),
    };
    let fault = Fault::at(row.line, format!("the file looks like {form}"));
    let ends = Remedy::Columns(Some([1, 2]).filter(|_| form != SPACED));
    Err((fault.or_lists(form == COLONS)).advise(ends, "takes two fields as they are"))
}

fn holds_arrow(row: &Row) -> bool {
    (row.field(0).windows(2).skip(1)).any(|pair| matches!(pair, b"->" | b"--" | b"<-"))
}

/// `New York -> Boston`, or `Boston -> New York`. In a later column, `--` is as often a placeholder.
fn has_spaced_ends(row: &Row) -> bool {
    let is_arrow = |at| arrow(row.field(at)).is_some();
    is_arrow(1) && is_word(row.field(3)) && !row.field(3).starts_with(b"{")
        || (2..row.width.saturating_sub(1))
            .any(|at| is_arrow(at) && !row.field(at).ends_with(b"--"))
}

/// Whether the rows are like `A-B 5` and `B-C 3`: a chain of names, each pair before a number.
fn hold_both_ends(rows: &[&Row]) -> bool {
    let ids = rows.iter().flat_map(|row| str::from_utf8(row.field(0)));
    let mut halves = Vec::from_iter(ids.filter_map(|id| id.split_once(['-', '–', '>', '→'])));
    halves.retain(|(from, _)| !from.is_empty());
    let is_chain = (halves.iter()).any(|(_, to)| halves.iter().any(|(from, _)| from == to));
    halves.len() == rows.len() && is_chain && values(rows, 1).are_numbers()
}

/// Whether a number ends in the seventh place of the row, and one space parts it from two more fields.
fn starts_with_count(row: &Row) -> bool {
    let has_third = row.width > 2 && Kind::of(row.field(2)) != Kind::Fractions;
    matches!(row.text, [b' ', b' ', _, _, _, _, b'0'..=b'9', b' ', next, ..] if *next != b' ')
        && (has_third || row.field(0).contains(&b' '))
        && is_number(trim(&row.text[..7]))
}

/// Refuses lists with a line for each neighbour, and tuples that fall apart at the separator.
pub(super) fn refuse_networkx_forms(rows: &[&Row]) -> Parsed<()> {
    let is_neighbour = |row: &Row| row.has_dictionary() && row.field(1).starts_with(b"{");
    let opens_list = |pair: &&[&Row]| unsigned(pair[0].field(1)).is_some() && is_neighbour(pair[1]);
    let opens = |row: &Row, [open, close]: [u8; 2]| {
        let is_open = |id: &[u8]| id[0] == open && !id.contains(&close);
        row.leading().any(is_open) && row.text.contains(&close) && !row.text.contains(&b'"')
    };
    let is_split = |row: &&&Row| opens(row, *b"()") || opens(row, *b"[]");
    let split = Vec::from_iter(rows.iter().filter(is_split));
    match rows.windows(2).find(opens_list) {
        Some(pair) => Err(Fault::at(pair[0].line, MULTI_LINE)),
        None if 2 * split.len() > rows.len() => Err(Fault::at(split[0].line, BRACKETS)),
        None => Ok(()),
    }
}

/// The rows are labelled as the first labels the columns, and hold numbers.
fn is_labelled_matrix(all: &[&Row]) -> bool {
    let [top, rows @ ..] = all else { return false };
    let size = (rows.first()).map_or(0, |row| row.fields.len().saturating_sub(1));
    let labels = &top.fields[top.fields.len().saturating_sub(size)..];
    let is_labelled = |row: &&Row| labels.iter().any(|label| label == row.field(0));
    let has_no_loops = (rows.iter().zip(1..)).all(|(row, at)| is_zero(row.field(at)));
    labels.len() == size.max(MIN_ROWS)
        && (size.min(SAMPLE_ROWS - MAX_PREAMBLE_ROWS)..=size).contains(&rows.len())
        && (has_no_loops || size > 2 * MIN_ROWS || !labels.iter().any(|label| is_number(label)))
        && values(rows, 0).are_distinct()
        && (rows.iter()).all(|row| is_labelled(row) && row.filled().skip(1).all(is_number))
}

fn is_zero(field: &[u8]) -> bool {
    field.iter().all(|byte| b"0.e+".contains(byte))
}

/// As many columns as rows, with bits for entries or zeros on the diagonal.
fn is_bare_matrix(rows: &[&Row]) -> bool {
    let is_bit = |field: &[u8]| matches!(field, b"0" | b"1" | b"0.0" | b"1.0");
    let fits = |(row, at): (&&Row, _)| row.filled().all(is_bit) || is_zero(row.field(at));
    let is_even = rows.iter().all(|row| row.width == rows[0].width);
    is_even && (MIN_ROWS..=rows[0].width).contains(&rows.len()) && rows.iter().zip(0..).all(fits)
}

/// Two long rows of numbers, and perhaps a third with weights or a header.
fn is_transposed(rows: &[&Row]) -> bool {
    let is_long = |row: &Row| row.width == rows[0].width && row.filled().count() >= 2 + rows.len();
    let fits = |row: &&Row| is_long(row) && row.filled().skip(1).all(is_number);
    matches!(rows.len(), 2 | 3) && rows.iter().all(fits)
}
