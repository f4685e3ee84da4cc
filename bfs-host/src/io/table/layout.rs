//! How to read a table's rows, decided from its first ones.

use super::super::WarningKind;
use super::super::columns::{Kind, Outline};
use super::super::fault::Parsed;
use super::super::load::Load;
use super::super::text::{Lines, is_missing, is_number, is_space, last_line_end, line_length};
use super::comments::{CommentRule, Mark, begins_like_comment};
use super::fields::{BadQuote, Separator, Splitter};
use super::preamble::{Preamble, is_one_name_short};
use super::sample::{Row, Sample, values};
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
    /// Whether any spelling of an integer is that integer, and no other id is allowed.
    pub numeric_ids: bool,
    /// Whether words such as `NA` stand for no id.
    pub has_missing_words: bool,
    /// What the user can do about a row that lacks an end, or `None` if it is to be skipped.
    pub incomplete_advice: Option<&'static str>,
}

impl TableLayout {
    /// Two ids and perhaps more, with no header.
    pub fn plain(separator: Separator) -> Self {
        Self {
            separator,
            columns: [0, 1],
            comments: CommentRule {
                stated: Some(true),
                separator,
                widths: 2..=2,
                integer_ids: true,
                marked_ids: false,
            },
            repeated_header: None,
            width: None,
            loosely_spaced: false,
            numeric_ids: false,
            has_missing_words: false,
            incomplete_advice: Some("the file may be truncated"),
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
        let mut names = preamble.header.map_or(Vec::new(), |row| row.fields.clone());
        if preamble
            .header
            .is_some_and(|header| is_one_name_short(header, data))
        {
            names.insert(0, Vec::new());
        }
        let widths = || data.iter().map(|row| row.width);
        let (narrowest, widest) = (
            widths().min().unwrap_or(names.len()),
            widths().max().unwrap_or(names.len()),
        );
        let first_line = preamble
            .header
            .or(data.first().copied())
            .map_or(1, |row| row.line);
        if options.columns.is_none() {
            shapes::refuse_other_forms(sample, data)?;
        }
        let candidates = usable_columns(&names, data);
        let has_row_labels =
            candidates.first() == Some(&1) && values(data, 0).kind() == Some(Kind::Text);
        let outline = Outline {
            names: &names,
            width: widest.max(names.len()),
            candidates,
            set_apart: has_row_labels.then(|| "the unnamed column 1".into()),
            values: &|column| values(data, column),
        };
        let columns = (outline.ends(options.columns.as_ref(), &mut load.warnings))
            .map_err(|fault| fault.on_line(first_line))?;
        load.doubt_direction(outline.undirected_column(columns));
        if options.columns.is_none() {
            shapes::refuse_split_ids(data, columns[0])?;
        }

        let ends = |row: &&'_ Row| columns.map(|column| row.field(column).to_vec());
        let header_ends = (preamble.header)
            .map(|_| columns.map(|column| names.get(column).cloned().unwrap_or_default()));
        let rows = || {
            data.iter()
                .map(ends)
                .filter(|ids| Some(ids) != header_ends.as_ref())
        };
        let is_numeric = |id: &Vec<u8>| id.is_empty() || is_number(super::rows::without_remark(id));
        let numeric_ids = rows().all(|ids| ids.iter().all(is_numeric));
        let marked_ids = rows().any(|[_, target]| begins_like_comment(&target));
        let only_numbers = rows()
            .flatten()
            .all(|id| is_missing(&id) || is_numeric(&id));
        let warnings = &mut load.warnings;
        // In a table of pairs, a header of text shows itself by its absent ids.
        let may_be_header = options.pairs_of.is_none() || numeric_ids;
        if preamble.header.is_none() && options.header.is_none() && may_be_header {
            warnings.maybe(
                WarningKind::Header,
                shapes::header(data, columns, separator),
            );
        }
        if separator == Separator::Spaces && options.format.is_none() {
            warnings.maybe(WarningKind::Format, shapes::spaced_ids_between_tabs(data));
        }
        if options.columns.is_none() {
            warnings.maybe(
                WarningKind::Format,
                shapes::other_form(data, preamble.header.is_some()),
            );
        }
        let incomplete_advice = if preamble.header.is_none() && shapes::are_adjacency_lists(data) {
            "--format adjlist reads adjacency lists"
        } else {
            "--skip-incomplete passes over such rows"
        };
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
                    .map_or(2, |row| row.width.max(narrowest).max(names.len())),
            ),
            loosely_spaced: separator == Separator::TAB
                && (numeric_ids || !data.iter().any(has_space)),
            numeric_ids: options.numeric_ids,
            has_missing_words: options.numeric_ids || options.skip_incomplete && only_numbers,
            incomplete_advice: (!options.skip_incomplete).then_some(incomplete_advice),
        })
    }

    /// Where the last whole record of `text` ends, given that more text follows.
    pub fn last_record_end(&self, text: &[u8]) -> Option<usize> {
        let text = &text[..last_line_end(text)?];
        if self.separator.leaves_no_quote_open(text) {
            return Some(text.len());
        }
        let (mut lines, mut splitter) = (Lines::new(text), Splitter::new(self.separator));
        while !lines.rest().is_empty() {
            let rest = lines.rest();
            let line = &rest[..line_length(rest)];
            if self.separator.leaves_no_quote_open(line)
                || Mark::of(line, self.separator) != Mark::None
            {
                lines.pass(line.len());
                continue;
            }
            match splitter.split_part(rest, true) {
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
    let named = |column: &usize| {
        // pandas names its own row numbers so when it reads them back.
        (names.get(*column)).is_some_and(|name| !name.is_empty() && name != b"Unnamed: 0")
    };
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
