//! Finds the two ends where the caller has not chosen them.

use super::names::{are_in_series, bare, folded, has, is_attribute, may_number_rows};
use super::pairs::is_end_word;
use super::rivals::{are_rivals, is_rival};
use super::{COMPARED_ROWS, Kind, MAX_COMPARED_COLUMNS, Naming, Outline, named_pairs};
use crate::io::{Fault, Parsed, Quoted, Remedy};

/// How many later columns are compared with the first two.
const MAX_RIVAL_COLUMNS: usize = 4;

impl Outline<'_> {
    pub(super) fn ends_by_default(&self) -> Parsed<[usize; 2]> {
        let leading = self.candidates.first_chunk().copied().unwrap_or([0, 1]);
        let pairs = named_pairs(self.names, leading);
        let is_split = |[a, b]: [usize; 2]| leading.contains(&a) != leading.contains(&b);
        let named_alike = |pair| format!("{} are named like a pair", self.describe(pair, "and"));
        let (ends, doubt) = match pairs.first() {
            Some(&(_, pair)) if self.are_sure(&pairs, leading) => {
                let doubt = self.earlier_pair(&pairs, pair).map(named_alike);
                (
                    pair,
                    doubt.or_else(|| self.doubt_of_names(pair).map(str::to_owned)),
                )
            }
            Some(&(naming, pair)) if naming < Naming::Loose || is_split(pair) => {
                (leading, Some(named_alike(pair)))
            }
            _ => (leading, self.doubt_of_leading(leading)),
        };
        doubt.map_or(Ok(ends), |doubt| {
            let ends = self.describe(ends, "and");
            let fault = Fault::new(format!("the ends may not be {ends}, as {doubt}"));
            Err(fault.advise(Remedy::Columns(None), "says which they are"))
        })
    }

    /// Whether the first of the `pairs` names the ends. `name1` and `name2`, or `from_city` and
    /// `to_city`, may only describe other columns.
    fn are_sure(&self, pairs: &[(Naming, [usize; 2])], leading: [usize; 2]) -> bool {
        let (naming, pair) = pairs[0];
        let before = (self.candidates.iter()).take_while(|at| !pair.contains(at));
        let comes_first = before.filter(|&&at| !is_attribute(self.name(at))).count() < 2;
        let name = folded(self.name(pair[0]));
        let describes = |&(_, [other, _]): &(_, [usize; 2])| {
            (name.strip_suffix("id")).is_some_and(|stem| folded(self.name(other)).starts_with(stem))
        };
        // pandas adds `.1` to a name that stands twice.
        let has_twins = (self.names.iter().enumerate()).any(|(at, name)| {
            name.ends_with(b".1")
                || !name.is_empty() && self.names[..at.min(MAX_COMPARED_COLUMNS)].contains(name)
        });
        match naming {
            Naming::Loose => false,
            _ if naming == Naming::Roles || pair.iter().all(|at| leading.contains(at)) => true,
            Naming::Usual => {
                comes_first
                    || is_end_word(&name)
                    || !self.values(leading[0]).overlap(&self.values(leading[1]))
            }
            Naming::AkinRoles => comes_first && !has_twins && pairs[1..].iter().all(describes),
            _ => false,
        }
    }

    /// Less sure names may still be the ends if they stand before `ends`, and hold no dates.
    fn earlier_pair(&self, pairs: &[(Naming, [usize; 2])], ends: [usize; 2]) -> Option<[usize; 2]> {
        let may_be_end = |&at: &usize| at < ends[0].min(ends[1]) && !self.values(at).are_dates();
        (pairs.iter())
            .find(|(naming, pair)| *naming < Naming::Loose && pair.iter().all(may_be_end))
            .map(|&(_, pair)| pair)
    }

    fn doubt_of_names(&self, ends: [usize; 2]) -> Option<&'static str> {
        let (name, [from, to]) = (folded(self.name(ends[0])), ends);
        let [sources, targets] = ends.map(|end| self.values(end));
        let others = || {
            self.candidates
                .iter()
                .copied()
                .filter(|at| !ends.contains(at))
        };
        let has_other = |wanted: &str| others().any(|at| folded(self.name(at)) == wanted);
        let is_span = (name.contains("from") || name.contains("start")) && others().count() > 1;
        let stem = name.strip_suffix("name").or(name.strip_suffix("label"));
        let is_origin = bare(&name) == "source"
            && (sources.kind == Some(Kind::Text) || to < from)
            && !sources.overlap(&targets);
        let is_id = |at: &usize| !may_number_rows(self.name(*at)) && !is_attribute(self.name(*at));
        let may_be_source = |other: usize| {
            is_id(&other) && other < to && (to < from || self.values(other).overlap(&targets))
        };
        let mut rows = sources.in_order.iter().zip(&targets.in_order);
        let is_range = rows.all(|(low, high)| (low.len(), low) <= (high.len(), high))
            && has("start from", &name)
            && (others().filter(is_id))
                .filter(|&at| name == "start" || at < from)
                .count()
                > 1;
        if is_span && (sources.are_dates() || is_range) {
            Some("they may hold a span of time or a range")
        } else if stem.is_some_and(|stem| has_other(&format!("{stem}id"))) {
            Some("they have ids too, and two ids may have one name")
        } else {
            (is_origin && others().any(may_be_source))
                .then_some("the source may say where a row came from")
        }
    }

    /// What speaks against the first two columns, which have no usual names.
    fn doubt_of_leading(&self, ends: [usize; 2]) -> Option<String> {
        let names = ends.map(|end| self.name(end));
        if let Some(other) = &self.set_apart {
            return Some(format!("{other} may be an end too"));
        } else if folded(names[0]) == "id" && has("label name", &folded(names[1])) {
            return Some("those are the names in a table of vertices".into());
        }
        let later = self.candidates.get(2..).filter(|later| !later.is_empty())?;
        if let Some(name) = names.into_iter().find(|name| is_attribute(name)) {
            return Some(format!(
                "{} is more often something about an edge",
                Quoted(name)
            ));
        }
        let values = |at| (self.fetch)(at, COMPARED_ROWS);
        let later = later.iter().filter(|&&at| !is_attribute(self.name(at)));
        let mut later = Vec::from_iter(later.take(MAX_RIVAL_COLUMNS).map(|&at| (at, values(at))));
        later.retain(|(_, own)| own.kind.is_some());
        let leading @ [first, second] = &later.first().map(|_| ends.map(values))?;
        if !first.may_pair_with(second) {
            return Some("they hold different things, or no ids".into());
        }
        later.retain(|(_, own)| {
            own.kind != Some(Kind::Fractions) && 2 * own.in_order.len() > first.in_order.len()
        });
        let is_key = may_number_rows(names[0]) && first.are_distinct();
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
