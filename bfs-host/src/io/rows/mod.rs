//! The rows of ids that a table yields, in text or in Parquet. Graphs and lists are made from them.

mod graph;
mod list;
mod rule;
mod spellings;

pub use list::{AbsentId, VertexList};
pub(super) use rule::IdRule;

use super::columns::{Kinds, Leads};
use super::fault::{Parsed, Quoted};
use super::ids::{Chunks, Id};
use crate::{IdType, Ids};

/// The rows of a table, between the ids as they are spelt.
pub(super) struct IdRows {
    pub ids: Ids,
    /// A list's are in order, and a row of one id has it twice.
    pub rows: Chunks,
    pub tally: Tally,
    pub claims: Claims,
}

impl IdRows {
    pub fn new((ids, rows): (Ids, Chunks), tally: Tally, claims: Claims) -> Self {
        Self {
            ids,
            rows,
            tally,
            claims,
        }
    }
}

/// What a table says about all of its rows.
#[derive(Default)]
pub(super) struct Claims {
    pub is_undirected: bool,
    pub kinds: Option<Kinds>,
    /// The line of the header, if it has one.
    pub header_line: Option<u64>,
    pub id_type: Option<IdType>,
    /// Whether gpubfs wrote it, and so put `'` before formulas.
    pub is_defused: bool,
    /// Whether some of its first rows are between two numbers.
    pub has_numbers: bool,
}

/// What is noted while rows are read.
#[derive(Default)]
pub(super) struct Tally {
    pub incomplete: u64,
    /// Rows that lead both ways. Each has become two.
    pub two_way: u64,
    /// The first id that is no whole number, and its line.
    pub first_word: Option<(u64, String)>,
    /// The line of each row, in a text that lists single ids.
    pub lines: Vec<u64>,
}

impl Tally {
    /// Passes the arcs of one row to `push`.
    #[inline]
    pub fn arcs<T: Copy>(
        &mut self,
        [from, to]: [T; 2],
        leads: Leads,
        mut push: impl FnMut(T, T) -> Parsed<()>,
    ) -> Parsed<()> {
        match leads {
            Leads::Forward => push(from, to),
            Leads::Backward => push(to, from),
            Leads::BothWays => {
                self.two_way += 1;
                push(from, to).and_then(|()| push(to, from))
            }
        }
    }

    #[inline]
    pub fn note(&mut self, id: Id, line: u64) {
        if let (None, Id::Text(text)) = (&self.first_word, id)
            && !spellings::is_whole(text)
        {
            self.first_word = Some((line, Quoted(text).to_string()));
        }
    }

    /// The line of the `quoted` id, if it is the first word.
    pub fn line_of(&self, quoted: &str) -> Option<u64> {
        let (line, word) = self.first_word.as_ref()?;
        (word == quoted).then_some(*line)
    }

    /// Adds those of a block that starts `lines_before` lines into the file.
    pub fn append(&mut self, later: Self, lines_before: u64) {
        self.incomplete += later.incomplete;
        self.two_way += later.two_way;
        if self.first_word.is_none() {
            self.first_word = (later.first_word).map(|(line, id)| (lines_before + line, id));
        }
        (self.lines).extend(later.lines.iter().map(|line| lines_before + line));
    }
}
