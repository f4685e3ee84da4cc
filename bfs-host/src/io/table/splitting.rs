//! Chooses the separator that makes most sense of a table's first rows.

use itertools::Itertools;
use regex_lite::Regex;

use super::Separator as S;
use super::comments::Mark;
use super::sample::{MAX_PREAMBLE_ROWS, Row, Sample, values};
use crate::io::columns::narrow;
use crate::io::text::{is_number, line_length};
use crate::io::{Fault, Format, Load, Parsed, Quoted, Remedy};

/// The first rows of `text`, split as the caller or the file says, or else in the one way that fits.
pub(super) fn sample<'a>(text: &'a [u8], load: &Load) -> Parsed<Sample<'a>> {
    let stated = (load.options.separator).or(S::stated_by(&text[..line_length(text)]));
    let separators = match (stated, load.options.format) {
        (Some(stated), _) => return Ok(Sample::new(text, stated)),
        (_, Some(Format::Snap | Format::El | Format::Wel)) => vec![],
        (_, Some(Format::Tsv)) => vec![S::TAB],
        _ => [&S::MARKS[..], &[S::TAB, S::SPACES]].concat(),
    };
    let mut samples = Vec::from_iter(separators.iter().map(|&at| Sample::new(text, at)));
    let is_split = |row: &Row| row.mark == Mark::None && row.width > 1;
    samples.retain(|own| own.rows.iter().any(is_split) || own.most(|row| row.width > 1));
    let is_spaces = |own: &Sample| own.separator == S::SPACES;
    let is_integer = |id: &[u8]| id.iter().all(|byte| b"0123456789-".contains(byte));
    let has_integers = |row: &Row| row.pair().is_some() && row.leading().all(is_integer);
    let has_quote = |row: &Row| row.fields.concat().contains(&b'"');
    let has_remark = |row: &Row| has_mark(row.text) && !has_mark(&row.fields.concat());
    let is_csv = load.suggested == Some(Format::Csv);
    let is_lists = load.format == Format::Adjlist;
    let signs: [&dyn Fn(&Sample<'a>) -> bool; _] = [
        &|own| load.options.format == Some(Format::Csv) && S::MARKS.contains(&own.separator),
        &|own| own.most(|row| row.is_pair_of(load.known)),
        &|own| own.most(|row| row.width > 1) || is_csv && own.separator == S::COMMA,
        &|own| own.header().is_some_and(|row| own.is_even_from(row)),
        &|own| own.most(has_integers) || own.has_spaced_numbers(),
        &|own| own.header().is_some(),
        // NetworkX writes a dictionary, with its commas, after each edge.
        &|own| is_spaces(own) && own.most(|row| row.field(2).starts_with(b"{")),
        &|own| own.links(holds_separator),
        &|own| is_spaces(own) && is_lists && !is_csv && own.most(has_remark),
        &|own| own.separator == S::TAB && !own.has_spaced_numbers(),
        &|own| is_csv && S::MARKS.contains(&own.separator),
        &|own| !is_spaces(own) || own.may_be_spaced(is_lists),
    ];
    narrow(&mut samples, &signs);
    // The next signs only tell one mark from another.
    let spaced = samples.pop_if(|own| is_spaces(own));
    let signs: [&dyn Fn(&Sample<'a>) -> bool; _] = [
        &|own| !own.rows.iter().any(has_quote),
        &|own| own.most(has_decimal_commas),
        &|own| is_lists || own.body().first().is_some_and(|row| own.is_even_from(row)),
        &|own| own.links(|_| true),
        &|own| !own.most(|row| own.separator.joins_words(row.text)),
    ];
    narrow(&mut samples, &signs);
    samples.splice(..0, spaced);
    narrow(&mut samples, &[&|own| own.links(|_| true)]);
    let best = (samples.pop()).unwrap_or_else(|| Sample::new(text, S::SPACES));
    let top = best.plain().into_iter().find(|row| row.pair().is_some());
    let (Some(top), Some(rival), false) = (top, samples.last(), load.is_single) else {
        return Ok(best);
    };
    let (row, [own, rival]) = (Quoted(top.text), [&best, rival].map(|s| s.separator.name()));
    let doubt = format!("{row} and the rows below it split at {own} as well as at {rival}");
    let effect = "names the right one: a character, tab or space";
    Err(Fault::at(top.line, doubt).advise(Remedy::Separator, effect))
}

impl Sample<'_> {
    /// The words of `Transfer from account,Transfer to account` are no names of columns.
    fn header(&self) -> Option<&Row<'_>> {
        let mut rows = self.rows.iter().take(MAX_PREAMBLE_ROWS);
        let header = rows.find(|row| row.has_usual_names() || row.is_our_header());
        let is_bare = |row: &Row| !has_mark(row.text) && !row.text.contains(&b'\t');
        header.filter(|row| self.separator != S::SPACES || is_bare(row))
    }

    fn is_even_from(&self, top: &Row) -> bool {
        (self.plain_below(top.line).iter()).all(|row| row.width == top.width)
    }

    /// Whether an id that `counts` is both a source and a target.
    fn links(&self, counts: impl Fn(&[u8]) -> bool) -> bool {
        let [sources, targets] = [0, 1].map(|column| values(&self.plain(), column));
        sources.shared(&targets).any(counts)
    }

    /// Numbers may be aligned with both tabs and spaces, but `82 1` may be an id.
    fn has_spaced_numbers(&self) -> bool {
        let rows = self.body();
        let ids = Vec::from_iter(rows.iter().flat_map(|row| row.leading())).concat();
        let are_numbers = ids.contains(&b' ') && ids.iter().all(|b| b"0123456789- ".contains(b));
        self.separator == S::TAB && are_numbers && self.is_even_from(rows[0])
    }

    /// Whether spaces split the rows evenly, and are not padding, or in `Ann Lee`, `user 7` or a time.
    fn may_be_spaced(&self, is_lists: bool) -> bool {
        let name = r#"[,;|][ "]| [,;|]|[A-Z][a-zà-ÿ]+ \S|^[a-z]+ \d+[,;|]|\d \d\d?:\d\d"#;
        let name = Regex::new(name).expect("the pattern is valid");
        let has_name = |row: &Row| name.is_match(&String::from_utf8_lossy(row.text));
        let rows = self.plain().into_iter().filter(|row| has_mark(row.text));
        (is_lists || rows.map(|row| row.width).all_equal())
            && self.most(|row| has_decimal_commas(row) || !has_name(row))
    }
}

fn has_mark(text: &[u8]) -> bool {
    text.iter().any(|byte| b",;|".contains(byte))
}

/// An id may hold another separator, as a DOI or a name does, but does not end in one.
fn holds_separator(id: &[u8]) -> bool {
    let inner = &id[..id.len() - 1];
    has_mark(inner) || inner.contains(&b' ') && id.iter().any(u8::is_ascii_alphabetic)
}

/// Whether there are commas, but only in numbers after the first two fields, as in `0,5`.
fn has_decimal_commas(row: &Row) -> bool {
    let mut fields = (row.fields.iter().enumerate()).filter(|(_, field)| field.contains(&b','));
    fields.clone().count() > 0 && fields.all(|(column, field)| column > 1 && is_number(field))
}
