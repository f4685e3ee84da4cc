//! Picks the columns that hold ids, by one rule for text and Parquet.
//!
//! The caller's choice comes first, then what the names say. Otherwise the ends are the first two
//! columns, if no later one could take the place of either.

mod choice;
mod direction;
mod names;
mod rivals;
mod values;

pub(super) use choice::Choice;
pub(super) use direction::{DirectionColumn, Leads, arrow};
pub(super) use names::{
    by_role, has_kin, is_column_name, may_number_rows, names_vertices, usual_pair,
};
pub(super) use values::{Kind, Values};

use super::{Fault, Format, Load, Parsed, Quoted, Remedy, WarningKind, listed};
use crate::Ids;
use rivals::Leading;

/// How many rows decide the columns.
pub(super) const SAMPLE_ROWS: usize = 200;
/// Columns past this are found only by their usual names.
pub(super) const MAX_COMPARED_COLUMNS: usize = 64;
/// How many later columns are compared with the first two.
const MAX_RIVAL_COLUMNS: usize = 4;

/// What the sources are and what the targets are, where they are different things.
pub(super) type Kinds = [String; 2];

/// The columns that are read.
pub(super) struct Columns {
    /// The source's and the target's. A list of single ids has the same one twice.
    pub ends: [usize; 2],
    pub direction: Option<DirectionColumn>,
    pub kinds: Option<Kinds>,
}

impl Columns {
    pub fn only(ends: [usize; 2]) -> Self {
        Self {
            ends,
            direction: None,
            kinds: None,
        }
    }
}

/// What is known of a table before its rows are read.
pub(super) struct Outline<'a> {
    /// Empty if there is no header.
    pub names: &'a [Vec<u8>],
    pub width: usize,
    /// The columns that may hold an id, in the order in which the table's author saw them.
    pub candidates: Vec<usize>,
    /// Names something beside those that may be an end too, such as an index.
    pub set_apart: Option<String>,
    /// Fetches the first values of a column.
    pub values: &'a dyn Fn(usize) -> Values,
}

impl Outline<'_> {
    pub fn columns(&self, load: &mut Load) -> Parsed<Columns> {
        let options = load.options;
        if let Some(known) = load.known.filter(|_| load.is_single) {
            return Ok(Columns::only([self.listed(known)?; 2]));
        }
        let ends = match &options.columns {
            Some(choice) => choice.resolve(self.names, self.width)?,
            None if load.format == Format::Wel && self.names.is_empty() => [0, 1],
            None => self.ends_by_default()?,
        };
        if options.columns.is_none() && ends != [0, 1] && !load.is_list() {
            let note = format!("edges go from {}", self.describe(ends, "to"));
            (load.warnings.add(WarningKind::Note, note))
                .advise(Remedy::Columns(None), "chooses others");
        }
        let others = || (0..self.width.min(MAX_COMPARED_COLUMNS)).filter(|at| !ends.contains(at));
        let is_overridden = options.direction.is_some();
        let directions = (others().filter(|_| !load.is_list())).filter_map(|at| {
            DirectionColumn::of(at, self.name(at), &(self.values)(at), is_overridden)
        });
        let direction = directions.min_by_key(DirectionColumn::is_silent);
        let is_unnamed = |at: usize| self.name(at).is_empty() && at > ends[0].max(ends[1]);
        let mut weights = others().filter(|&at| names::is_weight(self.name(at)) || is_unnamed(at));
        load.has_weights |= weights.any(|at| (self.values)(at).are_numbers());
        let name = |end: usize| match self.name(end) {
            [] => format!("column{}", end + 1),
            name => String::from_utf8_lossy(name).into_owned(),
        };
        let kinds = names::kinds(ends.map(|end| self.name(end)))
            .or(options.prefix_ids.then(|| ends.map(name)));
        Ok(Columns {
            ends,
            direction,
            kinds,
        })
    }

    /// The column of a list of single ids.
    fn listed(&self, known: &Ids) -> Parsed<usize> {
        let mut fitting = self.candidates.clone();
        let signs: [&dyn Fn(usize) -> bool; 3] = [
            &|at| self.name(at).eq_ignore_ascii_case(b"vertex"),
            &|at| names_vertices(self.name(at)),
            &|at| (self.values)(at).iter().any(|id| known.has(id)),
        ];
        for sign in signs {
            if fitting.iter().any(|&at| sign(at)) {
                fitting.retain(|&at| sign(at));
            }
        }
        // Beside a count or a score, the ids are a data frame's index, which has no name.
        let is_index_of_ids = |at| {
            let index = (!self.candidates.contains(&at)).then(|| (self.values)(at));
            index.is_some_and(|ids| !ids.are_positions() && ids.iter().any(|id| known.has(id)))
        };
        let has_index_of_ids = || (0..self.width.min(MAX_COMPARED_COLUMNS)).any(is_index_of_ids);
        match fitting[..] {
            [column] if !names_vertices(self.name(column)) && has_index_of_ids() => Err(
                Fault::new("the ids may be in the column with no name; name theirs `vertex`"),
            ),
            [column] => Ok(column),
            _ => Err(Fault::new(format!(
                "the ids may be in any of the columns {}; name theirs `vertex`",
                listed(fitting.iter().map(|&at| self.name(at)))
            ))),
        }
    }

    fn ends_by_default(&self) -> Parsed<[usize; 2]> {
        let leading = self.candidates.first_chunk().copied().unwrap_or([0, 1]);
        let leading_names = leading.map(|column| self.name(column).to_vec());
        let is_pair = |pair: &[usize; 2]| !names::are_in_series(self.names, *pair);
        let in_place = |pair: Option<[usize; 2]>| pair.map(|pair| pair.map(|at| leading[at]));
        let akin = names::akin_pair(self.names).filter(is_pair);
        // `name1` and `name2` may only describe ends that stand before them.
        let may_describe = |pair: &[usize; 2]| {
            let [first, second] = leading.map(self.values);
            akin == Some(*pair) && first.overlap_clearly(&second)
        };
        // After a key, `from_stop` and `to_stop` leave no other reading.
        let follows_key = |pair: &[usize; 2]| {
            pair.contains(&leading[1]) && names::has_source_word(self.name(pair[0]))
        };
        let named = (in_place(usual_pair(&leading_names)).filter(is_pair))
            .or_else(|| by_role(self.names))
            .or_else(|| in_place(names::akin_pair(&leading_names)).filter(is_pair))
            .or_else(|| usual_pair(self.names).filter(|pair| is_pair(pair) && !may_describe(pair)))
            .or(akin.filter(follows_key));
        let doubt = match (named, akin) {
            (Some(ends), _) => return self.unless_attributes(ends, leading),
            (None, Some(pair)) => Some(format!(
                "{} are named like a pair",
                self.describe(pair, "and")
            )),
            (None, None) => self.objection(leading),
        };
        let Some(doubt) = doubt else {
            return Ok(leading);
        };
        let cause = format!(
            "the ends may not be {}, as {doubt}",
            self.describe(leading, "and")
        );
        Err(Fault::new(cause).advise(Remedy::Columns(None), "says which they are"))
    }

    /// `from` and `to` may be dates, and a `source` after a `target` may say where a row came from.
    fn unless_attributes(&self, ends: [usize; 2], leading: [usize; 2]) -> Parsed<[usize; 2]> {
        let first = self.name(leading[0]);
        if ends.contains(&leading[0]) || names::may_number_rows(first) || names::is_attribute(first)
        {
            return Ok(ends);
        }
        let [sources, targets] = ends.map(self.values);
        let are_dates = !ends.contains(&leading[1]) && sources.are_dates() && targets.are_dates();
        let is_origin = ends[1] == leading[1]
            && self.name(ends[0]).eq_ignore_ascii_case(b"source")
            && sources.kind() == Some(Kind::Text)
            && !sources.overlap(&targets);
        if !(are_dates || is_origin) {
            return Ok(ends);
        }
        let (named, leading) = (self.describe(ends, "and"), self.describe(leading, "and"));
        let fault = Fault::new(format!("the ends may be {named}, or {leading}"));
        Err(fault.advise(Remedy::Columns(None), "says which they are"))
    }

    /// What speaks against the first two of more columns being the ends.
    fn objection(&self, ends: [usize; 2]) -> Option<String> {
        if let Some(other) = &self.set_apart {
            return Some(format!("{other} may be an end too"));
        }
        let later = self.candidates.get(2..).filter(|later| !later.is_empty())?;
        let is_attribute = |column: &usize| names::is_attribute(self.name(*column));
        if let Some(column) = ends.into_iter().find(is_attribute) {
            let name = Quoted(self.name(column));
            return Some(format!("{name} is more often something about an edge"));
        }
        let [first, second] = ends.map(self.values);
        let later = later.iter().copied().filter(|at| !is_attribute(at));
        let mut later = Vec::from_iter(
            (later.take(MAX_RIVAL_COLUMNS)).map(|column| (column, (self.values)(column))),
        );
        later.retain(|(_, values)| values.kind().is_some());
        if !later.is_empty() && !first.may_pair_with(&second) {
            return Some("they hold different things, or no ids".into());
        }
        let is_key = may_number_rows(self.name(ends[0])) && first.are_distinct();
        // `V1`, `V2` and `V3` only stand for names.
        let has_header = self.names.len() > ends[1] && !names::are_in_series(self.names, ends);
        let leading = Leading {
            first,
            second,
            has_header,
        };
        let is_rival = |&at: &usize| {
            let (values, others) = (&later[at].1, &later[at + 1..]);
            is_key && leading.second.may_pair_with(values)
                || leading.has_rival(values)
                || others
                    .iter()
                    .any(|(_, other)| leading.has_rivals(values, other))
        };
        let rival = later[(0..later.len()).find(is_rival)?].0;
        Some(format!("column {} may hold ids too", rival + 1))
    }

    fn name(&self, column: usize) -> &[u8] {
        self.names.get(column).map_or(&[], Vec::as_slice)
    }

    fn describe(&self, pair: [usize; 2], joint: &str) -> String {
        let describe = |column: usize| match self.name(column) {
            [] => format!("column {}", column + 1),
            name => format!("column {} ({})", column + 1, Quoted(name)),
        };
        pair.map(describe).join(&format!(" {joint} "))
    }
}
