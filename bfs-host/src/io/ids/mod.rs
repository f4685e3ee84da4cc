//! Numbers the ids of a file while it is parsed.

mod gatherer;
mod numbering;
mod respelling;

use std::ops::Range;

pub(super) use gatherer::Gatherer;
pub(super) use numbering::{BlockEdges, Chunks, Numbering, PendingEdges};
pub(super) use respelling::{renumber, respell, sides};

use super::{Fault, Parsed, Remedy};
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

    /// The vertices of a file's ids that are no integer's plain spelling. They come last.
    pub(super) fn text_vertices(&self) -> Range<u32> {
        match &self.scheme {
            Scheme::Table(table) => table.integers.len() as u32..self.len(),
            _ => self.len()..self.len(),
        }
    }

    /// The id of such a vertex, and nothing for any other.
    pub(super) fn text_of(&self, vertex: u32) -> &[u8] {
        match self.get(vertex) {
            Id::Text(text) => text,
            _ => &[],
        }
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.text_vertices().map(|vertex| self.text_of(vertex))
    }

    /// Whether a vertex has the id that `field` spells.
    pub(super) fn has(&self, field: &[u8]) -> bool {
        str::from_utf8(field).is_ok_and(|id| self.vertex(id).is_ok())
    }
}
