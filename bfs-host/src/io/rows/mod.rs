//! The rows of ids that a table yields, in text or in Parquet. Graphs and lists are made from them.

mod doubts;
mod graph;
mod list;
mod rule;
mod spellings;
mod tally;

use rayon::prelude::*;

pub use list::{AbsentId, VertexList};
pub(super) use rule::IdRule;
pub(super) use {doubts::is_labelled_count, tally::Tally};

use super::Parsed;
use super::columns::Kinds;
use super::ids::{Chunks, Numbering, PendingEdges};
use crate::{IdType, Ids};

/// The rows of a table, between the ids as they are spelt.
pub(super) struct IdRows {
    /// Integers stay here until something needs their vertices, as a GPU numbers them faster. Until
    /// then there are no `ids` or `rows`.
    unnumbered: Option<(Numbering, PendingEdges)>,
    pub ids: Ids,
    /// A list's are in order, and a row of one id has it twice.
    rows: Chunks,
    arcs: u64,
    pub tally: Tally,
    pub claims: Claims,
}

/// What a table says about all of its rows.
#[derive(Default)]
pub(super) struct Claims {
    pub is_undirected: bool,
    pub kinds: Option<Kinds>,
    /// The lines of the header, if it has one, and of the first row.
    pub header_line: Option<u64>,
    pub first_line: u64,
    pub id_type: Option<IdType>,
    /// Whether gpubfs wrote it, and so put `'` before formulas.
    pub is_defused: bool,
    /// Whether some of its first rows are between two numbers.
    pub has_numbers: bool,
}

impl IdRows {
    pub fn new(
        numbering: Numbering,
        edges: PendingEdges,
        tally: Tally,
        claims: Claims,
    ) -> Parsed<Self> {
        let has_text = !numbering.has_only_integers();
        let mut table = Self {
            arcs: edges.count(),
            unnumbered: Some((numbering, edges)),
            ids: Ids::range(0),
            rows: Vec::new(),
            tally,
            claims,
        };
        if has_text {
            table.number()?;
        }
        Ok(table)
    }

    pub fn number(&mut self) -> Parsed<&Self> {
        if let Some((numbering, edges)) = self.unnumbered.take() {
            (self.ids, self.rows) = numbering.finish(edges)?;
        }
        Ok(self)
    }

    /// How many rows the file has.
    pub fn count(&self) -> u64 {
        self.arcs - self.tally.two_way + self.tally.incomplete
    }

    /// Whether a row joins `vertex` to one that `is_wanted`.
    pub fn joins(&self, vertex: u32, is_wanted: impl Fn(u32) -> bool + Sync) -> bool {
        let joins = |a, b| a == vertex && is_wanted(b);
        (self.rows.par_iter()).any(|chunk| chunk.iter().any(|&[a, b]| joins(a, b) || joins(b, a)))
    }
}
