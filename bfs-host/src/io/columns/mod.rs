//! Picks the two columns that hold an edge's endpoints, by one rule for text and Parquet.
//!
//! The caller's choice comes first, then what the names say. Otherwise the endpoints are the first
//! two columns, with a warning if anything speaks against that.

mod choice;
mod names;
mod values;

pub(super) use choice::Choice;
#[cfg(feature = "parquet")]
pub(super) use names::may_number_rows;
pub(super) use names::{by_role, usual_pair};
pub(super) use values::{Kind, Values};

use super::WarningKind;
use super::fault::{Parsed, Quoted};
use super::warning::Warnings;

/// How many rows decide the columns.
pub(super) const SAMPLE_ROWS: usize = 200;
/// Columns past this are found only by their usual names.
const MAX_COMPARED_COLUMNS: usize = 64;

/// What is known of a table before its rows are read.
pub(super) struct Outline<'a> {
    /// Empty if there is no header.
    pub names: &'a [Vec<u8>],
    pub width: usize,
    /// The columns that may hold an endpoint, in the order in which the table's author saw them.
    pub candidates: Vec<usize>,
    /// Names something beside those that may be an endpoint too, such as an index.
    pub set_apart: Option<String>,
    /// Fetches the first values of a column.
    pub values: &'a dyn Fn(usize) -> Values,
}

impl Outline<'_> {
    /// The source's column and the target's.
    pub fn ends(&self, choice: Option<&Choice>, warnings: &mut Warnings) -> Parsed<[usize; 2]> {
        let ends = match choice {
            Some(choice) => choice.resolve(self.names, self.width)?,
            None => self.ends_by_default(warnings),
        };
        warnings.maybe(WarningKind::Ids, self.id_spaces(ends));
        Ok(ends)
    }

    fn ends_by_default(&self, warnings: &mut Warnings) -> [usize; 2] {
        let leading = self.candidates.first_chunk().copied().unwrap_or([0, 1]);
        let akin = names::akin_pair(self.names);
        let akin = akin.filter(|&pair| !names::are_in_series(self.names, pair));
        let (ends, doubt) = match self.named_ends(leading) {
            Some(ends) => (ends, None),
            None => match (self.objection(leading), akin) {
                (Some(_), Some(akin)) => (akin, Some("only their names suggest it".into())),
                (None, Some(akin)) => {
                    let [from, to] = akin.map(|column| self.describe(column));
                    let doubt = format!("{from} and {to} are named like a pair");
                    (leading, Some(doubt))
                }
                (objection, None) => (leading, objection),
            },
        };
        let [from, to] = ends.map(|column| self.describe(column));
        match doubt {
            Some(doubt) => {
                _ = warnings.add(
                    WarningKind::Columns,
                    format!("edges go from {from} to {to}, but {doubt}; --columns settles it"),
                )
            }
            None if ends == [0, 1] => {}
            None => {
                _ = warnings.add(
                    WarningKind::Note,
                    format!("edges go from {from} to {to}; --columns chooses others"),
                )
            }
        }
        ends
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
        leading_pair(usual_pair(&leading_names))
            .or_else(|| by_role(self.names))
            .or_else(|| leading_pair(names::akin_pair(&leading_names)))
            .or_else(|| usual_pair(self.names).filter(|pair| is_pair(pair) && !may_describe(pair)))
    }

    /// What speaks against the first two of more columns being the ends.
    fn objection(&self, ends: [usize; 2]) -> Option<String> {
        if let Some(other) = &self.set_apart {
            return Some(format!("{other} may be an end too"));
        }
        let third = *self.candidates.get(2)?;
        if let Some(&column) = (ends.iter()).find(|&&end| names::is_attribute(self.name(end))) {
            let name = Quoted(self.name(column));
            return Some(format!("{name} is more often something about an edge"));
        }
        let [first, second, next] = [ends[0], ends[1], third].map(self.values);
        let may_shift = second.kind() == next.kind();
        if names::may_number_rows(self.name(ends[0])) && first.are_distinct() && may_shift
            || first.count_rows() && may_shift && (second.overlap(&next) || !first.overlap(&second))
        {
            return Some("the first may only number the rows".into());
        }
        let kinds = [first.kind()?, second.kind()?];
        let share_ids = first.overlap(&second);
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
        let is_like_an_end = !share_ids && (is_relation || pairs_with_either)
            || (!share_ids || are_labels == [true; 2])
                && self.candidates.get(3).is_some_and(pairs_with)
            || first.is_out_of_scale_with([&second, &next])
            || second.is_out_of_scale_with([&first, &next]);
        is_like_an_end.then(|| format!("{} looks more like an end", self.describe(third)))
    }

    /// Neo4j keeps equal ids apart if their spaces differ, and we cannot.
    fn id_spaces(&self, ends: [usize; 2]) -> Option<String> {
        let [from, to] = ends.map(|end| Some(names::neo4j_end(self.name(end))?.1));
        (from? != to?).then(|| {
            let [from, to] = ends.map(|end| Quoted(self.name(end)));
            format!(
                "{from} and {to} are different id spaces, but an id that occurs in both is read \
                 as one vertex; give the ids of each space a prefix"
            )
        })
    }

    /// The column that says of some edges that they are undirected, as Gephi's `Type` does.
    pub fn undirected_column(&self, ends: [usize; 2]) -> Option<String> {
        let says_so = |&column: &usize| {
            let name = names::folded(self.name(column));
            let may_say = name.is_empty() || name.contains("type") || name.contains("direct");
            let words: &[&str] = match &*name {
                "directed" | "isdirected" => &["false", "no", "0"],
                _ => &["undirected", "mutual", "--"],
            };
            may_say && {
                let values = (self.values)(column);
                words.iter().any(|word| values.any_is(word))
            }
        };
        let mut others = (0..self.width.min(MAX_COMPARED_COLUMNS)).filter(|at| !ends.contains(at));
        others.find(says_so).map(|column| self.describe(column))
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
