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
        let leading_names = leading.map(|column| self.name(column).to_vec());
        let is_pair = |pair: &[usize; 2]| !names::are_in_series(self.names, *pair);
        let in_place = |pair: Option<[usize; 2]>| pair.map(|pair| pair.map(|at| leading[at]));
        let akin = names::akin_pairs(self.names).next().filter(is_pair);
        // `name1` and `name2` may only describe ends that stand before them.
        let may_describe = |pair: &[usize; 2]| {
            let [first, second] = leading.map(self.values);
            akin == Some(*pair) && first.overlap_clearly(&second)
        };
        // After a key or dates, a single pair such as `from_stop` and `to_stop` leaves no other reading.
        let follows_key = |pair: &[usize; 2]| {
            let before = (self.candidates.iter()).take_while(|at| !pair.contains(at));
            let others = before.filter(|&&at| !names::is_attribute(self.name(at)));
            others.count() < 2
                && names::has_source_word(self.name(pair[0]))
                && names::akin_pairs(self.names).count() == 1
                && !names::has_twins(self.names)
        };
        let named = (in_place(usual_pair(&leading_names)).filter(is_pair))
            .or_else(|| by_role(self.names))
            .or_else(|| in_place(names::akin_pairs(&leading_names).next()).filter(is_pair))
            .or_else(|| usual_pair(self.names).filter(|pair| is_pair(pair) && !may_describe(pair)))
            .or(akin.filter(follows_key));
        let doubt = match (named, akin.or(names::pair_split_by(leading, self.names))) {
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
        let [sources, targets] = ends.map(self.values);
        let name = names::folded(self.name(ends[0]));
        let may_be_span = ["from", "start"].iter().any(|word| name.contains(word));
        let are_dates = may_be_span
            && !ends.contains(&leading[0])
            && sources.are_dates()
            && targets.are_dates();
        let is_origin = ends[1] == leading[1]
            && ends[0] != leading[0]
            && !(may_number_rows(first) || names::is_attribute(first))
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
        let later = later.iter().copied().filter(|at| !is_attribute(at));
        let mut later = Vec::from_iter(
            (later.take(MAX_RIVAL_COLUMNS)).map(|column| (column, (self.more_values)(column))),
        );
        later.retain(|(_, values)| values.kind().is_some());
        if later.is_empty() {
            return None;
        }
        let [first, second] = ends.map(self.more_values);
        if !first.may_pair_with(&second) {
            return Some("they hold different things, or no ids".into());
        }
        later.retain(|(_, values)| values.kind() != Some(Kind::Fractions));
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
}
