//! What a search stays out of.

use crate::support::host_memory;
use crate::support::limits::check_vertices;
use crate::{Direction, Error, Result};

/// With more sources and targets than this, sorting the avoided vertices beats scanning them.
const SCANNED_ENDS: usize = 16;

/// In any order, with repeats. An undirected edge stands for both of its arcs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avoided<'a> {
    pub vertices: &'a [u32],
    pub edges: &'a [[u32; 2]],
}

impl Avoided<'_> {
    pub const NOTHING: Self = Self {
        vertices: &[],
        edges: &[],
    };

    pub fn is_empty(self) -> bool {
        self.vertices.is_empty() && self.edges.is_empty()
    }

    /// Replaces `arcs` by those of the edges, ascending.
    pub fn list_arcs(self, direction: Direction, arcs: &mut Vec<[u32; 2]>) -> Result<()> {
        arcs.clear();
        host_memory::reserve(arcs, 2 * self.edges.len())?;
        arcs.extend(self.edges);
        if direction == Direction::Undirected {
            arcs.extend(self.edges.iter().map(|&[from, to]| [to, from]));
        }
        arcs.sort_unstable();
        Ok(())
    }

    /// Checks that these and all `ends` are in the graph, and that no end is avoided.
    pub fn check(self, ends: [&[u32]; 2], vertex_count: u32) -> Result<()> {
        for vertices in [ends[0], ends[1], self.vertices, self.edges.as_flattened()] {
            check_vertices(vertices, vertex_count)?;
        }
        if self.vertices.is_empty() {
            return Ok(());
        }
        let mut each_end = ends.into_iter().flatten();
        let avoided = if ends[0].len() + ends[1].len() <= SCANNED_ENDS {
            each_end.find(|end| self.vertices.contains(end))
        } else {
            let mut sorted = host_memory::copied(self.vertices)?;
            sorted.sort_unstable();
            each_end.find(|end| sorted.binary_search(end).is_ok())
        };
        avoided.map_or(Ok(()), |&vertex| Err(Error::Avoided { vertex }))
    }
}
