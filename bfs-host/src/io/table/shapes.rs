//! Refuses rows that look like something other than an edge list.

use super::Separator;
use super::sample::{Row, Sample, values};
use crate::io::columns::{Kind, MIN_ROWS, SAMPLE_ROWS, arrow};
use crate::io::rows::IdRule;
use crate::io::text::{is_number, is_word, trim, unsigned};
use crate::io::{Fault, Format, Options, Parsed, Quoted, Remedy};

const FIRST_TWO: Remedy = Remedy::Columns(Some([1, 2]));

const JOINED: &str = "rows whose first id is two, joined by an arrow or a dash; separate them as the \
    other fields are";
const COUNTED: &str = "the output of `uniq -c`; remove the count that starts each row";
const MATRIX: &str = "an adjacency matrix, which is not supported; write its entries as rows of source \
    and target, or save it with SciPy's save_npz";
const TRANSPOSED: &str = "a row of sources above a row of targets; transpose it, to one edge a row";

/// Refuses tables that are a graph in another form. `data` are the rows below the preamble.
pub(super) fn refuse_other_forms(sample: &Sample, data: &[&Row], options: &Options) -> Parsed<()> {
    refuse_networkx_forms(data)?;
    let plain = sample.plain();
    let (Some(first), Some(top)) = (plain.first(), data.first()) else {
        return Ok(());
    };
    let all = |holds: fn(&Row) -> bool| data.iter().all(|row| holds(row));
    if !options.skip_incomplete && all(|row| row.width > 0 && row.pair().is_none()) {
        return Err(unsplit(top, sample.separator));
    }
    let has_colons = all(|row| row.field(0).ends_with(b":") && !row.field(1).ends_with(b":"));
    if has_colons && options.format.is_none() && data.len() > 1 {
        let lists = Remedy::Format(Some(Format::Adjlist));
        let fault = Fault::at(top.line, "a colon follows the first id of each row");
        let fault = fault.advise(lists, "reads a vertex and its neighbours");
        return Err(fault.advise(FIRST_TWO, "keeps the colon in the id"));
    }
    if sample.separator == Separator::SPACES
        && let Some(row) = data.iter().find(|row| has_spaced_ends(row))
    {
        let fault = Fault::at(row.line, "several words stand on one side of an arrow");
        let fault = fault.hint("put each id that holds a space in quotes");
        return Err(fault.advise(Remedy::Columns(None), "takes one word from each side"));
    }
    let (row, form) = if all(holds_arrow) || hold_both_ends(data) {
        (top, JOINED)
    } else if all(starts_with_count) {
        (top, COUNTED)
    } else if is_labelled_matrix(first, &plain[1..], sample.rows.len() >= SAMPLE_ROWS)
        || is_bare_matrix(data)
    {
        (first, MATRIX)
    } else if is_transposed(&plain) {
        (first, TRANSPOSED)
    } else {
        return Ok(());
    };
    let fault = Fault::at(row.line, format!("the file looks like {form}"));
    Err(fault.advise(FIRST_TWO, "reads the first two fields of each row"))
}

/// The error for rows that have only one field, such as `top`.
fn unsplit(top: &Row, separator: Separator) -> Fault {
    let (line, name) = (Quoted(top.text), separator.name());
    let cause = format!("expected an id in column 2 of {line}, split at {name}");
    let fault = Fault::at(top.line, cause);
    match top.text {
        [b'"', .., b'"'] => fault.hint("each row is in quotes as a whole, as when a spreadsheet has it in one cell; split it into columns"),
        _ if holds_arrow(top) => fault.hint("put spaces around each arrow, and nothing after the second id"),
        _ if top.width > 1 => fault.hint("put the separator between two ids, and nothing after them"),
        text if text.windows(2).any(|pair| pair == b"::") => fault.advise(Remedy::Separator, "with a single : splits it, into columns 1, 3 and so on"),
        _ => fault.advise(Remedy::Separator, "names another separator"),
    }
}

fn holds_arrow(row: &Row) -> bool {
    (row.field(0).windows(2).skip(1)).any(|pair| matches!(pair, b"->" | b"--" | b"<-"))
}

/// `New York -> Boston`, or `Boston -> New York`.
fn has_spaced_ends(row: &Row) -> bool {
    let is_name = |at| is_word(row.field(at)) && !row.field(at).starts_with(b"{");
    // In a later column, `--` is as often a placeholder.
    let is_arrow =
        |at| arrow(row.field(at)).is_some() && (at == 1 || !row.field(at).ends_with(b"--"));
    (1..row.width.saturating_sub(1)).any(|at| is_arrow(at) && (at > 1 || is_name(at + 2)))
}

/// Whether the rows are like `A-B 5` and `B-C 3`: a chain of names, each pair before a number.
fn hold_both_ends(rows: &[&Row]) -> bool {
    let halves = |row: &Row| {
        let id = str::from_utf8(row.field(0)).ok()?;
        let (from, to) = id.split_once(['-', '–', '>', '→'])?;
        (is_number(row.field(1)) && !from.is_empty()).then(|| [from, to].map(str::to_owned))
    };
    let halves: Option<Vec<_>> = rows.iter().map(|row| halves(row)).collect();
    halves.is_some_and(|all| (all.iter()).any(|[_, to]| all.iter().any(|[from, _]| from == to)))
}

/// Whether a number ends in the seventh place of the row, and one space parts it from two more fields.
fn starts_with_count(row: &Row) -> bool {
    let is_third =
        row.width > 2 && Kind::of(row.field(2)) != Kind::Fractions || row.field(0).contains(&b' ');
    matches!(row.text, [b' ', b' ', _, _, _, _, b'0'..=b'9', b' ', next, ..] if *next != b' ')
        && is_third
        && is_number(trim(&row.text[..7]))
}

/// Refuses lists with a line for each neighbour, and tuples that fall apart at the separator.
pub(super) fn refuse_networkx_forms(rows: &[&Row]) -> Parsed<()> {
    let is_neighbour = |row: &Row| row.has_dictionary() && row.field(1).starts_with(b"{");
    let opens_list = |pair: &&[&Row]| unsigned(pair[0].field(1)).is_some() && is_neighbour(pair[1]);
    if let Some(pair) = rows.windows(2).find(opens_list) {
        let cause = "the file looks like multi-line adjacency lists, which are not supported";
        let hint = "write the graph with NetworkX's write_adjlist or write_edgelist";
        return Err(Fault::at(pair[0].line, cause).hint(hint));
    }
    let is_split = |row: &&&Row| {
        let opens = |[open, close]: [u8; 2]| {
            let is_open = |id: &[u8]| id[0] == open && !id.contains(&close);
            row.leading().any(is_open) && row.text.contains(&close)
        };
        !row.text.contains(&b'"') && [*b"()", *b"[]"].into_iter().any(opens)
    };
    let mut split = rows.iter().filter(is_split);
    let Some(row) = (split.next()).filter(|_| 2 * (split.count() + 1) > rows.len()) else {
        return Ok(());
    };
    let cause = "a bracket opens in one field and closes in another";
    Err(Fault::at(row.line, cause).hint("remove brackets that enclose an edge; if they enclose an id, put it in quotes or separate the ids by tabs"))
}

/// The rows are labelled as `top` labels the columns, and hold numbers.
fn is_labelled_matrix(top: &Row, rows: &[&Row], more_follow: bool) -> bool {
    let Some(size) = rows.first().map(|row| row.fields.len().saturating_sub(1)) else {
        return false;
    };
    let labels = &top.fields[top.fields.len().saturating_sub(size)..];
    let is_labelled = |row: &&Row| labels.iter().any(|label| label == row.field(0));
    let is_entry = |field: &Vec<u8>| field.is_empty() || is_number(field);
    let has_no_loops = (rows.iter().zip(1..)).all(|(row, at)| is_zero(row.field(at)));
    size >= MIN_ROWS
        && labels.len() == size
        && (rows.len() == size || more_follow && rows.len() < size)
        && (has_no_loops || size > 2 * MIN_ROWS || !labels.iter().any(|label| is_number(label)))
        && values(rows, 0).are_distinct()
        && (rows.iter()).all(|row| is_labelled(row) && row.fields.iter().skip(1).all(is_entry))
}

fn is_zero(field: &[u8]) -> bool {
    field.iter().all(|byte| b"0.e+".contains(byte))
}

/// As many columns as rows, with bits for entries or zeros on the diagonal.
fn is_bare_matrix(rows: &[&Row]) -> bool {
    let is_bit = |field: &[u8]| matches!(field, b"0" | b"1" | b"0.0" | b"1.0");
    let fits = |(row, at): (&&Row, usize)| {
        row.width >= rows.len()
            && row.width == rows[0].width
            && (row.filled().all(is_bit) || is_zero(row.field(at)))
    };
    rows.len() >= MIN_ROWS && rows.iter().zip(0..).all(fits)
}

/// Two long rows of numbers, and perhaps a third with weights or a header.
fn is_transposed(rows: &[&Row]) -> bool {
    let fits = |row: &&Row| {
        row.width == rows[0].width
            && row.filled().count() >= 2 + rows.len()
            && row.filled().skip(1).all(is_number)
    };
    matches!(rows.len(), 2 | 3) && rows.iter().all(fits)
}

/// A spreadsheet keeps 15 digits of a number, and shows zeros for the rest.
pub(super) fn refuse_zeroed_digits(rows: &[&Row], ends: [usize; 2]) -> Parsed<()> {
    const KEPT: usize = 15;
    let ids = (rows.iter()).flat_map(|row| ends.map(|end| (row.line, row.field(end))));
    let mut long = ids.filter(|(_, id)| id.len() > KEPT + 1 && id.iter().all(u8::is_ascii_digit));
    let mut full = long.clone().filter(|(_, id)| id[KEPT - 1] != b'0');
    match full.next() {
        Some((line, id)) if long.all(|(_, id)| is_zero(&id[KEPT..])) && full.any(|o| o.1 != id) => {
            Err(IdRule::rounded(id).on_line(line))
        }
        _ => Ok(()),
    }
}
