//! First rows that look like something other than an edge list: errors where that is sure, and
//! warnings where it is not.

use super::super::fault::{Fault, Parsed, Quoted};
use super::super::text::{Lines, is_number, unsigned};
use super::fields::Separator;
use super::preamble::recurs;
use super::sample::{Row, Sample, values};

/// Fewer rows than this have any shape by chance.
const MIN_ROWS: usize = 3;

/// The first edge may be a header if it is text, or is the `0,1` of pandas' unnamed columns.
pub(super) fn header(data: &[&Row], columns: [usize; 2], separator: Separator) -> Option<String> {
    let (row, below) = data.split_first()?;
    let ids = columns.map(|column| row.field(column));
    let may_be_numbered = separator != Separator::Spaces
        && row.numbers_its_columns()
        && !below.is_empty()
        && !recurs(row, below);
    let [from, to] = ids.map(Quoted);
    (may_be_numbered || !ids.into_iter().all(is_number)).then(|| {
        format!(
            "line {}: the first row, split at {}, is read as an edge from {from} to {to}; \
             --header or --no-header settles whether it is a header",
            row.line,
            separator.name()
        )
    })
}

/// Refuses tables that are a graph in another form. `data` are the rows below the preamble.
pub(super) fn refuse_other_forms(sample: &Sample, data: &[&Row]) -> Parsed<()> {
    /// Two weighted edges with their times have fewer fields.
    const MIN_TRANSPOSED_WIDTH: usize = 5;
    refuse_multiline_lists(data)?;
    let plain = sample.plain();
    let (row, form) = match plain.first() {
        Some(row) if is_labelled_matrix(row, &plain[1..], sample.is_full()) => (
            row,
            "an adjacency matrix, which is not supported; write its entries as rows of source and \
             target, or save it with SciPy's save_npz",
        ),
        Some(row) if is_transposed(&plain, MIN_TRANSPOSED_WIDTH) => (
            row,
            "a row of sources above a row of targets; transpose it, to one edge a row",
        ),
        _ => return Ok(()),
    };
    let reason = format!("the file looks like {form}; --columns reads it as it stands");
    Err(Fault::at(row.line, reason))
}

/// NetworkX's form that gives a vertex and its degree, and then a line to each neighbour.
pub(super) fn refuse_multiline_lists(rows: &[&Row]) -> Parsed<()> {
    let is_neighbour = |row: &Row| row.has_dictionary() && row.field(1).starts_with(b"{");
    let opens_list = |pair: &&[&Row]| unsigned(pair[0].field(1)).is_some() && is_neighbour(pair[1]);
    match rows.windows(2).find(opens_list) {
        Some(pair) => Err(Fault::at(
            pair[0].line,
            "the file looks like multi-line adjacency lists, which are not supported; write the \
             graph with NetworkX's write_adjlist or write_edgelist",
        )),
        None => Ok(()),
    }
}

/// Tuples such as `(0, 1)`, which fall apart at the separator.
pub(super) fn refuse_split_ids(rows: &[&Row], column: usize) -> Parsed<()> {
    let is_split = |row: &&&Row| {
        let id = row.field(column);
        let opens = |[open, close]: [u8; 2]| {
            id.first() == Some(&open) && !id.contains(&close) && row.text.contains(&close)
        };
        !row.text.contains(&b'"') && [*b"()", *b"[]"].into_iter().any(opens)
    };
    let mut split = rows.iter().filter(is_split);
    match split.next() {
        Some(row) if 2 * (split.count() + 1) > rows.len() => Err(Fault::at(
            row.line,
            format!(
                "the id {} opens a bracket that closes in another field; put such ids in quotes, \
                 or separate them by tabs",
                Quoted(row.field(column))
            ),
        )),
        _ => Ok(()),
    }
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

/// Two long rows of numbers, or three far longer ones, with weights or a header.
fn is_transposed(rows: &[&Row], min_width: usize) -> bool {
    let fits = |row: &&Row| {
        row.width == rows[0].width
            && row.filled().count() >= min_width * (rows.len() - 1)
            && row.filled().skip(1).all(is_number)
    };
    matches!(rows.len(), 2 | 3) && rows.iter().all(fits)
}

/// Rows of many different lengths, with ids after the second, are more likely lists of neighbours.
pub(super) fn are_adjacency_lists(data: &[&Row]) -> bool {
    let mut lengths: Vec<_> = data.iter().map(|row| row.filled().count()).collect();
    lengths.sort_unstable();
    lengths.dedup();
    let integers = (data.iter().flat_map(|row| row.filled()).flatten()).all(u8::is_ascii_digit);
    let names_vertices = || values(data, 0).overlap_clearly(&values(data, 2));
    lengths.len() >= MIN_ROWS && (integers || names_vertices())
}

/// A warning for rows that may not be one edge each.
pub(super) fn other_form(data: &[&Row], has_header: bool) -> Option<String> {
    let is_bit = |field: &[u8]| matches!(field, b"0" | b"1" | b"0.0" | b"1.0");
    let is_matrix_row = |(row, at): (&&Row, usize)| {
        row.width >= data.len()
            && (is_bit(row.field(0)) && is_bit(row.field(1))
                || row.width == data[0].width && is_zero(row.field(at)))
    };
    let form = if !has_header && are_adjacency_lists(data) {
        "adjacency lists, which --format adjlist or --format metis reads"
    } else if data.len() >= MIN_ROWS && data.iter().zip(0..).all(is_matrix_row) {
        "an adjacency matrix, which is not supported"
    } else if !has_header && is_transposed(data, 4) {
        "a row of sources above a row of targets, which you would have to transpose"
    } else {
        return None;
    };
    Some(format!(
        "the rows look like {form}, but each is read as one edge; --columns 1,2 confirms this reading"
    ))
}

/// Lists such as `1<tab>2,3,4`, which have two separators.
pub(super) fn lists_within_fields(rows: &[&Row]) -> Option<String> {
    let is_list = |field: &[u8]| {
        let mut parts = field.split(|byte| b", \t".contains(byte));
        unsigned(field).is_none() && parts.all(|part| part.iter().all(u8::is_ascii_digit))
    };
    let row = (rows.iter()).find(|row| !row.text.contains(&b'"') && row.filled().any(is_list))?;
    Some(format!(
        "line {}: {} has an id that looks like several; use one separator throughout",
        row.line,
        Quoted(row.text)
    ))
}

/// The line above `first_row` that calls the graph undirected.
pub(super) fn undirected_remark(text: &[u8], first_row: u64) -> Option<String> {
    let says_so = |line: &[u8]| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        let mut words = line.split(|c: char| !c.is_alphabetic());
        words.any(|word| matches!(word, "undirected" | "symmetric" | "sym"))
            && !line.replace(' ', "").contains("undirected:false")
    };
    let (number, _) = ((1..first_row).zip(Lines::new(text))).find(|(_, line)| says_so(line))?;
    Some(format!("line {number}"))
}

/// Rows that were split at spaces, although each has as many tabs and an id may hold a space.
pub(super) fn spaced_ids_between_tabs(data: &[&Row]) -> Option<String> {
    let tabs = |row: &&Row| row.text.iter().filter(|&&byte| byte == b'\t').count();
    let count = tabs(data.first()?);
    if count == 0 || data.iter().any(|row| tabs(row) != count) {
        return None;
    }
    let is_spaced = |field: &[u8]| field.trim_ascii().contains(&b' ');
    let has_spaced_id = |row: &&&Row| row.text.split(|&b| b == b'\t').take(2).any(is_spaced);
    let line = data.iter().find(has_spaced_id)?.line;
    Some(format!(
        "line {line} has both tabs and spaces, and was split at both; if an id holds a space, \
         pass --format tsv, and otherwise --format snap"
    ))
}
