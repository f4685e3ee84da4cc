//! The first rows of a table, split at one separator.

use itertools::Itertools;

use super::Separator;
use super::comments::{Mark, begins_like_comment};
use super::fields::Splitter;
use crate::io::columns::{COMPARED_BYTES, Naming, SAMPLE_ROWS, Values, named_pairs};
use crate::io::text::{Lines, is_number, line_length, unsigned};

/// How many of the rows may be titles, counts and headers.
pub(super) const MAX_PREAMBLE_ROWS: usize = 20;
/// Columns past this are not inspected.
const SAMPLE_COLUMNS: usize = 4096;

pub(super) struct Row<'a> {
    /// The first line, and the numbers of the first and the last.
    pub text: &'a [u8],
    pub line: u64,
    pub last_line: u64,
    pub mark: Mark,
    pub width: usize,
    pub fields: Vec<Vec<u8>>,
}

impl Row<'_> {
    pub fn field(&self, column: usize) -> &[u8] {
        self.fields.get(column).map_or(&[], Vec::as_slice)
    }

    pub fn filled(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (self.fields.iter().map(Vec::as_slice)).filter(|field| !field.is_empty())
    }

    pub fn leading(&self) -> impl Iterator<Item = &[u8]> {
        self.filled().take(2)
    }

    /// The first two fields that are not empty.
    pub fn pair(&self) -> Option<[&[u8]; 2]> {
        self.filled().next_tuple().map(|(from, to)| [from, to])
    }

    pub fn starts_with_numbers(&self) -> bool {
        (self.pair()).is_some_and(|pair| pair.into_iter().all(is_number))
    }

    /// Whether the fields are 0, 1, 2 and so on, as pandas names them, perhaps after an index.
    pub fn numbers_its_columns(&self) -> bool {
        let names = (self.filled()).skip_while(|name| matches!(*name, b"index" | b"Unnamed: 0"));
        let mut numbers = names.map(unsigned).zip(0..);
        numbers.clone().count() > 1 && numbers.all(|(name, at)| name == Some(at))
    }

    /// The surest pair of names, if it is `at_least` so sure.
    pub fn named_pair(&self, at_least: Naming) -> Option<[usize; 2]> {
        let mut pairs = named_pairs(&self.fields).into_iter();
        pairs.find_map(|(naming, pair)| (naming <= at_least).then_some(pair))
    }

    pub fn has_usual_names(&self) -> bool {
        self.named_pair(Naming::Usual).is_some()
    }

    /// `rows` without the copies of this one, as joined files repeat their header.
    pub fn others<'r>(&self, rows: &'r [&'r Row]) -> impl Iterator<Item = &'r Row<'r>> {
        (rows.iter().copied()).filter(|other| other.fields != self.fields)
    }

    pub fn ids_of_others<'r>(&'r self, rows: &'r [&'r Row]) -> impl Iterator<Item = &'r [u8]> {
        self.others(rows).flat_map(Row::leading)
    }

    /// Whether one of the first two fields is an id in other `rows`, or a word is in its column again.
    pub fn recurs(&self, rows: &[&Row]) -> bool {
        let is_word_twice = |(a, b): (&Vec<u8>, _)| a == b && !a.is_empty() && !is_number(a);
        (self.ids_of_others(rows)).any(|id| self.leading().contains(&id))
            || (self.others(rows)).any(|row| self.fields.iter().zip(&row.fields).any(is_word_twice))
    }

    /// NetworkX writes a dictionary of attributes after an edge.
    pub fn has_dictionary(&self) -> bool {
        (self.fields.iter().skip(1)).any(|field| matches!(field[..], [b'{', b'}' | b'\'', ..]))
    }
}

pub(super) fn values(rows: &[&Row], column: usize) -> Values {
    Values::new(rows.iter().map(|row| row.field(column)))
}

pub(super) struct Sample<'a> {
    pub text: &'a [u8],
    pub separator: Separator,
    /// The rows that are neither empty nor marked as `# text` is.
    pub rows: Vec<Row<'a>>,
    /// The last marked line above each of the first unmarked rows, less its mark: it may name the
    /// columns.
    pub remarks: Vec<Row<'a>>,
    /// 1 if the first line states the separator, else 0.
    pub directive_lines: u64,
}

impl<'a> Sample<'a> {
    pub fn new(text: &'a [u8], separator: Separator) -> Self {
        Self::of_rows(text, separator, SAMPLE_ROWS)
    }

    /// The rows after [`SAMPLE_ROWS`] end with the one that passes [`COMPARED_BYTES`].
    pub fn of_rows(text: &'a [u8], separator: Separator, most: usize) -> Self {
        let mut lines = Lines::new(text);
        if Separator::stated_by(&text[..line_length(text)]).is_some() {
            lines.next();
        }
        let (mut splitter, directive_lines) = (Splitter::new(separator), lines.number());
        let (mut rows, mut remarks, mut remark) = (Vec::new(), Vec::new(), None);
        while !lines.rest().is_empty() && rows.len() < most {
            if rows.len() >= SAMPLE_ROWS && text.len() - lines.rest().len() > COMPARED_BYTES {
                break;
            } else if lines.pass_blanks() {
                continue;
            }
            let (rest, line) = (lines.rest(), lines.number() + 1);
            let text = &rest[..line_length(rest)];
            let mark = Mark::of(text, separator);
            // Bad quoting is reported when the rows are read. Till then, the row has no fields.
            let record = if mark == Mark::None { rest } else { text };
            let length = splitter.split(record).ok();
            lines.pass_several(length.unwrap_or(text.len()));
            let row = |splitter: &Splitter, width: usize| Row {
                text,
                line,
                last_line: lines.number(),
                mark,
                width,
                fields: (splitter.fields().take(width.min(SAMPLE_COLUMNS)))
                    .map(<[u8]>::to_vec)
                    .collect(),
            };
            let is_empty = length.is_some() && splitter.fields().all(<[u8]>::is_empty);
            if mark != Mark::Spaced && !is_empty {
                remarks.extend(remark.take_if(|_| mark == Mark::None));
                rows.push(row(&splitter, length.map_or(0, |_| splitter.width())));
            }
            let bare = &text[text.iter().take_while(|byte| b"#%/".contains(byte)).count()..];
            let may_name = mark != Mark::None && bare.iter().any(u8::is_ascii_alphabetic);
            if may_name && remarks.len() < MAX_PREAMBLE_ROWS && splitter.split(bare).is_ok() {
                remark = Some(row(&splitter, splitter.width()));
            }
        }
        Self {
            text,
            separator,
            rows,
            remarks,
            directive_lines,
        }
    }

    /// The rows that cannot be comments, or all of them if each could be.
    pub fn plain(&self) -> Vec<&Row<'a>> {
        self.plain_below(0)
    }

    pub fn plain_below(&self, line: u64) -> Vec<&Row<'a>> {
        let below = || self.rows.iter().filter(move |row| row.line > line);
        // Titles and a header may be the only unmarked rows of a table of hashtags.
        let has_tags = |row: &Row| row.mark != Mark::None && begins_like_comment(row.field(1));
        let tags = || below().skip_while(|row| !has_tags(row) && !row.starts_with_numbers());
        let are_tags = tags().count() > 1 && tags().all(has_tags);
        let has_plain = !are_tags && below().any(|row| row.mark == Mark::None);
        (below().filter(|row| row.mark == Mark::None || !has_plain)).collect()
    }

    /// The plain rows without the first few, which may be titles.
    pub fn body(&self) -> Vec<&Row<'a>> {
        let mut rows = self.plain();
        rows.split_off((rows.len() / 3).min(MAX_PREAMBLE_ROWS))
    }

    pub fn most(&self, holds: impl Fn(&Row) -> bool) -> bool {
        let body = self.body();
        body.iter().filter(|row| holds(row)).count() * 2 > body.len()
    }

    pub fn fits_width(&self, row: &Row) -> bool {
        self.most(|other| other.width == row.width)
    }
}
