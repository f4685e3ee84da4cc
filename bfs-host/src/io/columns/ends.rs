//! Finds the two ends where the caller has not chosen them.

use itertools::Itertools;

use super::names::{are_in_series, bare, folded, has, is_attribute, may_number_rows, neo4j_end};
use super::pairs::Naming::{self, *};
use super::rivals::{are_rivals, is_rival};
use super::{COMPARED_ROWS, Kind, Outline, Values, named_pairs};
use crate::io::{Fault, Parsed, Remedy};

/// How many later columns are compared with the first two.
const MAX_RIVAL_COLUMNS: usize = 4;

type NamedPair = (Naming, [usize; 2]);

impl Outline<'_> {
    pub(super) fn ends_by_default(&self) -> Parsed<[usize; 2]> {
        let leading = self.candidates.first_chunk().copied().unwrap_or([0, 1]);
        let mut pairs = named_pairs(self.names);
        let is_sure = |[from, to]: [usize; 2]| self.is_source(from) && !self.values(to).are_dates();
        let has_source = pairs.len() > 1 && pairs.iter().any(|&(_, pair)| is_sure(pair));
        pairs.retain(|&(_, [from, _])| !(has_source && self.is_period(from)));
        let alike = |pair| Some(self.describe(pair, "and") + " are named like a pair");
        let is_split = |[a, b]: [usize; 2]| leading.contains(&a) != leading.contains(&b);
        let (ends, doubt) = match pairs.first().copied() {
            Some(best @ (naming, pair)) if self.are_sure(naming, pair, leading) => {
                match pairs[1..].iter().find(|&&other| self.competes(other, best)) {
                    Some(&(_, other)) => (pair, alike(other)),
                    None => (pair, self.doubt_of_names(pair).map(str::to_owned)),
                }
            }
            Some((naming, pair)) if naming < Loose || is_split(pair) => (leading, alike(pair)),
            _ => (leading, self.doubt_of_leading(leading)),
        };
        let Some(doubt) = doubt else { return Ok(ends) };
        let ends = self.describe(ends, "and");
        let fault = Fault::new(format!("the ends may not be {ends}, as {doubt}"));
        Err(fault.advise(Remedy::Columns(None), "names or numbers them"))
    }

    /// Whether a column has one of the few names that outweigh all others.
    fn is_source(&self, column: usize) -> bool {
        let name = self.name(column);
        has("source src sourceid srcid", &folded(name)) || neo4j_end(name).is_some()
    }

    fn is_period(&self, from: usize) -> bool {
        let name = folded(self.name(from));
        let is_start = name.contains("from") || name.contains("start");
        is_start && !name.ends_with("id") && self.values(from).are_dates()
    }

    fn link(&self, [from, to]: [usize; 2]) -> bool {
        self.values(from).overlap(&self.values(to))
    }

    /// The columns beside `ends` whose names allow ids.
    fn others(&self, ends: [usize; 2]) -> impl Iterator<Item = usize> {
        let may_be_id = move |at: &usize| !ends.contains(at) && !is_attribute(self.name(*at));
        self.candidates.iter().copied().filter(may_be_id)
    }

    /// `name1` and `name2`, or `from_city` and `to_city`, may only describe the columns before them.
    fn are_sure(&self, naming: Naming, pair @ [from, to]: [usize; 2], leading: [usize; 2]) -> bool {
        let before = (self.others(pair).filter(|&at| at < from.min(to))).next_tuple();
        let are_codes =
            |own: Values| own.are_numbers() && own.are_labels_beside(&self.values(from));
        let are_ends = |(a, b)| self.link([a, b]) && !are_codes(self.values(a));
        // pandas adds `.1` to a name that stands twice.
        let mut names = (self.names.iter()).map(|name| name.strip_suffix(b".1").unwrap_or(name));
        match naming {
            Loose => false,
            _ if leading.contains(&from) && leading.contains(&to) => true,
            Akin => false,
            AkinRoles => before.is_none() && names.all_unique(),
            _ => self.is_source(from) || !before.is_some_and(are_ends),
        }
    }

    /// Whether a second pair of names may be meant, in place of the `ends`.
    fn competes(&self, (naming, other): NamedPair, (best, ends): NamedPair) -> bool {
        let [name, other_name] = [ends, other].map(|[from, _]| folded(self.name(from)));
        let is_weaker = best.max(Usual) < naming || has("from name1 namea", &other_name);
        let is_outweighed = self.is_source(ends[0])
            || other.iter().any(|at| ends.contains(at))
            || other_name.starts_with(name.trim_end_matches("id"))
            || self.candidates.starts_with(&ends) && is_weaker
            || self.is_period(other[0]);
        let stands_before = other.iter().all(|&at| at < ends[0].min(ends[1]));
        naming < Loose && (stands_before || !is_outweighed)
    }

    /// What speaks against the only pair of names.
    fn doubt_of_names(&self, ends @ [from, to]: [usize; 2]) -> Option<&'static str> {
        let (name, [sources, targets]) = (folded(self.name(from)), ends.map(|at| self.values(at)));
        let others = || (self.others(ends)).filter(|&at| !may_number_rows(self.name(at)));
        let before = others().filter(|&at| at < from || name == "start");
        let may_be_range = sources.are_below(&targets) || sources.likeness(&targets) < 0.1;
        let is_range = may_be_range && sources.are_numbers() && has("from start", &name);
        if is_range && before.count() > 1 || self.is_period(from) && self.candidates.len() > 3 {
            return Some("they may hold a span of time or a range");
        }
        let is_origin = bare(&name) == "source" && (sources.kind == Some(Kind::Text) || to < from);
        let may_be_source = |at| at < to && (to < from || self.link([at, to]));
        (is_origin && !self.link(ends) && others().any(may_be_source))
            .then_some("the source may say where a row came from")
    }

    /// What speaks against the first two columns, which have no usual names.
    fn doubt_of_leading(&self, ends: [usize; 2]) -> Option<String> {
        let later = self.candidates.get(2..).unwrap_or_default();
        let names = ends.map(|at| folded(self.name(at)));
        if let Some(other) = &self.set_apart {
            return Some(format!("{other} may be an end too"));
        } else if names[0] == "id" && has("label name", &names[1]) {
            return Some("those are the names in a table of vertices".into());
        } else if !later.is_empty() && ends.iter().any(|&at| is_attribute(self.name(at))) {
            return Some("one is named like something about an edge".into());
        }
        let values = |at| (self.fetch)(at, COMPARED_ROWS);
        let later = later.iter().filter(|&&at| !is_attribute(self.name(at)));
        let mut later = Vec::from_iter(later.take(MAX_RIVAL_COLUMNS).map(|&at| (at, values(at))));
        later.retain(|(_, own)| own.kind.is_some());
        let leading @ [first, second] = &later.first().map(|_| ends.map(values))?;
        if !first.may_pair_with(second) {
            return Some("they hold different things, or no ids".into());
        }
        later.retain(|(_, own)| own.kind != Some(Kind::Fractions) && 2 * own.len() > first.len());
        let is_key = may_number_rows(self.name(ends[0])) && first.are_distinct();
        // `V1`, `V2` and `V3` only stand for names.
        let has_header = self.names.len() > ends[1] && !are_in_series(self.names, ends);
        let rival = later.iter().zip(1..).find(|((_, own), next)| {
            is_key && second.may_pair_with(own)
                || is_rival(leading, own, has_header)
                || (later[*next..].iter()).any(|(_, other)| are_rivals(leading, [own, other]))
        });
        rival.map(|((column, _), _)| format!("column {} may hold ids too", column + 1))
    }
}
