//! Reads the rows of a table, block by block.

use super::Separator;
use super::comments::{CommentRule, Mark};
use super::fields::{Splitter, without_remark};
use super::layout::{ANY_WIDTH, Layout};
use crate::io::columns::Leads;
use crate::io::ids::{BlockEdges, Id, Numbering, PendingEdges};
use crate::io::rows::Tally;
use crate::io::text::{
    Blocks, Lines, is_number, is_word, leading_digits, line_length, take_plain_rows, trim, words,
};
use crate::io::{Fault, Parsed, Quoted, Remedy};

/// Two ids of 32 bits and a separator. After a longer row, the next is unlikely to be plain.
const PLAIN_ROW_BYTES: usize = 21;

pub(super) fn read(
    mut blocks: Blocks,
    layout: &Layout,
    numbering: &Numbering,
) -> Parsed<(PendingEdges, Tally)> {
    let separator = layout.separator;
    let is_comment = move |line: &[u8]| Mark::of(line, separator) != Mark::None;
    blocks.cut_with(move |text| separator.last_record_end(text, is_comment));
    let (mut edges, mut tally) = (PendingEdges::default(), Tally::default());
    blocks.parse(
        |lines| {
            let mut rows = Rows {
                layout,
                splitter: Splitter::new(separator),
                edges: numbering.block(),
                tally: Tally::default(),
            };
            rows.read_block(lines)?;
            Ok((numbering.admit(rows.edges)?, rows.tally))
        },
        |(more, later), lines_before| {
            tally.append(later, lines_before);
            edges.append(more)
        },
    )?;
    Ok((edges, tally))
}

/// The integer that `text` starts with, if it is plainly spelt, and its length.
#[inline(always)]
fn leading_integer(text: &[u8]) -> Option<(Id<'static>, usize)> {
    match text {
        [b'-', b'1'..=b'9', ..] => {
            let (magnitude, length) = leading_digits(&text[1..])?;
            let value = 0_i64.checked_sub_unsigned(magnitude)?;
            Some((Id::Negative(value), length + 1))
        }
        [b'0', b'0'..=b'9', ..] => None,
        _ => leading_digits(text).map(|(value, length)| (Id::Unsigned(value), length)),
    }
}

/// The common row, read in one pass: two plain integers, and no quotes after them.
/// Returns them and the line's length.
#[inline(always)]
fn integer_row(text: &[u8], layout: &Layout) -> Option<([Id<'static>; 2], usize)> {
    let separator = layout.separator;
    let past_spaces = |at: usize| at + text[at..].iter().take_while(|&&byte| byte == b' ').count();
    let start = past_spaces(0);
    let (from, length) = leading_integer(&text[start..])?;
    if !separator.matches(*text.get(start + length)?) {
        return None;
    }
    let start = past_spaces(start + length + 1);
    let (to, length) = leading_integer(&text[start..])?;
    let (end, rest) = (start + length, &text[start + length..]);
    let (more, width) = match *rest.first()? {
        b'\n' | b'\r' => (0, 2),
        byte if !separator.matches(byte) => return None,
        _ => {
            let more = memchr::memchr3(b'\n', b'\r', b'"', rest).filter(|&at| rest[at] != b'"')?;
            (more, 2 + separator.fields_after(&rest[..more]))
        }
    };
    let fits = *layout.widths.start() <= width && width <= *layout.widths.end();
    fits.then_some(([from, to], end + more))
}

impl Layout<'_> {
    fn may_be_lists(&self) -> bool {
        self.header.is_none() && self.ids.known.is_none() && self.widths != ANY_WIDTH
    }

    /// The error for a `line` of `width` fields.
    pub fn misfit(&self, line: &[u8], width: usize) -> Fault {
        let (usual, separator, line) = (*self.widths.end(), self.separator.name(), Quoted(line));
        let mut fault = Fault::new(format!(
            "expected {usual} fields separated by {separator}, as in the rest of the file, found \
             {width} in {line}"
        ));
        if width > usual {
            fault = fault.hint("an id that holds the separator must be in quotes");
        }
        (fault.advise(Remedy::Ragged, "allows rows of any length")).or_lists(self.may_be_lists())
    }
}

/// Reads the rows of one block.
struct Rows<'a> {
    layout: &'a Layout<'a>,
    splitter: Splitter,
    edges: BlockEdges,
    tally: Tally,
}

impl Rows<'_> {
    fn read_block(&mut self, lines: &mut Lines) -> Parsed<()> {
        let (layout, separator) = (self.layout, self.layout.separator);
        let (is_simple, direction) = (layout.columns.ends == [0, 1], layout.columns.direction);
        let may_be_plain = layout.widths.contains(&2) && direction.is_none();
        let gaps = match separator {
            Separator::SPACES => *b" \t",
            Separator(byte) => [byte; 2],
        };
        while let rest @ [_, ..] = lines.rest() {
            let number = lines.number() + 1;
            let on_line = |fault: Fault| fault.on_line(number);
            let Some((ids, length)) = is_simple.then(|| integer_row(rest, layout)).flatten() else {
                self.read_any(lines).map_err(on_line)?;
                continue;
            };
            lines.pass(length);
            if let Some(direction) = direction {
                let field = separator.unquoted_field(&rest[..length], direction.column);
                let leads = direction.leads(trim(field)).map_err(on_line)?;
                (self.tally.arcs(ids, leads)).for_each(|[from, to]| self.edges.push(from, to));
            } else {
                self.edges.push(ids[0], ids[1]);
            }
            if may_be_plain
                && length <= PLAIN_ROW_BYTES
                && let Some(small) = self.edges.small()
            {
                take_plain_rows(lines, gaps, small);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn read_any(&mut self, lines: &mut Lines) -> Parsed<()> {
        let (layout, number) = (self.layout, lines.number() + 1);
        let Some(line) = self.split(lines)? else {
            // With no header, empty rows may as well set the parts of one graph apart.
            if layout.header.is_some() {
                self.tally.add_gap(number..lines.number() + 1);
            }
            return Ok(());
        };
        let (row, rule, columns) = (&self.splitter, &layout.ids, layout.columns.ends);
        let mut ends = columns.map(|column| row.field(column));
        // A remark can only follow both ids, and what stands in quotes is never one.
        if rule.among_numbers && layout.comments != CommentRule::Stated(false) {
            let last = &mut ends[usize::from(columns[1] > columns[0])];
            let bare = without_remark(last);
            if bare.len() < last.len() && !line.contains(&b'"') {
                *last = bare;
            }
        }
        // R quotes the NA that is a name, and gpubfs any such name.
        let is_name = |id: &[u8]| {
            (id == b"NA" && !rule.among_numbers || layout.is_ours && !id.is_empty())
                && row.quotes_each(line, id)
        };
        if let Some(side) = (0..2).find(|&at| rule.is_missing(ends[at]) && !is_name(ends[at])) {
            self.tally.incomplete += 1;
            let place = || match layout.separator {
                Separator::LINE => String::new(),
                separator => {
                    let (column, line, name) = (columns[side] + 1, Quoted(line), separator.name());
                    format!(" in column {column} of {line}, split at {name}")
                }
            };
            return (rule.allow_missing(ends[side], place))
                .map_err(|fault| fault.or_lists(layout.may_be_lists()));
        }
        if !self.fits() {
            return Err(layout.misfit(line, row.width()));
        }
        // A weight or a row number makes an edge of the header's names.
        let is_datum = |(at, field)| !columns.contains(&at) && is_number(field);
        let repeats = |names: &[Vec<u8>; 2]| {
            (0..2).all(|at| names[at].eq_ignore_ascii_case(ends[at]))
                && !row.fields().enumerate().any(is_datum)
        };
        if layout.header.as_ref().is_some_and(repeats) && !rule.knows(ends[0]) {
            self.tally.repeated_headers.record(number, line);
            return Ok(());
        }
        if layout.weights.is_some_and(|at| is_word(row.field(at))) {
            self.tally.add_gap(number..number);
        }
        let mut ids = [rule.id(ends[0])?, rule.id(ends[1])?];
        let mut is_placed = columns[0] == columns[1];
        for (id, column) in ids.iter_mut().zip(columns) {
            is_placed |= matches!(id, Id::Text(_));
            // The graph may have an id with the padding.
            if rule.known.is_some() && matches!(id, Id::Text(_)) {
                *id = Id::Text(row.padded_field(column));
            }
        }
        let leads = match layout.columns.direction {
            Some(direction) => direction.leads(row.field(direction.column))?,
            None => Leads::Forward,
        };
        for [from, to] in self.tally.arcs(ids, leads) {
            self.edges.push(from, to);
            if is_placed {
                self.tally.add_lines(number..number + 1);
            }
        }
        Ok(())
    }

    /// Splits the next record, and returns its first line unless it is empty or a comment.
    fn split<'t>(&mut self, lines: &mut Lines<'t>) -> Parsed<Option<&'t [u8]>> {
        if lines.pass_blanks() {
            return Ok(None);
        }
        let (layout, rest) = (self.layout, lines.rest());
        let (line, width) = (&rest[..line_length(rest)], *layout.widths.end());
        if Mark::of(line, layout.separator) == Mark::None {
            let length = self.splitter.split(rest)?;
            lines.pass_several(length);
            if length > line.len() && layout.ids.known.is_none() {
                self.refuse_swallowed_rows(&rest[..length])?;
            }
        } else {
            lines.pass(line.len());
            let split = self.splitter.split(line);
            let [from, to] = layout.columns.ends;
            let row = [0, from.max(to)].map(|column| self.splitter.field(column));
            let row = (split.is_ok() && !row[1].is_empty() && self.fits()).then_some(row);
            let is_listed = row.is_some_and(|row| layout.ids.knows(row[0]));
            if !is_listed && layout.comments.is_comment(line, layout.separator, row)? {
                return Ok(None);
            }
            split?;
        }
        // Numbers may be aligned with tabs in one row, and with spaces in the next.
        let is_loose = layout.separator == Separator::TAB && layout.ids.among_numbers;
        if is_loose && self.splitter.width() != width {
            let count = words(line).count();
            if count == width || layout.widths == ANY_WIDTH && count > 1 && !line.contains(&b'\t') {
                self.splitter.split_at_spaces(line);
            }
        }
        Ok((!self.splitter.fields().all(<[u8]>::is_empty)).then_some(line))
    }

    /// Empty fields after the last are no more fields, unless an id may have been split.
    fn fits(&self) -> bool {
        let (row, widths) = (&self.splitter, &self.layout.widths);
        let (width, usual, [from, to]) = (row.width(), *widths.end(), self.layout.columns.ends);
        let are_empty_from = |column: usize| row.fields().skip(column).all(<[u8]>::is_empty);
        widths.contains(&width)
            || width > usual && are_empty_from(from.max(to) + 1)
            || width > usual && are_empty_from(usual) && is_number(row.field(usual - 1))
    }

    /// Two stray quotes make one field of the rows between them. An id may hold one line break.
    fn refuse_swallowed_rows(&self, record: &[u8]) -> Parsed<()> {
        let (separator, width) = (self.layout.separator, *self.layout.widths.end());
        let is_row = |line| separator.fields_after(line) + 1 == width && !separator.is_prose(line);
        let ends = self.layout.columns.ends.map(|end| self.splitter.field(end));
        let is_in_id = ends.iter().any(|id| line_length(id) < id.len());
        let may_be_id = is_in_id && separator != Separator::TAB && Lines::new(record).count() == 2;
        if may_be_id || !Lines::new(record).all(is_row) {
            return Ok(());
        }
        let cause = "a quote opens a field that takes in the next line, which looks like a row";
        Err(Fault::new(cause).advise(Remedy::Ragged, "reads them as one row"))
    }
}
