//! Finds the column of a list of single ids.

use super::names::{folded, has, may_number_rows, names_vertices};
use super::{Kind, MAX_COMPARED_COLUMNS, Outline, Values};
use crate::io::{Fault, Parsed, is_result_header, listed};
use crate::{IdType, Ids};

const MEASURES: &str = "count degree freq rank score weight";

impl Outline<'_> {
    pub(super) fn listed(&self, known: &Ids) -> Parsed<usize> {
        let mut fitting = self.candidates.clone();
        // Small integers, such as counts, are among the ids by chance.
        let may_be_ids = |values: Values| match values.kind {
            Some(Kind::Integers) if known.id_type() != IdType::Text => true,
            _ => values.iter().any(|id| known.has(id)),
        };
        let numbers_rows = |at| may_number_rows(self.name(at)) && self.values(at).are_positions();
        // A `target` may be a class, and an `id` that of something near the vertex.
        let is_ours = is_result_header((self.names.iter()).flat_map(|name| str::from_utf8(name)));
        let refers = |at: &usize| {
            let name = folded(self.name(*at));
            name.ends_with("id") || name.contains("node") || name.contains("vertex")
        };
        let is_vague = |at| match &*folded(self.name(at)) {
            "id" => self.candidates.iter().filter(|at| refers(at)).count() > 1,
            name => !is_ours && has("label name source target", name),
        };
        let signs: [&dyn Fn(usize) -> bool; 4] = [
            &|at| self.name(at).eq_ignore_ascii_case(b"vertex"),
            &|at| names_vertices(self.name(at)) && !numbers_rows(at) && !is_vague(at),
            &|at| may_be_ids(self.values(at)),
            &|at| !has(MEASURES, &folded(self.name(at))),
        ];
        for sign in signs {
            if fitting.iter().any(|&at| sign(at)) {
                fitting.retain(|&at| sign(at));
            }
        }
        // Beside a count or a score, the ids are a data frame's index, which has no name.
        let is_index_of_ids = |at| {
            let index = (!self.candidates.contains(&at)).then(|| self.values(at));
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
}
