//! Numbers the ids of a file while it is parsed.

mod gatherer;
mod numbering;

pub(super) use gatherer::Gatherer;
pub(super) use numbering::{BlockEdges, Chunks, Numbering, PendingEdges};

use super::Remedy;
use super::fault::{Fault, Parsed, Quoted};
use crate::Ids;
pub(super) use crate::ids::{Id, IdTable, Scheme};

impl Id<'_> {
    /// The id of a caller who said that all are numbers.
    pub(super) fn numeric(text: &[u8]) -> Parsed<Id<'static>> {
        Self::whole_number(text).ok_or_else(|| not_numeric(text))
    }
}

fn not_numeric(id: &[u8]) -> Fault {
    Fault::expected("a whole number of up to 64 bits", Some(id))
        .advise(Remedy::NumericIds, "allows no other id")
}

impl Ids {
    /// For a caller who said that the ids are numbers.
    pub(super) fn into_numeric(mut self) -> Parsed<Self> {
        let last = self.len().checked_sub(1);
        let last = last.map_or("0".into(), |last| self.name(last).to_string());
        if let Id::Text(text) = Id::spelt(last.as_bytes()) {
            return Err(not_numeric(text));
        }
        self.numeric = true;
        Ok(self)
    }

    /// A warning of two ids that may be meant as one.
    pub(super) fn look_alike(&self) -> Option<String> {
        let Scheme::Table(table) = &self.scheme else {
            return None;
        };
        let spelling = |id: &[u8]| {
            // `007` is spelt with care.
            if id[0].is_ascii_digit() && !id.iter().all(u8::is_ascii_digit) {
                table.find(Id::whole_number(id)?)?;
                return Some("its spelling of the number, which --numeric-ids would ignore");
            }
            None
        };
        let spacing = |id: &[u8]| {
            let text = str::from_utf8(id).ok().filter(|id| id.contains('\u{a0}'))?;
            table.find(Id::Text(text.replace('\u{a0}', " ").as_bytes()))?;
            Some("its no-break spaces")
        };
        (table.integers.len()..table.len()).find_map(|index| {
            let Id::Text(id @ [_, ..]) = table.get(index) else {
                return None;
            };
            let how = spelling(id).or_else(|| spacing(id))?;
            let id = Quoted(id);
            Some(format!(
                "{id} and another id are two vertices, though it differs only in {how}"
            ))
        })
    }
}
