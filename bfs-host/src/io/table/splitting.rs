//! Chooses the separator that makes most sense of a table's first rows.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Separator;
use super::comments::Mark;
use super::sample::{MAX_PREAMBLE_ROWS, Row, Sample, values};
use crate::io::text::{is_number, line_length};
use crate::io::{Fault, Format, Load, Parsed, Quoted, Remedy};

/// The first rows of `text`, split as the caller or the file says, or else in the one way that fits.
pub(super) fn sample<'a>(text: &'a [u8], load: &Load) -> Parsed<Sample<'a>> {
    use Separator as S;
    if let Some(stated) = (load.options.separator).or(S::stated_by(&text[..line_length(text)])) {
        return Ok(Sample::new(text, stated));
    }
    let tiers: [&[Separator]; 2] = match load.options.format {
        Some(Format::Snap | Format::El | Format::Wel) => [&[], &[]],
        Some(Format::Csv) => [&S::MARKS, &[S::TAB, S::SPACES]],
        Some(Format::Tsv) => [&[S::TAB], &[]],
        _ => [&[&S::MARKS[..], &[S::TAB, S::SPACES]].concat(), &[]],
    };
    let split = |tier: &[Separator]| {
        let samples = tier.iter().map(|&separator| Sample::new(text, separator));
        Vec::from_iter(samples.filter(Sample::is_split))
    };
    let mut samples = (tiers.into_iter().map(split))
        .find(|samples| !samples.is_empty())
        .unwrap_or_else(|| vec![Sample::new(text, S::SPACES)]);
    samples.sort_by_cached_key(|sample| std::cmp::Reverse(sample.merit(load)));
    let best = samples.remove(0);

    let pairs = || best.plain().into_iter().filter(|row| row.pair().is_some());
    let top = pairs().find(|row| best.fits_width(row)).or(pairs().next());
    let Some(top) = top.filter(|_| !load.is_single) else {
        return Ok(best);
    };
    samples.retain(|other| other.rivals(&best, top.line, load));
    let Some(rival) = samples.first() else {
        return Ok(best);
    };
    let [own, rival] = [&best, rival].map(|sample| sample.separator.name());
    let row = Quoted(top.text);
    let doubt = format!("{row} and the rows below it split at {own} as well as at {rival}");
    let effect = "names the right one: a character, tab or space";
    let doubt = Fault::at(top.line, doubt).advise(Remedy::Separator, effect);
    samples.push(best);
    samples.retain(|sample| sample.links_through(|_| true));
    samples.pop().filter(|_| samples.is_empty()).ok_or(doubt)
}

/// How well a separator fits. The earlier a sign, the more it weighs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    /// What the rows say.
    evidence: [bool; 7],
    /// An id often holds a space, and seldom a tab.
    is_rare_in_ids: [bool; 2],
    /// Whether the rows are of one width, and whether no space follows the separator.
    is_tidy: [bool; 2],
    width: usize,
}

impl Sample<'_> {
    fn is_split(&self) -> bool {
        let is_split = |row: &Row| row.mark == Mark::None && row.width > 1;
        self.rows.iter().any(is_split) || self.most(|row| row.width > 1)
    }

    /// Whether an id that `counts` is both a source and a target.
    fn links_through(&self, counts: impl Fn(&[u8]) -> bool) -> bool {
        let [sources, targets] = [0, 1].map(|column| values(&self.plain(), column));
        sources.shared(&targets).any(counts)
    }

    fn merit(&self, load: &Load) -> Merit {
        let (separator, body) = (self.separator, self.body());
        let spaces = separator == Separator::SPACES;
        let width = body.last().map_or(0, |row| row.width);
        let is_as_named = match load.suggested {
            Some(Format::Csv) => !spaces,
            Some(Format::Tsv) => separator == Separator::TAB,
            _ => false,
        };
        let mut first_rows = self.rows.iter().take(MAX_PREAMBLE_ROWS);
        let header = first_rows.find(|row| row.has_usual_names() || row.is_our_header());
        // The words of `Transfer from account,Transfer to account` are no names of columns.
        let header = header.filter(|row| !spaces || !row.text.iter().any(|b| b",;\t".contains(b)));
        let is_integer = |field: &[u8]| field.iter().all(|&b| b.is_ascii_digit() || b == b'-');
        Merit {
            evidence: [
                self.most(|row| row.is_pair_of(load.known)),
                self.most(|row| row.width > 1) || is_as_named && width > 1,
                header.is_some_and(|row| are_as_wide(&self.plain_below(row.line), row.width)),
                self.most(|row| row.pair().is_some() && row.leading().all(is_integer)),
                header.is_some(),
                // NetworkX writes a dictionary, with its commas, after each edge.
                spaces && self.most(|row| row.field(2).starts_with(b"{")),
                // An id may hold another separator, as a DOI does, but does not end in one.
                self.links_through(|id| id.iter().rev().skip(1).any(|byte| b",;| ".contains(byte))),
            ],
            is_rare_in_ids: [!spaces, separator == Separator::TAB],
            is_tidy: [
                are_as_wide(&body, width),
                !self.most(|row| separator.is_prose(row.text)),
            ],
            width,
        }
    }

    /// Whether the rows from line `top` on may be split in this way as well as in the `best`.
    fn rivals(&self, best: &Sample, top: u64, load: &Load) -> bool {
        let rows = self.plain_below(top - 1);
        let (own, other) = (self.merit(load), best.merit(load));
        let is_table = (rows.first()).is_some_and(|row| are_as_wide(&rows, row.width.max(2)));
        let is_lists = load.format == Format::Adjlist;
        let is_whole = |row: &&Row| {
            (row.width > 1 || is_lists) && !row.filled().any(|field| field.contains(&b'"'))
        };
        match [best.separator, self.separator] {
            // Numbers may be aligned with both, but `82 1` may be an id.
            [Separator::SPACES, Separator::TAB] => {
                is_table && (rows.iter().flat_map(|row| row.leading())).any(|id| id.contains(&b' '))
            }
            [Separator::SPACES | Separator::TAB, _] | [_, Separator::TAB] => false,
            _ if own.evidence != other.evidence || !rows.iter().all(is_whole) => false,
            [_, Separator::SPACES] => {
                let has_weights = |row: &&Row| row.filled().skip(2).all(is_number);
                load.suggested != Some(Format::Csv)
                    && (is_lists || is_table && rows.iter().all(has_weights))
                    && (!self.most(has_spaced_name) || self.most(has_decimal_commas))
            }
            [_, Separator::COMMA] if best.most(has_decimal_commas) => false,
            _ => own.is_tidy >= other.is_tidy,
        }
    }
}

fn are_as_wide(rows: &[&Row], width: usize) -> bool {
    rows.iter().all(|row| row.width == width)
}

/// Whether there are commas, but only in numbers after the first two fields, as in `0,5`.
fn has_decimal_commas(row: &Row) -> bool {
    let mut fields = (row.fields.iter().enumerate()).filter(|(_, field)| field.contains(&b','));
    row.text.contains(&b',') && fields.all(|(column, field)| column > 1 && is_number(field))
}

/// Whether a space is padding, or within something like `Ann Lee`, `user 7` or a time.
fn has_spaced_name(row: &Row) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"[,;|] | [,;|]|[A-Z][a-zà-ÿ]+ \S|^[a-z]+ \d+[,;|]|\d \d\d?:\d\d";
        Regex::new(pattern).expect("the pattern is valid")
    });
    PATTERN.is_match(&String::from_utf8_lossy(row.text))
}
