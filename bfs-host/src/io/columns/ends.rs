//! Finds the two ends where the caller has not chosen them.

use super::names::{self, by_role, may_number_rows, usual_pair};
use super::rivals::Leading;
use super::{Kind, Outline};
use crate::io::{Fault, Parsed, Quoted, Remedy};

/// How many later columns are compared with the first two.
const MAX_RIVAL_COLUMNS: usize = 4;

impl Outline<'_> {
    pub(super) fn ends_by_default(&self) -> Parsed<[usize; 2]> {
        let leading = self.candidates.first_chunk().copied().unwrap_or([0, 1]);
        let (ends, doubt) = match self.named_ends(leading) {
            Some(ends) => (ends, self.objection_to_names(ends, leading)),
            None => (leading, self.objection(leading)),
        };
        doubt.map_or(Ok(ends), |doubt| {
            let ends = self.describe(ends, "and");
            let fault = Fault::new(format!("the ends may not be {ends}, as {doubt}"));
            Err(fault.advise(Remedy::Columns(None), "says which they are"))
        })
    }

    fn named_ends(&self, leading: [usize; 2]) -> Option<[usize; 2]> {
        let leading_names = leading.map(|column| self.name(column).to_vec());
        let in_place = |pair: [usize; 2]| pair.map(|at| leading[at]);
        let akin = Vec::from_iter(names::akin_pairs(self.names));
        // `name1` and `name2`, or `from_city` and `to_city`, may only describe ends before them.
        let comes_first = |pair: &[usize; 2]| {
            let before = (self.candidates.iter()).take_while(|at| !pair.contains(at));
            let before = before.filter(|&&at| !names::is_attribute(self.name(at)));
            before.count() < 2
        };
        let share_ids = || (self.values)(leading[0]).overlap(&(self.values)(leading[1]));
        // `from_stop_name` only describes `from_stop_id`.
        let is_only_pair = |pair: &[usize; 2]| {
            let name = names::folded(self.name(pair[0]));
            let describes = |other: &[usize; 2]| {
                (name.strip_suffix("id"))
                    .is_some_and(|stem| names::folded(self.name(other[0])).starts_with(stem))
            };
            names::has_source_word(self.name(pair[0]))
                && comes_first(pair)
                && akin.iter().all(|other| other == pair || describes(other))
                && !names::has_twins(self.names)
        };
        let surest_first = [
            usual_pair(&leading_names).map(in_place),
            by_role(self.names),
            (akin.iter().copied()).find(|pair| pair.iter().all(|at| leading.contains(at))),
            usual_pair(self.names)
                .filter(|pair| !akin.contains(pair) || comes_first(pair) || !share_ids()),
            akin.iter().copied().find(is_only_pair),
        ];
        (surest_first.into_iter().flatten()).find(|&pair| !names::are_in_series(self.names, pair))
    }

    fn objection_to_names(&self, ends: [usize; 2], leading: [usize; 2]) -> Option<String> {
        let name = names::folded(self.name(ends[0]));
        let [sources, targets] = ends.map(self.values);
        let is_span =
            (name.contains("from") || name.contains("start")) && !ends.contains(&leading[0]);
        let may_be_source = |at: usize| {
            let is_other = may_number_rows(self.name(at)) || names::is_attribute(self.name(at));
            at != ends[0] && !is_other && (ends[1] < ends[0] || (self.values)(at).overlap(&targets))
        };
        let ids = (name.strip_suffix("name").or(name.strip_suffix("label")))
            .map(|end| format!("{end}id"));
        let has_ids_too =
            ids.is_some_and(|ids| self.names.iter().any(|own| names::folded(own) == ids));
        let mut before_target = self.candidates.iter().take_while(|&&at| at != ends[1]);
        let is_origin =
            name == "source" && sources.kind() == Some(Kind::Text) && !sources.overlap(&targets);
        if is_span && sources.are_dates() && targets.are_dates() {
            Some("they hold dates".into())
        } else if has_ids_too {
            Some("they have ids too, and two ids may have one name".into())
        } else {
            (is_origin && before_target.any(|&at| may_be_source(at)))
                .then(|| "the source may say where a row came from".into())
        }
    }

    /// What speaks against the first two of more columns being the ends.
    fn objection(&self, ends: [usize; 2]) -> Option<String> {
        let is_pair = |pair: &[usize; 2]| !names::are_in_series(self.names, *pair);
        let akin = names::akin_pairs(self.names).next().filter(is_pair);
        if let Some(pair) = akin.or(names::pair_split_by(ends, self.names)) {
            let pair = self.describe(pair, "and");
            return Some(format!("{pair} are named like a pair"));
        } else if let Some(other) = &self.set_apart {
            return Some(format!("{other} may be an end too"));
        } else if names::are_of_vertices(ends.map(|end| self.name(end))) {
            return Some("those are the names in a table of vertices".into());
        }
        let later = self.candidates.get(2..).filter(|later| !later.is_empty())?;
        let is_attribute = |column: &usize| names::is_attribute(self.name(*column));
        if let Some(column) = ends.into_iter().find(is_attribute) {
            let name = Quoted(self.name(column));
            return Some(format!("{name} is more often something about an edge"));
        }
        let later = later.iter().copied().filter(|at| !is_attribute(at));
        let later = (later.take(MAX_RIVAL_COLUMNS)).map(|at| (at, (self.more_values)(at)));
        let mut later = Vec::from_iter(later.filter(|(_, values)| values.kind().is_some()));
        let [first, second] = later.first().map(|_| ends.map(self.more_values))?;
        if !first.may_pair_with(&second) {
            return Some("they hold different things, or no ids".into());
        }
        later.retain(|(_, own)| own.kind() != Some(Kind::Fractions) && 2 * own.count > first.count);
        let is_key = may_number_rows(self.name(ends[0])) && first.are_distinct();
        // `V1`, `V2` and `V3` only stand for names.
        let has_header = self.names.len() > ends[1] && is_pair(&ends);
        let leading = Leading {
            first,
            second,
            has_header,
        };
        let rival = later.iter().zip(1..).find(|((_, values), next)| {
            is_key && leading.second.may_pair_with(values)
                || leading.has_rival(values)
                || (later[*next..].iter()).any(|(_, other)| leading.has_rivals(values, other))
        });
        rival.map(|((column, _), _)| format!("column {} may hold ids too", column + 1))
    }
}
