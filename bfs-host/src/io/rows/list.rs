//! The vertices of a graph that a table's rows name.

use rayon::prelude::*;

use super::IdRows;
use crate::io::ids::Id;
use crate::io::text::trim;
use crate::io::{Load, Parsed, Warning, restore_formula};
use crate::support::host_memory;
use crate::{Ids, UNREACHED};

/// The rows of a list, as vertices of a graph: sources or targets if `N` is 1, and pairs or edges if
/// it is 2. [`Reader::open_list`](crate::io::Reader::open_list) makes one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VertexList<const N: usize> {
    /// In the file's order, with repeats. An id that the graph lacks is [`UNREACHED`].
    pub rows: Vec<[u32; N]>,
    /// Each id that the graph lacks, once, in the file's order.
    pub absent: Vec<AbsentId>,
    /// Show these to the user.
    pub warnings: Vec<Warning>,
}

/// An id that a list has and its graph lacks. [`Ids::vertex`] says why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AbsentId {
    /// As the list spells it.
    pub id: String,
    /// The first row that has it, counted from 1.
    pub row: u64,
    /// That row's line, in a text that lists single ids.
    pub line: Option<u64>,
}

impl<const N: usize> VertexList<N> {
    pub(in crate::io) fn with_warnings((mut list, earlier): (Self, Vec<Warning>)) -> Self {
        list.warnings.splice(..0, earlier);
        list
    }
}

impl IdRows {
    pub fn into_list<const N: usize>(
        mut self,
        known: &Ids,
        mut load: Load,
    ) -> Parsed<VertexList<N>> {
        self.number()?;
        load.warnings.count_skipped_rows(self.tally.incomplete);
        load.refuse_warnings()?;
        let mut vertices: Vec<u32> = host_memory::zeroed(self.ids.len() as usize)?;
        (vertices.par_iter_mut().enumerate()).for_each(|(number, vertex)| {
            let id = self.ids.get(number as u32);
            *vertex = self.find(id, known).unwrap_or(UNREACHED);
        });
        let mut rows = host_memory::with_capacity(self.arcs as usize)?;
        let mut is_named: Vec<bool> = host_memory::zeroed(vertices.len())?;
        let mut absent = Vec::new();
        let mut lines = self.tally.lines.iter().cloned().flatten();
        for (row, numbers) in (1..).zip(self.rows.iter().flatten()) {
            let line = lines.next().filter(|_| N == 1);
            rows.push(std::array::from_fn(|side| vertices[numbers[side] as usize]));
            for &number in numbers {
                let index = number as usize;
                if vertices[index] == UNREACHED && !std::mem::replace(&mut is_named[index], true) {
                    let id = self.ids.name(number).to_string().trim().to_owned();
                    absent.push(AbsentId { id, row, line });
                }
            }
        }
        Ok(VertexList {
            rows,
            absent,
            warnings: load.warnings.0,
        })
    }

    /// Padding, an apostrophe or a spreadsheet's empty cells are dropped only if the graph lacks the
    /// id with them.
    fn find(&self, id: Id, known: &Ids) -> Option<u32> {
        let Id::Text(text) = id else {
            return known
                .find(id)
                .or_else(|| known.vertex(&id.to_string()).ok());
        };
        let [padded, bare] = [text, trim(text)].map(|text| str::from_utf8(text).unwrap_or(""));
        let defused = self.claims.is_defused.then(|| restore_formula(padded));
        let others = [
            padded,
            bare,
            restore_formula(bare),
            bare.trim_end_matches([',', ';']),
        ];
        (defused.into_iter().chain(others))
            .find_map(|spelling| known.vertex(spelling).ok())
            .or_else(|| known.vertex(&format!("\"{bare}\"")).ok())
    }
}
