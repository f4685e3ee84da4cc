//! What a search stays out of.

use crate::graph::diagonals;
use crate::support::host_memory;
use crate::support::limits::check_vertices;
use crate::{DeviceGraph, Direction, Error, Result};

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

    /// The arcs of the edges, ascending. On a grid with diagonal moves, also those that would cut an
    /// avoided cell's corner.
    pub fn arcs(self, graph: &DeviceGraph) -> Result<Vec<[u32; 2]>> {
        let past_cells = graph.diagonal_grid().into_iter().flat_map(|grid| {
            (self.vertices.iter()).flat_map(|&cell| diagonals::moves_past(grid, cell))
        });
        let (mut arcs, both_ways) = (Vec::new(), graph.direction() == Direction::Undirected);
        for [from, to] in self.edges.iter().copied().chain(past_cells) {
            host_memory::reserve(&mut arcs, 2)?;
            arcs.push([from, to]);
            arcs.extend(both_ways.then_some([to, from]));
        }
        arcs.sort_unstable();
        Ok(arcs)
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
