//! Matrix Market: every stored entry is an edge from its row to its column.

use std::sync::atomic::AtomicBool;

use super::declared::{Declared, check_square, header_line, is_percent_comment, raise};
use crate::Direction;
use crate::io::text::{Blocks, count, filled_lines, index, trim, unsigned, value, words};
use crate::io::{Dataset, Fault, Ids, Load, Parsed, Source, WarningKind};

const BANNER: &str = "a banner such as \"%%MatrixMarket matrix coordinate pattern general\"";

/// What follows `%%MatrixMarket`. Some collections write one `%`.
fn after_signature(line: &[u8]) -> Option<&[u8]> {
    let line = trim(line).strip_prefix(b"%")?;
    let line = line.strip_prefix(b"%").map_or(line, trim);
    let (signature, rest) = line.split_at_checked("MatrixMarket".len())?;
    signature
        .eq_ignore_ascii_case(b"MatrixMarket")
        .then_some(rest)
}

/// By its banner or, if it is `named` so, by its size line.
pub(in crate::io) fn recognises(text: &[u8], named: bool) -> bool {
    if (filled_lines(text).take(20)).any(|line| after_signature(line).is_some()) {
        return true;
    }
    let numbers = |line| words(line).take(4).map(unsigned).collect::<Vec<_>>();
    let rows = filled_lines(text).filter(|line| named && !is_percent_comment(line));
    let mut rows = rows.map(numbers);
    let Some([Some(height @ 2..), Some(width), Some(entries)]) =
        rows.next().and_then(|row| <[_; 3]>::try_from(row).ok())
    else {
        return false;
    };
    let mut count = 0;
    let fits = |row: Vec<Option<u64>>| {
        count += 1;
        matches!(row[..], [Some(down), Some(across), ..] if down <= height && across <= width)
    };
    height == width || rows.all(fits) && (1..=entries).contains(&count)
}

pub(in crate::io) fn read(source: Source, load: &mut Load) -> Parsed<Dataset> {
    let mut blocks = Blocks::new(source);
    let (value_count, direction) = read_banner(&mut blocks)?;
    let (number, line) = header_line(&mut blocks, is_percent_comment, "the size line")?;
    let (vertices, entries) = parse_size(&line).map_err(|fault| {
        let advice = "reads the entries alone, if the size line is missing";
        fault.on_line(number).or_edge_list(advice)
    })?;
    let declared = Declared::new(vertices, entries, number)?;

    let has_surplus = AtomicBool::new(false);
    let edges = declared.read_entries(blocks, "entries", load.options.partial, |line| {
        if is_percent_comment(line) {
            return Ok(None);
        }
        let mut words = words(line);
        let row = index(words.next(), declared.vertex_count, "a row index")?;
        let column = index(words.next(), declared.vertex_count, "a column index")?;
        (0..value_count).try_for_each(|_| value(words.next(), "a value"))?;
        if words.next().is_some_and(|word| !is_percent_comment(word)) {
            raise(&has_surplus);
        }
        Ok(Some([row, column]))
    })?;
    let has_surplus = has_surplus.into_inner();
    load.has_weights = value_count > 0 || has_surplus;
    if has_surplus {
        let message = "entries have more values than the banner declares; values are ignored";
        load.warnings.add(WarningKind::Format, message.to_owned());
    }
    load.build(Ids::consecutive(1, declared.vertex_count), edges, direction)
}

/// Returns how many values an entry has, and the direction. A title may stand above the banner.
fn read_banner(blocks: &mut Blocks) -> Parsed<(usize, Direction)> {
    while let Some((number, line)) = blocks.next_line()? {
        if let Some(rest) = after_signature(line) {
            return parse_banner(&rest.to_ascii_lowercase()).map_err(|fault| fault.on_line(number));
        }
        if words(line).take(2).filter_map(unsigned).count() == 2 {
            let fault = Fault::expected(BANNER, Some(line)).on_line(number);
            return Err(fault.or_edge_list("reads a bare edge list"));
        }
    }
    Err(Fault::at(1, format!("expected {BANNER}, found none")))
}

fn parse_banner(banner: &[u8]) -> Parsed<(usize, Direction)> {
    let mut words = words(banner);
    match words.next() {
        Some(b"matrix") => {}
        other => return Err(Fault::expected("\"matrix\"", other)),
    }
    match words.next() {
        Some(b"coordinate") => {}
        Some(b"array") => {
            return Err(Fault::new(
                "this is a dense \"array\" matrix, which does not say which entries are edges; \
                 expected the \"coordinate\" layout",
            ));
        }
        other => return Err(Fault::expected("\"coordinate\"", other)),
    }
    let value_count = match words.next() {
        Some(b"pattern") => 0,
        Some(b"real" | b"double" | b"integer" | b"unsigned-integer") => 1,
        Some(b"complex") => 2,
        other => return Err(Fault::expected("pattern, real, integer or complex", other)),
    };
    match words.next() {
        Some(b"general") => Ok((value_count, Direction::Directed)),
        Some(b"symmetric" | b"skew-symmetric" | b"hermitian") => {
            Ok((value_count, Direction::Undirected))
        }
        other => Err(Fault::expected(
            "general, symmetric, skew-symmetric or hermitian",
            other,
        )),
    }
}

fn parse_size(line: &[u8]) -> Parsed<(u64, u64)> {
    let mut words = words(line);
    let rows = count(words.next(), "the number of rows")?;
    let columns = count(words.next(), "the number of columns")?;
    let entries = count(words.next(), "the number of entries")?;
    check_square(rows, columns)?;
    Ok((rows, entries))
}
