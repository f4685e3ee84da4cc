//! Picks the columns that hold ids, by one rule for text and Parquet.
//!
//! The caller's choice comes first, then what the names say. Otherwise the ends are the first two
//! columns, and the table is refused if anything speaks against that.

mod choice;
mod direction;
mod names;
mod values;

pub(super) use choice::Choice;
pub(super) use direction::{DirectionColumn, Leads, arrow};
#[cfg(feature = "parquet")]
pub(super) use names::may_number_rows;
pub(super) use names::{by_role, has_kin, is_column_name, names_vertices, usual_pair};
pub(super) use values::{Kind, MANY_ROWS, Values};

use super::{Fault, Format, Load, Parsed, Quoted, Remedy, WarningKind, listed};
use crate::Ids;

/// How many rows decide the columns.
pub(super) const SAMPLE_ROWS: usize = 200;
/// Columns past this are found only by their usual names.
pub(super) const MAX_COMPARED_COLUMNS: usize = 64;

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
            let [from, to] = ends.map(|column| self.describe(column));
            let note = format!("edges go from {from} to {to}");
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
        load.has_weights |=
            (others().filter(|&at| names::is_weight(self.name(at)) || is_unnamed(at))).any(|at| {
                matches!(
                    (self.values)(at).kind(),
                    Some(Kind::Integers | Kind::Fractions)
                )
            });
        let names = ends.map(|end| self.name(end));
        let mut kinds = names::kinds(names);
        if options.prefix_ids && kinds.is_none() {
            let name = |end: usize| match self.name(end) {
                [] => format!("column{}", end + 1),
                name => String::from_utf8_lossy(name).into_owned(),
            };
            kinds = Some(ends.map(name));
        }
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
        match fitting[..] {
            [column] => Ok(column),
            _ => Err(Fault::new(format!(
                "the ids may be in any of the columns {}; name theirs `vertex`",
                listed(fitting.iter().map(|&at| self.name(at)))
            ))),
        }
    }

    fn ends_by_default(&self) -> Parsed<[usize; 2]> {
        let leading = self.candidates.first_chunk().copied().unwrap_or([0, 1]);
        if let Some(ends) = self.named_ends(leading) {
            return Ok(ends);
        }
        let akin =
            names::akin_pair(self.names).filter(|&pair| !names::are_in_series(self.names, pair));
        let by_name = akin.map(|pair| {
            let [from, to] = pair.map(|column| self.describe(column));
            format!("{from} and {to} are named like a pair")
        });
        let Some(doubt) = by_name.or_else(|| self.objection(leading)) else {
            return Ok(leading);
        };
        let [from, to] = leading.map(|column| self.describe(column));
        Err(
            Fault::new(format!("the ends may not be {from} and {to}, as {doubt}"))
                .advise(Remedy::Columns(None), "says which they are"),
        )
    }

    /// The ends, if their names say which they are.
    fn named_ends(&self, leading: [usize; 2]) -> Option<[usize; 2]> {
        let leading_names = leading.map(|column| self.name(column).to_vec());
        let among_leading = |pair: [usize; 2]| pair.map(|place| leading[place]);
        let is_pair = |pair: &[usize; 2]| !names::are_in_series(self.names, *pair);
        let leading_pair = |pair: Option<[usize; 2]>| pair.map(among_leading).filter(is_pair);
        // `name1` and `name2` may only describe ends that stand before them.
        let may_describe = |pair: &[usize; 2]| {
            let [first, second] = leading.map(self.values);
            names::akin_pair(self.names) == Some(*pair) && first.overlap_clearly(&second)
        };
        // After a key, `from_stop` and `to_stop` leave no other reading.
        let follows_key = |pair: &[usize; 2]| {
            pair.contains(&leading[1]) && names::has_source_word(self.name(pair[0]))
        };
        leading_pair(usual_pair(&leading_names))
            .or_else(|| by_role(self.names))
            .or_else(|| leading_pair(names::akin_pair(&leading_names)))
            .or_else(|| usual_pair(self.names).filter(|pair| is_pair(pair) && !may_describe(pair)))
            .or_else(|| names::akin_pair(self.names).filter(follows_key))
    }

    /// What speaks against the first two of more columns being the ends.
    fn objection(&self, ends: [usize; 2]) -> Option<String> {
        if let Some(other) = &self.set_apart {
            return Some(format!("{other} may be an end too"));
        }
        let mut later = self
            .candidates
            .get(2..)
            .filter(|later| !later.is_empty())?
            .to_vec();
        if let Some(&column) = (ends.iter()).find(|&&end| names::is_attribute(self.name(end))) {
            let name = Quoted(self.name(column));
            return Some(format!("{name} is more often something about an edge"));
        }
        later.retain(|&column| !names::is_attribute(self.name(column)));
        let third = *later.first()?;
        let [first, second, next] = [ends[0], ends[1], third].map(self.values);
        let may_shift = second.kind() == next.kind();
        // The sources of a path count its rows too, and so may those of a tree with a few weights.
        let likeness = first.likeness(&second);
        let is_path = second.are_distinct() && likeness >= first.likeness(&next).max(0.5);
        let are_sources = is_path && !next.count_rows()
            || (next.are_labels_beside(&second) || !next.are_many())
                && likeness > second.likeness(&next);
        let may_number = names::may_number_rows(self.name(ends[0])) && first.are_distinct();
        let are_keys = first.are_keys()
            && likeness <= second.likeness(&next)
            && next.may_be_ids_beside([&second; 2]);
        if may_shift && (may_number || (first.count_rows() || are_keys) && !are_sources) {
            return Some("the first may only number the rows".into());
        }
        let (Some(from), Some(to)) = (first.kind(), second.kind()) else {
            return next.kind().map(|_| "one of them holds no ids".into());
        };
        let kinds = [from, to];
        // A year or a size may equal a few ids by chance.
        let is_chance = !first.is_sorted() && 8.0 * likeness < second.likeness(&next);
        let share_ids = first.overlap(&second) && !is_chance;
        if !share_ids && (kinds[0] != kinds[1] || kinds[0] == Kind::Fractions) {
            let [first, second] = kinds.map(Kind::name);
            return Some(format!("they hold {first} and {second}"));
        }
        let are_labels = [&first, &second].map(|end| end.are_labels_beside(&next));
        let is_relation = kinds[1] == Kind::Text && may_shift && are_labels[1];
        let pairs_with_either = first.overlap_clearly(&next) || second.overlap_clearly(&next);
        let pairs_with = |&fourth: &usize| {
            next.may_be_ids_beside([&first, &second]) && next.overlap(&(self.values)(fourth))
        };
        // With no header, three columns of names may be two that a space has split.
        let is_a_name = self.names.is_empty()
            && kinds[1] == Kind::Text
            && may_shift
            && !next.are_labels_beside(&second);
        let is_like_an_end = !share_ids
            && (is_relation || pairs_with_either || is_a_name && next.are_many())
            || (!share_ids || are_labels == [true; 2]) && later.get(1).is_some_and(pairs_with)
            || first.is_out_of_scale_with([&second, &next])
            || second.is_out_of_scale_with([&first, &next]);
        is_like_an_end.then(|| format!("{} looks more like an end", self.describe(third)))
    }

    fn name(&self, column: usize) -> &[u8] {
        self.names.get(column).map_or(&[], Vec::as_slice)
    }

    fn describe(&self, column: usize) -> String {
        match self.name(column) {
            [] => format!("column {}", column + 1),
            name => format!("column {} ({})", column + 1, Quoted(name)),
        }
    }
}
