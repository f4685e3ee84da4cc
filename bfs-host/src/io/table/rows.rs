//! Reads the rows of one block of a table.

use std::borrow::Cow;

use super::super::WarningKind as Kind;
use super::super::fault::{Fault, Parsed, Quoted, Sightings};
use super::super::ids::Id;
use super::super::text::{
    Lines, is_missing, is_number, is_space, leading_digits, line_length, trim, words,
};
use super::super::warning::Warnings;
use super::comments::{Mark, Reading, begins_like_comment};
use super::fields::{Separator, Splitter};
use super::layout::TableLayout;

/// A reading that the user should hear of.
#[derive(Clone, Copy)]
enum Doubt {
    TakenForComment,
    TakenForEdge,
    Remark,
    RepeatedHeader,
    ExtraFields,
    SpansRows,
    NotUtf8,
    TextId,
    RespeltNumber,
}

/// In the order of [`Doubt`].
const WARNINGS: [(Kind, &str); 9] = [
    (
        Kind::Comments,
        "is skipped as a comment, but has the shape of an edge; --comments or --no-comments settles it",
    ),
    (
        Kind::Comments,
        "is read as an edge, but begins like a comment; --comments or --no-comments settles it",
    ),
    (
        Kind::Comments,
        "is read as a number and a comment; --comments or --no-comments settles it",
    ),
    (Kind::Header, "repeats the header, and is skipped"),
    (
        Kind::Format,
        "has more fields than the other rows; an id that holds the separator must be in quotes",
    ),
    (
        Kind::Format,
        "opens a quoted field that takes in the next line, which looks like a row of its own",
    ),
    (Kind::Ids, "is not UTF-8, and is read as Windows-1252"),
    (
        Kind::Ids,
        "is an id of its own, although other ids are integers",
    ),
    (
        Kind::Ids,
        "is an id of its own, and not the integer that it equals; --numeric-ids makes them one",
    ),
];

#[derive(Default)]
pub(super) struct Doubts {
    seen: [Sightings; WARNINGS.len()],
    incomplete_rows: u64,
}

impl Doubts {
    fn record(&mut self, doubt: Doubt, line: u64, text: &[u8]) {
        self.seen[doubt as usize].record(line, text);
    }

    pub fn append(&mut self, later: Self, lines_before: u64) {
        for (all, later) in self.seen.iter_mut().zip(later.seen) {
            all.append(later, lines_before);
        }
        self.incomplete_rows += later.incomplete_rows;
    }

    /// Text ids are worth a warning if they are few, or are numbers that are spelt otherwise.
    pub fn report(mut self, edge_count: u64, numeric_ids: bool, warnings: &mut Warnings) {
        let too_many = if numeric_ids {
            2 * edge_count
        } else {
            edge_count / 2 + 1
        };
        let text_ids = [Doubt::TextId, Doubt::RespeltNumber].map(|doubt| doubt as usize);
        if text_ids
            .iter()
            .map(|&at| self.seen[at].count())
            .sum::<u64>()
            >= too_many
        {
            text_ids
                .iter()
                .for_each(|&at| self.seen[at] = Sightings::default());
        }
        for (seen, (kind, what)) in self.seen.iter().zip(WARNINGS) {
            warnings.maybe(kind, seen.warning(what));
        }
        warnings.count_skipped_rows(self.incomplete_rows);
    }
}

/// Passes the ends of each edge to `each`.
pub(super) fn read(
    layout: &TableLayout,
    lines: &mut Lines,
    mut each: impl FnMut(Id, Id) -> Parsed<()>,
) -> Parsed<Doubts> {
    let mut rows = Rows {
        layout,
        splitter: Splitter::new(layout.separator),
        doubts: Doubts::default(),
    };
    let leading_columns = layout.columns == [0, 1];
    while !lines.rest().is_empty() {
        let line = lines.number() + 1;
        let outcome = match integer_row(lines.rest(), layout).filter(|_| leading_columns) {
            Some(([from, to], length)) => {
                lines.pass(length);
                each(from, to)
            }
            None => rows.read_any(lines, &mut each),
        };
        outcome.map_err(|fault| fault.on_line(line))?;
    }
    Ok(rows.doubts)
}

/// The integer that `text` starts with, if it is plainly spelt, and its length.
#[inline(always)]
fn leading_integer(text: &[u8]) -> Option<(Id<'static>, usize)> {
    match text {
        [b'-', b'1'..=b'9', ..] => {
            let (magnitude, length) = leading_digits(&text[1..])?;
            Some((
                Id::Negative(0_i64.checked_sub_unsigned(magnitude)?),
                length + 1,
            ))
        }
        [b'0', b'0'..=b'9', ..] => None,
        _ => leading_digits(text).map(|(value, length)| (Id::Unsigned(value), length)),
    }
}

/// The common row, read in one pass: two plain integers, and no quotes after them.
/// Returns them and the line's length.
#[inline(always)]
fn integer_row(text: &[u8], layout: &TableLayout) -> Option<([Id<'static>; 2], usize)> {
    let past_spaces = |at: usize| at + text[at..].iter().take_while(|&&byte| byte == b' ').count();
    let start = past_spaces(0);
    let (from, length) = leading_integer(&text[start..])?;
    if !layout.separator.matches(*text.get(start + length)?) {
        return None;
    }
    let start = past_spaces(start + length + 1);
    let (to, length) = leading_integer(&text[start..])?;
    let end = start + length;
    let more = match *text.get(end)? {
        b'\n' | b'\r' => 0,
        byte if !layout.separator.matches(byte) => return None,
        _ if layout.width == Some(2) && layout.separator != Separator::Spaces => return None,
        _ => memchr::memchr3(b'\n', b'\r', b'"', &text[end..])
            .filter(|&at| text[end + at] != b'"')?,
    };
    Some(([from, to], end + more))
}

/// `7` for `7 # a remark`; any other field as it is.
pub(super) fn without_remark(field: &[u8]) -> &[u8] {
    let (number, rest) = field.split_at(field.iter().position(|&byte| is_space(byte)).unwrap_or(0));
    if begins_like_comment(trim(rest)) && is_number(number) {
        number
    } else {
        field
    }
}

struct Rows<'a> {
    layout: &'a TableLayout,
    splitter: Splitter,
    doubts: Doubts,
}

impl Rows<'_> {
    #[inline(never)]
    fn read_any(
        &mut self,
        lines: &mut Lines,
        each: &mut dyn FnMut(Id, Id) -> Parsed<()>,
    ) -> Parsed<()> {
        let (rest, number) = (lines.rest(), lines.number() + 1);
        let line = &rest[..line_length(rest)];
        let layout = self.layout;
        match Mark::of(line, layout.separator) {
            Mark::None => {
                let length = self.splitter.split(rest)?;
                lines.pass_several(length);
                let further = &rest[line.len()..length];
                if further.iter().any(|&byte| layout.separator.matches(byte)) {
                    self.doubts.record(Doubt::SpansRows, number, line);
                }
            }
            mark => {
                lines.pass(line.len());
                if self.is_comment(mark, number, line)? {
                    return Ok(());
                }
            }
        }
        if self.splitter.fields().all(<[u8]>::is_empty) {
            return Ok(());
        }
        self.check_width(number, line);

        let mut ends = layout.columns.map(|column| self.splitter.field(column));
        let is_absent = |id: &&[u8]| id.is_empty() || layout.has_missing_words && is_missing(id);
        if let Some(missing) = ends.iter().position(is_absent) {
            let Some(advice) = layout.incomplete_advice else {
                self.doubts.incomplete_rows += 1;
                return Ok(());
            };
            return Err(Fault::new(format!(
                "expected an id in column {}, with fields separated by {}, found {}; {advice}",
                layout.columns[missing] + 1,
                layout.separator.name(),
                Quoted(line)
            )));
        }
        if let Some([from, to]) = &layout.repeated_header
            && from.eq_ignore_ascii_case(ends[0])
            && to.eq_ignore_ascii_case(ends[1])
        {
            self.doubts.record(Doubt::RepeatedHeader, number, line);
            return Ok(());
        }
        // A remark can only follow both ids, and what stands in quotes is never one.
        let last = &mut ends[usize::from(layout.columns[1] > layout.columns[0])];
        if layout.comments.integer_ids
            && layout.comments.stated != Some(false)
            && without_remark(last) != *last
            && !line.contains(&b'"')
        {
            if layout.comments.stated.is_none() {
                self.doubts.record(Doubt::Remark, number, last);
            }
            *last = without_remark(last);
        }
        if layout.numeric_ids {
            return each(Id::numeric(ends[0])?, Id::numeric(ends[1])?);
        }
        let ends = ends.map(|id| in_utf8(id, || self.doubts.record(Doubt::NotUtf8, number, id)));
        let ids = ends.each_ref().map(|id| Id::spelt(id));
        // `007` is spelt with care; `7.0`, `n/a` and `Total` are accidents.
        for id in ids {
            if let Id::Text(text) = id
                && !text.iter().all(u8::is_ascii_digit)
            {
                let doubt = Id::whole_number(text).map_or(Doubt::TextId, |_| Doubt::RespeltNumber);
                self.doubts.record(doubt, number, text);
            }
        }
        each(ids[0], ids[1])
    }

    fn is_comment(&mut self, mark: Mark, number: u64, line: &[u8]) -> Parsed<bool> {
        let rule = &self.layout.comments;
        if let Err(fault) = self.splitter.split(line) {
            let is_prose = mark == Mark::Spaced || rule.integer_ids;
            return if rule.stated.unwrap_or(is_prose) {
                Ok(true)
            } else {
                Err(fault.into())
            };
        }
        let [from, to] = self.layout.columns;
        let ends = [from.min(to), from.max(to)].map(|column| self.splitter.field(column));
        let reading = rule.judge(mark, self.splitter.width(), ends);
        match reading {
            Reading::DoubtfulComment => self.doubts.record(Doubt::TakenForComment, number, line),
            Reading::DoubtfulEdge => self.doubts.record(Doubt::TakenForEdge, number, line),
            Reading::Comment | Reading::Edge => {}
        }
        Ok(matches!(
            reading,
            Reading::Comment | Reading::DoubtfulComment
        ))
    }

    /// Mends a row that mixes tabs and spaces, and notes one that has too many fields.
    fn check_width(&mut self, number: u64, line: &[u8]) {
        let Some(width) = self.layout.width else {
            return;
        };
        let is_broken = |&column: &usize| {
            let field = self.splitter.field(column);
            field.is_empty() || self.splitter.width() < width && field.iter().copied().any(is_space)
        };
        if self.layout.loosely_spaced
            && self.layout.columns.iter().any(is_broken)
            && (self.splitter.width() != width || words(line).count() >= width)
            && words(line).count() >= *self.layout.comments.widths.start()
            && !line.contains(&b'"')
        {
            self.splitter.split_at_spaces(line);
        } else if self.layout.separator != Separator::Spaces
            && self
                .splitter
                .fields()
                .skip(width)
                .any(|field| !field.is_empty())
        {
            self.doubts.record(Doubt::ExtraFields, number, line);
        }
    }
}

fn in_utf8(id: &[u8], on_conversion: impl FnOnce()) -> Cow<'_, [u8]> {
    if str::from_utf8(id).is_ok() {
        return Cow::Borrowed(id);
    }
    on_conversion();
    let (converted, _) = encoding_rs::WINDOWS_1252.decode_without_bom_handling(id);
    Cow::Owned(converted.into_owned().into_bytes())
}
