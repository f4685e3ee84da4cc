//! The first rows of a table, and the separator that makes most sense of them.

use super::super::columns::{self, SAMPLE_ROWS, Values};
use super::super::text::{Lines, is_number, line_length, trim, unsigned};
use super::super::{Format, Ids};
use super::comments::Mark;
use super::fields::{Separator, Splitter};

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

    pub fn filled(&self) -> impl Iterator<Item = &[u8]> {
        self.fields
            .iter()
            .map(Vec::as_slice)
            .filter(|field| !field.is_empty())
    }

    /// The first two fields that are not empty.
    pub fn pair(&self) -> Option<[&[u8]; 2]> {
        let mut filled = self.filled();
        Some([filled.next()?, filled.next()?])
    }

    /// Whether the row starts with two of the `known` ids.
    pub fn is_pair_of(&self, known: Option<&Ids>) -> bool {
        let is_id = |ids: &Ids, column| {
            str::from_utf8(self.field(column)).is_ok_and(|id| ids.vertex(id).is_ok())
        };
        known.is_some_and(|ids| is_id(ids, 0) && is_id(ids, 1))
    }

    pub fn starts_with_numbers(&self) -> bool {
        self.pair()
            .is_some_and(|pair| pair.into_iter().all(is_number))
    }

    /// Whether the fields that are not empty are 0, 1, 2 and so on.
    pub fn numbers_its_columns(&self) -> bool {
        self.pair().is_some()
            && (self.filled().zip(0..)).all(|(field, number)| unsigned(field) == Some(number))
    }

    pub fn has_usual_names(&self) -> bool {
        columns::by_role(&self.fields).is_some() || self.usual_pair().is_some()
    }

    /// Two fields that are a usual pair of names.
    pub fn usual_pair(&self) -> Option<[&[u8]; 2]> {
        let leading = self
            .pair()
            .filter(|pair| columns::usual_pair(pair).is_some());
        leading.or_else(|| Some(columns::usual_pair(&self.fields)?.map(|at| self.field(at))))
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
    pub separator: Separator,
    /// The rows that are neither empty nor marked as `# text` is.
    pub rows: Vec<Row<'a>>,
    /// The last such comment above the first unmarked row, less its mark: it may name the columns.
    pub commented_header: Option<Row<'a>>,
    /// 1 if the first line states the separator, else 0.
    pub directive_lines: u64,
}

/// Whether `text` holds a whole sample.
pub(super) fn is_enough(text: &[u8]) -> bool {
    let counts =
        |line: &&[u8]| !trim(line).is_empty() && Mark::of(line, Separator::Spaces) != Mark::Spaced;
    Lines::new(text).filter(counts).nth(SAMPLE_ROWS).is_some()
}

impl<'a> Sample<'a> {
    /// Tries each separator that `stated` allows. `suggested` comes from the file's name, and
    /// `known` are the ids that the rows should have.
    pub fn take(
        text: &'a [u8],
        stated: Option<Format>,
        suggested: Option<Format>,
        known: Option<&Ids>,
    ) -> Self {
        use Separator as S;
        let mut lines = Lines::new(text);
        // Excel's way to state the separator.
        if let Some(&[b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', byte]) = lines.next()
            && (byte == b'\t' || byte.is_ascii_punctuation() && byte != b'"')
        {
            return Self::split(lines, S::Byte(byte));
        }
        let tiers: &[&[Separator]] = match stated {
            None => &[&[S::TAB, S::SEMICOLON, S::COMMA, S::BAR, S::Spaces]],
            Some(Format::Csv) => &[&[S::SEMICOLON, S::COMMA, S::BAR], &[S::TAB, S::Spaces]],
            Some(Format::Tsv) => &[&[S::TAB], &[S::Spaces]],
            Some(_) => &[],
        };
        let split = |separator| Self::split(Lines::new(text), separator);
        let best = tiers.iter().find_map(|tier| {
            // Of equals, `max_by_key` keeps the last.
            (tier.iter().rev().map(|&separator| split(separator)))
                .filter(|sample| {
                    sample
                        .rows
                        .iter()
                        .any(|row| row.mark == Mark::None && row.width > 1)
                        || sample.most(|row| row.width > 1)
                })
                .max_by_key(|sample| {
                    (
                        sample.most(|row| row.is_pair_of(known)),
                        sample.merit(suggested),
                    )
                })
        });
        best.unwrap_or_else(|| split(S::Spaces))
    }

    fn split(mut lines: Lines<'a>, separator: Separator) -> Self {
        let mut splitter = Splitter::new(separator);
        let mut sample = Self {
            separator,
            rows: Vec::new(),
            commented_header: None,
            directive_lines: lines.number(),
        };
        let mut above_data = true;
        while !lines.rest().is_empty() && sample.rows.len() < SAMPLE_ROWS {
            let (rest, line) = (lines.rest(), lines.number() + 1);
            let text = &rest[..line_length(rest)];
            let mark = Mark::of(text, separator);
            let record = match mark {
                Mark::None => rest,
                Mark::Joined => text,
                Mark::Spaced => {
                    &text[text.iter().take_while(|b| b.is_ascii_punctuation()).count()..]
                }
            };
            // Bad quoting is reported when the rows are read.
            let length = splitter.split(record).ok();
            lines.pass_several(length.filter(|_| mark == Mark::None).unwrap_or(text.len()));
            if length.is_none() && mark == Mark::None {
                sample.rows.push(Row::unsplit(text, line));
            }
            if length.is_none() || splitter.fields().all(<[u8]>::is_empty) {
                continue;
            }
            let row = Row {
                text,
                line,
                last_line: lines.number(),
                mark,
                width: splitter.width(),
                fields: splitter
                    .fields()
                    .take(SAMPLE_COLUMNS)
                    .map(<[u8]>::to_vec)
                    .collect(),
            };
            above_data &= mark != Mark::None;
            match mark {
                Mark::Spaced if above_data => sample.commented_header = Some(row),
                Mark::Spaced => {}
                _ => sample.rows.push(row),
            }
        }
        sample
    }

    /// Whether more rows may follow.
    pub fn is_full(&self) -> bool {
        self.rows.len() >= SAMPLE_ROWS
    }

    /// The rows that cannot be comments, or all of them if each could be.
    pub fn plain(&self) -> Vec<&Row<'a>> {
        self.plain_below(0)
    }

    pub fn plain_below(&self, line: u64) -> Vec<&Row<'a>> {
        let below = || self.rows.iter().filter(move |row| row.line > line);
        let plain: Vec<_> = below().filter(|row| row.mark == Mark::None).collect();
        if plain.is_empty() {
            below().collect()
        } else {
            plain
        }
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

    /// How well the separator fits; the earlier a sign, the more it weighs.
    fn merit(&self, suggested: Option<Format>) -> impl Ord + use<> {
        let spaces = self.separator == Separator::Spaces;
        let body = self.body();
        let last_width = body.last().map_or(0, |row| row.width);
        let as_named = match suggested {
            Some(Format::Csv) => !spaces,
            Some(Format::Tsv) => self.separator == Separator::TAB,
            _ => false,
        };
        let splits = self.most(|row| row.width > 1) || as_named && last_width > 1;
        let mut first_rows = self.rows.iter().take(MAX_PREAMBLE_ROWS);
        let header = first_rows.find(|row| row.has_usual_names());
        let fits_header = header.is_some_and(|header| {
            let mut below = self.plain_below(header.line).into_iter();
            below.all(|row| row.width == header.width)
        });
        let is_integer = |field: &[u8]| field.iter().all(|&b| b.is_ascii_digit() || b == b'-');
        let integers = self.most(|row| {
            row.pair()
                .is_some_and(|pair| pair.into_iter().all(is_integer))
        });
        // NetworkX writes a dictionary, with its commas, after each edge.
        let dictionaries = spaces && self.most(|row| row.field(2).starts_with(b"{"));
        let uniform = body.iter().all(|row| row.width == last_width);
        // As in `Doe, Jane;Roe, John`.
        let prose = |row: &Row| {
            row.text
                .windows(2)
                .any(|w| self.separator == Separator::Byte(w[0]) && w[1] == b' ')
        };
        let tabs = self.separator == Separator::TAB;
        (
            [
                splits,
                fits_header,
                integers,
                header.is_some(),
                dictionaries,
                !spaces,
                tabs,
                uniform,
                !self.most(prose),
            ],
            last_width,
        )
    }
}

impl<'a> Row<'a> {
    /// Stands for a line that cannot be split, so that it is neither a title nor a header.
    fn unsplit(text: &'a [u8], line: u64) -> Self {
        Self {
            text,
            line,
            last_line: line,
            mark: Mark::None,
            width: 0,
            fields: Vec::new(),
        }
    }
}
