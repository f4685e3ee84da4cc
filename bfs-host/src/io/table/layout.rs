//! How to read a table's rows, decided from its first ones.

use super::super::columns;
use super::super::fault::{Fault, Parsed};
use super::super::load::Load;
use super::super::text::{Lines, is_number, is_space, last_line_end, line_length};
use super::comments::{CommentRule, Mark, begins_like_comment};
use super::fields::{BadQuote, Separator};
use super::preamble::Preamble;
use super::sample::{Row, Sample};
use super::shapes;

pub(super) struct TableLayout {
    pub separator: Separator,
    /// The source's column and the target's.
    pub columns: [usize; 2],
    pub comments: CommentRule,
    /// The endpoints' names, if a row that repeats them is a second header.
    pub repeated_header: Option<[Vec<u8>; 2]>,
    /// The number of columns, if the header and the first rows agree on it.
    pub width: Option<usize>,
    /// Whether a row between tabs may be spaced otherwise, as no field holds a space.
    pub loosely_spaced: bool,
}

impl TableLayout {
    /// Two ids and perhaps more between spaces, with no header.
    pub fn plain() -> Self {
        Self {
            separator: Separator::Spaces,
            columns: [0, 1],
            comments: CommentRule {
                stated: Some(true),
                separator: Separator::Spaces,
                widths: 2..=2,
                integer_ids: true,
                marked_ids: false,
            },
            repeated_header: None,
            width: None,
            loosely_spaced: false,
        }
    }

    /// `data` are the sample's plain rows below the preamble.
    pub fn infer(
        sample: &Sample,
        preamble: &Preamble,
        data: &[&Row],
        load: &mut Load,
    ) -> Parsed<Self> {
        let (separator, options) = (sample.separator, load.options);
        let names = preamble.header.map_or(&[][..], |header| &header.fields);
        let widths = || data.iter().map(|row| row.width);
        let (narrowest, widest) = (
            widths().min().unwrap_or(names.len()),
            widths().max().unwrap_or(names.len()),
        );
        let first_line = preamble
            .header
            .or(data.first().copied())
            .map_or(1, |row| row.line);
        let columns = match &options.columns {
            Some(choice) => choice
                .resolve(names, widest.max(names.len()))
                .map_err(|f| f.on_line(first_line))?,
            None => {
                refuse_row_names(names, data).map_err(|fault| fault.on_line(first_line))?;
                columns::by_default(names, &usable_columns(names, data), &mut load.warnings)
            }
        };

        let ends = |row: &&'_ Row| columns.map(|column| row.field(column).to_vec());
        let header_ends = preamble.header.as_ref().map(ends);
        let rows = || {
            data.iter()
                .map(ends)
                .filter(|ids| Some(ids) != header_ends.as_ref())
        };
        let is_numeric = |id: &Vec<u8>| id.is_empty() || is_number(super::rows::without_remark(id));
        let numeric_ids = rows().all(|ids| ids.iter().all(is_numeric));
        let marked_ids = rows().any(|[_, target]| begins_like_comment(&target));
        if preamble.header.is_none() && options.header.is_none() {
            load.warnings
                .extend(shapes::header(data, columns, separator));
        }
        if separator == Separator::Spaces && options.format.is_none() {
            load.warnings.extend(shapes::spaced_ids_between_tabs(data));
        }
        if options.columns.is_none() {
            load.warnings.extend(match preamble.header {
                Some(header) => shapes::row_numbers(header, data, columns),
                None => shapes::adjacency_lists(data),
            });
            load.warnings
                .extend(shapes::adjacency_matrix(data, columns));
        }
        let is_surely_header = numeric_ids || preamble.header.is_some_and(Row::has_usual_names);
        let has_space = |row: &&Row| row.width > 1 && row.filled().flatten().copied().any(is_space);
        Ok(Self {
            separator,
            columns,
            comments: CommentRule {
                stated: options.comments,
                separator,
                widths: narrowest.min(widest)..=widest.max(names.len()),
                integer_ids: numeric_ids && rows().next().is_some(),
                marked_ids,
            },
            repeated_header: header_ends.filter(|_| is_surely_header),
            width: Some(
                preamble
                    .header
                    .or(data.last().copied())
                    .map_or(2, |row| row.width.max(narrowest)),
            ),
            loosely_spaced: separator == Separator::TAB
                && (numeric_ids || !data.iter().any(has_space)),
        })
    }

    /// Where the last whole record of `text` ends, given that more text follows.
    pub fn last_record_end(&self, text: &[u8]) -> Option<usize> {
        let text = &text[..last_line_end(text)?];
        if self.separator == Separator::Spaces || memchr::memchr(b'"', text).is_none() {
            return Some(text.len());
        }
        let mut lines = Lines::new(text);
        while !lines.rest().is_empty() {
            let rest = lines.rest();
            let line = &rest[..line_length(rest)];
            if memchr::memchr(b'"', line).is_none() || Mark::of(line, self.separator) != Mark::None
            {
                lines.pass(line.len());
                continue;
            }
            match self.separator.scan(rest, true, |_, _| {}) {
                Ok(length) => lines.pass(length),
                Err(BadQuote::Unclosed) => break,
                // The block's parser reports it.
                Err(BadQuote::Stray) => return Some(text.len()),
            }
        }
        Some(text.len() - lines.rest().len()).filter(|&end| end > 0)
    }
}

/// The columns that have values other than arrows and, below a header that names two, a name.
fn usable_columns(names: &[Vec<u8>], data: &[&Row]) -> Vec<usize> {
    let width = data.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    let named = |column: &usize| names.get(*column).is_some_and(|name| !name.is_empty());
    let is_arrow = |field: &[u8]| width > 2 && matches!(field, b"->" | b"--" | b"-->" | b"=>");
    let filled = |column: &usize| {
        (data.iter().map(|row| row.field(*column)))
            .any(|field| !field.is_empty() && !is_arrow(field))
    };
    let by_name: Vec<_> = (0..names.len()).filter(named).collect();
    if by_name.len() >= 2 {
        by_name
    } else {
        (0..width).filter(filled).collect()
    }
}

/// R writes each row's number before its fields, and gives that column no place in the header.
fn refuse_row_names(names: &[Vec<u8>], data: &[&Row]) -> Parsed<()> {
    let numbered = |(row, number): (&&Row, u32)| {
        row.width == names.len() + 1 && row.text.starts_with(format!("\"{number}\"").as_bytes())
    };
    if !names.is_empty() && !data.is_empty() && data.iter().zip(1..).all(numbered) {
        return Err(Fault::new(
            "the header names one column fewer than the rows have, and the first column looks \
             like row numbers; choose the endpoints by number, as in --columns 2,3",
        ));
    }
    Ok(())
}
