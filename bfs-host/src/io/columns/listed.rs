//! Finds the column of a list of single ids.

use super::names::{bare, folded, has, may_number_rows};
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
        let signs: [&dyn Fn(&usize) -> bool; 4] = [
            &|&at| self.name(at).eq_ignore_ascii_case(b"vertex"),
            &|&at| names_vertices(self.name(at)) && !numbers_rows(at) && !is_vague(at),
            &|&at| may_be_ids(self.values(at)),
            &|&at| !has(MEASURES, &folded(self.name(at))),
        ];
        narrow(&mut fitting, &signs);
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

/// Keeps the `choices` that have each of the `signs` in turn, passing over a sign that none has.
pub(in crate::io) fn narrow<T>(choices: &mut Vec<T>, signs: &[&dyn Fn(&T) -> bool]) {
    for sign in signs {
        if choices.len() > 1 && choices.iter().any(sign) {
            choices.retain(sign);
        }
    }
}

/// Whether this is a usual name for a list of vertices, as `id`, `node_id` and `sources` are.
pub(in crate::io) fn names_vertices(name: &[u8]) -> bool {
    let name = folded(name);
    let word = match bare(&name) {
        _ if name.is_empty() || may_number_rows(name.as_bytes()) && name != "id" => return false,
        "vertices" => "",
        word => word.strip_suffix('s').unwrap_or(word),
    };
    bare(word).is_empty() || has("seed root avoid source src target dst", bare(word))
}
