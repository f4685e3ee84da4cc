//! How to read a table's rows, decided from its first ones.

use std::cell::LazyCell;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::comments::{CommentRule, Mark, begins_like_comment};
use super::fields::without_remark;
use super::row_names::leaves_out_first;
use super::sample::{Row, Sample, values};
use super::{Separator, shapes};
use crate::io::columns::{
    COMPARED_ROWS, Columns, Kind, MAX_COMPARED_COLUMNS, Outline, SAMPLE_ROWS, arrow,
};
use crate::io::rows::IdRule;
use crate::io::text::{is_missing, is_number, is_value};
use crate::io::{Load, Parsed};

pub(super) const ANY_WIDTH: RangeInclusive<usize> = 1..=usize::MAX;

pub(super) struct Layout<'a> {
    pub separator: Separator,
    pub columns: Columns,
    /// How many fields a row may have.
    pub widths: RangeInclusive<usize>,
    pub comments: CommentRule,
    pub ids: IdRule<'a>,
    /// The names of the ends, if there is a header.
    pub header: Option<[Vec<u8>; 2]>,
    /// A column of numbers beside the ends, in which a word may be a heading.
    pub weights: Option<usize>,
    /// Whether gpubfs wrote it, and whether some of its first rows are between two numbers.
    pub is_ours: bool,
    pub has_numbers: bool,
}

impl<'a> Layout<'a> {
    /// `data` are the sample's plain rows below the preamble.
    pub fn infer(
        sample: &Sample,
        header: Option<&Row>,
        data: &[&Row],
        load: &mut Load<'a>,
    ) -> Parsed<Self> {
        let (separator, options) = (sample.separator, load.options);
        let mut names = header.map_or(Vec::new(), |row| row.fields.clone());
        if header.map_or(Ok(false), |row| leaves_out_first(row, data, load))? {
            names.insert(0, Vec::new());
        }
        if options.columns.is_none() && !load.is_single {
            shapes::refuse_other_forms(sample, data, options)?;
        }
        let is_ragged = header.is_none() && !data.iter().skip(1).map(|row| row.width).all_equal();
        let top = header.or(data.first().copied()).map(|row| row.line);
        let columns = match separator {
            Separator::LINE => Columns::default(),
            _ => choose(sample, &names, data, load)
                .map_err(|fault| fault.or_lists(is_ragged && !load.is_list()).near(top))?,
        };
        let ends = columns.ends;
        let width = usual_width(&names, data).max(ends[0].max(ends[1]) + 1);
        // A row may lack empty columns, and remarks that an editor has stripped with their tabs.
        let is_stripped = header.is_some() && separator.matches(b'\t');
        let is_needed = |kind| kind != Kind::Text || !is_stripped;
        let least = (1..=width).rfind(|&at| values(data, at - 1).kind.is_some_and(is_needed));
        let widths = least.unwrap_or(1)..=width;

        let header_ends = ends.map(|end| names.get(end).cloned().unwrap_or_default());
        let ids = (data.iter()).map(|row| ends.map(|end| without_remark(row.field(end))));
        let has_numbers = ids.clone().any(|ids| ids.into_iter().all(is_number));
        let mut ids = ids.filter(|ids| ids[0] != header_ends[0]).flatten();
        let are_numbers = has_numbers && ids.all(|id| is_missing(id) || is_number(id));

        let is_marked = |id: &[u8]| begins_like_comment(id) && !is_missing(id);
        let has_marked_end = |row: &Row| {
            (row.mark == Mark::None || row.width == width)
                && header.is_none_or(|header| row.line > header.line)
                && ends.iter().any(|&end| end > 0 && is_marked(row.field(end)))
        };
        let is_ours = header.is_some_and(Row::is_our_header);
        let comments = match (options.comments, load.known) {
            (Some(stated), _) => CommentRule::Stated(stated),
            _ if is_ours => CommentRule::BeginIds,
            (_, Some(known)) if known.texts().any(is_marked) => CommentRule::BeginIds,
            (_, Some(_)) => CommentRule::AmongKnownIds,
            _ if are_numbers => CommentRule::AmongNumbers,
            _ if sample.rows.iter().any(has_marked_end) => CommentRule::BeginIds,
            _ => CommentRule::AmongNames,
        };
        Ok(Self {
            is_ours,
            has_numbers,
            separator,
            columns,
            widths: if options.ragged { ANY_WIDTH } else { widths },
            comments,
            ids: IdRule::new(load, are_numbers),
            header: header.map(|_| header_ends),
            weights: (0..width.min(MAX_COMPARED_COLUMNS))
                .find(|&at| !ends.contains(&at) && sample.most(|row| is_value(row.field(at)))),
        })
    }
}

/// Chooses among the columns that have values other than arrows, and a name if two have one.
fn choose(sample: &Sample, names: &[Vec<u8>], data: &[&Row], load: &mut Load) -> Parsed<Columns> {
    let width = data.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    // pandas names its own row numbers so when it reads them back.
    let is_named = |at: &usize| !names[*at].is_empty() && names[*at] != b"Unnamed: 0";
    let is_id = |field: &[u8]| !field.is_empty() && (width < 3 || arrow(field).is_none());
    let is_filled = |at: &usize| data.iter().any(|row| is_id(row.field(*at)));
    let has_arrows = !is_filled(&1) && values(data, 1).kind.is_some();
    let mut candidates: Vec<_> = (0..names.len()).filter(is_named).collect();
    candidates.retain(|&at| at != 1 || !has_arrows);
    if candidates.len() < 2 && !(load.is_single && candidates.len() == 1) {
        candidates = (0..width).filter(is_filled).collect();
    }
    let has_labels = candidates.first() == Some(&1) && values(data, 0).kind == Some(Kind::Text);
    let longer = LazyCell::new(|| Sample::of_rows(sample.text, sample.separator, COMPARED_ROWS));
    let fetch = |column, rows| {
        let first = values(data, column);
        if rows <= SAMPLE_ROWS {
            return first;
        }
        // A later row that does not fit gets its own error.
        let mut rows = longer.plain_below(data.first().map_or(0, |row| row.line - 1));
        rows.retain(|row| !first.are_numbers() || is_number(row.field(column)));
        values(&rows, column)
    };
    let outline = Outline {
        names,
        width: width.max(names.len()),
        candidates,
        set_apart: has_labels.then(|| "the unnamed column 1".into()),
        fetch: &fetch,
    };
    outline.columns(load)
}

/// The header's width, unless no row has it and it may leave out weights. Otherwise the commonest.
fn usual_width(names: &[Vec<u8>], data: &[&Row]) -> usize {
    let widths = || data.iter().map(|row| row.width);
    let count = |width| widths().filter(|&own| own == width).count();
    let is_weight = |field: &[u8]| is_missing(field) || is_number(field) || field[0] == b'{';
    let adds_weights = |row: &&Row| (names.len()..row.width).all(|at| is_weight(row.field(at)));
    let is_named = names.len() > 1 && !names.iter().all(|name| is_number(name));
    let is_short = count(names.len()) == 0 && data.iter().all(adds_weights);
    let commonest = (widths().rev()).max_by_key(|&width| (width > 1, count(width)));
    (commonest.filter(|_| !is_named || is_short)).unwrap_or(names.len())
}
