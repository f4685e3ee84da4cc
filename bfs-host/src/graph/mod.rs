//! Graphs in host memory.

#[cfg(any(feature = "petgraph", feature = "sprs"))]
mod adapters;
mod adjacency;
pub(crate) mod build;
pub(crate) mod check;
mod csr;
pub(crate) mod diagonals;
pub(crate) mod edges;
pub(crate) mod generate;
pub(crate) mod grid;
#[cfg_attr(not(feature = "internals"), allow(dead_code))]
pub(crate) mod inspect;
pub(crate) mod sampling;
pub(crate) mod statistics;
mod storage;
#[cfg(test)]
mod tests;

pub(crate) use adjacency::{Adjacency, with_adjacency, with_lists};
pub use csr::Offset;
pub(crate) use csr::{Csr, Lists, Offsets};
pub(crate) use edges::EdgeSource;
pub(crate) use storage::Storage;

use crate::support::host_memory;
use crate::support::limits::check_vertex_count;
use crate::{Error, Grid, Result};
use build::Orientation;
use getset::CopyGetters;
use std::borrow::Cow;

/// Whether an edge can be followed both ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// An edge leads from its first vertex to its second.
    Directed,
    /// An edge leads both ways, and is stored as two arcs.
    Undirected,
}

impl Direction {
    /// The arcs that so many edges stand for.
    pub(crate) fn arcs(self, edges: u64) -> u64 {
        edges.saturating_mul(1 + u64::from(self == Self::Undirected))
    }
}

/// A validated graph in host memory, with vertices numbered from 0.
///
/// It holds adjacency lists, which it owns or borrows for `'a`, or an occupancy [`Grid`]. Clones
/// share the same memory.
///
/// ```
/// use bfs_host::{Direction, Graph};
///
/// let graph = Graph::from_edges(3, [(0, 1), (1, 2), (1, 0)], Direction::Undirected)?;
/// assert_eq!(graph.arc_count(), 4);
/// assert!(graph.neighbors(1).eq([0, 2]));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, derive_more::Debug, CopyGetters)]
pub struct Graph<'a> {
    #[debug("{} vertices", self.vertex_count())]
    form: Form<'a>,
    /// Whether the edges are directed.
    #[getset(get_copy = "pub")]
    direction: Direction,
    /// The total length of all lists of out-neighbours. An undirected edge counts twice.
    #[getset(get_copy = "pub")]
    arc_count: u64,
}

/// How a graph's edges are kept.
#[derive(Clone)]
pub(crate) enum Form<'a> {
    Csr(Csr<'a>),
    Grid(Grid),
}

impl Graph<'static> {
    /// Builds sorted adjacency lists from pairs of vertices. Self-loops and repeats are dropped.
    ///
    /// The graph takes 4 bytes an arc and 4 a vertex. Building takes up to 20 bytes an edge.
    ///
    /// # Errors
    ///
    /// If a vertex is not below `vertex_count`, a count is past its limit, or memory runs out.
    pub fn from_edges(
        vertex_count: u32,
        edges: impl IntoIterator<Item = (u32, u32)>,
        direction: Direction,
    ) -> Result<Self> {
        const CHUNK_EDGES: usize = 1 << 23;
        check_vertex_count(vertex_count.into())?;
        let (mut chunks, mut chunk) = (Vec::new(), Vec::new());
        for (from, to) in edges {
            if chunk.len() == CHUNK_EDGES {
                chunks.push(std::mem::take(&mut chunk));
                host_memory::reserve(&mut chunk, CHUNK_EDGES)?;
            }
            host_memory::reserve(&mut chunk, 1)?;
            chunk.push([from, to]);
        }
        chunks.push(chunk);
        Self::from_source(vertex_count, chunks, direction)
    }

    /// As [`from_csr`](Self::from_csr), but the graph keeps the vectors. It then borrows nothing,
    /// and the CPU engine shares them instead of copying them.
    ///
    /// # Errors
    ///
    /// As for [`from_csr`](Self::from_csr).
    pub fn from_owned_csr<O: Offset>(
        offsets: Vec<O>,
        targets: Vec<u32>,
        direction: Direction,
    ) -> Result<Self> {
        Self::from_storage(Offsets::owned(offsets), Storage::shared(targets), direction)
    }

    /// An undirected graph that is searched straight from the grid's bits, with no lists.
    pub fn from_grid(grid: Grid) -> Self {
        Self {
            arc_count: grid.arc_count(),
            form: Form::Grid(grid),
            direction: Direction::Undirected,
        }
    }

    /// As `from_edges`, from `&[[u32; 2]]`, from `Vec<Vec<[u32; 2]>>` (freed while building) or
    /// from any other source.
    pub(crate) fn from_source(
        vertex_count: u32,
        edges: impl EdgeSource,
        direction: Direction,
    ) -> Result<Self> {
        let csr = build::build(vertex_count, edges, direction.into())?;
        Ok(Self::from_valid_csr(csr, direction))
    }
}

impl<'a> Graph<'a> {
    /// Borrows adjacency lists in compressed sparse row form, without copying them.
    ///
    /// The out-neighbours of `v` are `targets[offsets[v]..offsets[v + 1]]`, in any order, with
    /// self-loops and repeats allowed. An undirected graph lists each edge at both ends.
    ///
    /// ```
    /// use bfs_host::{Direction, Graph};
    ///
    /// let (offsets, targets) = ([0u32, 2, 3, 3], [2, 1, 2]);
    /// let graph = Graph::from_csr(&offsets, &targets, Direction::Directed)?;
    /// assert_eq!(graph.out_degree(0), 2);
    /// assert!(Graph::from_csr(&offsets, &targets, Direction::Undirected).is_err());
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the offsets do not rise from 0 to the number of targets, a target is not a vertex, an
    /// undirected graph is not symmetric, or a count is past its limit.
    pub fn from_csr<O: Offset>(
        offsets: &'a [O],
        targets: &'a [u32],
        direction: Direction,
    ) -> Result<Self> {
        let (offsets, targets) = (Offsets::borrowed(offsets), Storage::Borrowed(targets));
        Self::from_storage(offsets, targets, direction)
    }

    pub(crate) fn from_valid_csr(csr: Csr<'a>, direction: Direction) -> Self {
        Self {
            arc_count: csr.targets.len() as u64,
            form: Form::Csr(csr),
            direction,
        }
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> u32 {
        match &self.form {
            Form::Csr(csr) => csr.vertex_count(),
            Form::Grid(grid) => grid.cell_count(),
        }
    }

    /// The number of arcs that leave `vertex`: 0 if there is no such vertex.
    pub fn out_degree(&self, vertex: u32) -> u32 {
        if vertex >= self.vertex_count() {
            return 0;
        }
        with_adjacency!(self, |graph| graph.degree(vertex))
    }

    /// The vertices that an arc leads to from `vertex`: none if there is no such vertex.
    pub fn neighbors(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let (list, moves) = match &self.form {
            _ if vertex >= self.vertex_count() => (&[][..], None),
            Form::Csr(csr) => (csr.list(vertex), None),
            Form::Grid(grid) => (&[][..], Some(grid.moves(vertex))),
        };
        list.iter().copied().chain(moves.into_iter().flatten())
    }

    /// The offsets and the targets, as [`from_csr`](Self::from_csr) takes them. The offsets are
    /// copied only if the graph keeps them in another width than `O`'s.
    ///
    /// ```
    /// use bfs_host::{Direction, Graph};
    ///
    /// let graph = Graph::from_edges(3, [(0, 2), (0, 1), (1, 2)], Direction::Directed)?;
    /// let (offsets, targets) = graph.csr::<u32>()?;
    /// assert_eq!(*offsets, [0, 2, 3, 3]);
    /// assert_eq!(targets, [1, 2, 2]);
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the graph is a [`grid`](Self::grid), `O` cannot count its arcs, or memory runs out.
    pub fn csr<O: Offset>(&self) -> Result<(Cow<'_, [O]>, &[u32])> {
        match &self.form {
            Form::Csr(csr) => Ok((csr.offsets.to_type()?, &csr.targets)),
            Form::Grid(_) => Err(Error::invalid_argument(
                "an occupancy grid has no adjacency lists; `neighbors` gives a cell's moves",
            )),
        }
    }

    /// The occupancy grid, if the graph was made from one.
    pub fn grid(&self) -> Option<&Grid> {
        match &self.form {
            Form::Csr(_) => None,
            Form::Grid(grid) => Some(grid),
        }
    }

    /// The graph in which every edge leads both ways. An undirected graph is not copied.
    ///
    /// ```
    /// use bfs_host::{Direction, Graph};
    ///
    /// let directed = Graph::from_edges(3, [(0, 1), (2, 1)], Direction::Directed)?;
    /// assert!(directed.to_undirected()?.neighbors(1).eq([0, 2]));
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the result has too many arcs, or memory runs out.
    pub fn to_undirected(&self) -> Result<Self> {
        match self.direction {
            Direction::Undirected => Ok(self.clone()),
            Direction::Directed => self.rebuild(Orientation::Both, |_, _| true),
        }
    }

    pub(crate) fn form(&self) -> &Form<'a> {
        &self.form
    }

    /// The graph with every arc turned round. An undirected graph is not copied.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn transposed(&self) -> Result<Self> {
        match self.direction {
            Direction::Undirected => Ok(self.clone()),
            Direction::Directed => self.rebuild(Orientation::Backward, |_, _| true),
        }
    }

    /// The graph of the arcs that `keep` accepts. It must treat an undirected edge's two alike.
    pub(crate) fn filtered(&self, keep: impl Fn(u32, u32) -> bool + Sync) -> Result<Self> {
        self.rebuild(Orientation::Forward, keep)
    }

    /// The graph as sorted lists with no repeats or self-loops, copied only if it is not that yet.
    pub(crate) fn to_canonical_csr(&self) -> Result<Self> {
        match &self.form {
            Form::Csr(csr) if csr.canonical => Ok(self.clone()),
            _ => self.filtered(|_, _| true),
        }
    }

    /// The same graph with no lifetime. Only borrowed arrays are copied.
    pub(crate) fn detach(&self) -> Result<Graph<'static>> {
        Ok(Graph {
            form: match &self.form {
                Form::Csr(csr) => Form::Csr(csr.detach()?),
                Form::Grid(grid) => Form::Grid(grid.clone()),
            },
            direction: self.direction,
            arc_count: self.arc_count,
        })
    }

    fn rebuild(
        &self,
        orientation: Orientation,
        keep: impl Fn(u32, u32) -> bool + Sync,
    ) -> Result<Self> {
        let arcs = edges::KeptArcs { graph: self, keep };
        let csr = build::build(self.vertex_count(), arcs, orientation)?;
        Ok(match orientation {
            Orientation::Both => Self::from_valid_csr(csr, Direction::Undirected),
            _ => Self::from_valid_csr(csr, self.direction),
        })
    }
}
