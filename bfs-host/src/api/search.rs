//! The result of one search.

use super::paths::{Diagonals, Paths};
use super::{levels, visit};
use crate::engine::backend::{Label, Outcome, Results, Workspace};
use crate::support::host_memory;
use crate::support::limits::check_vertices;
use crate::{Error, Result, UNREACHED, Visit};
use std::time::Duration;

/// A finished search. Its labels stay on the device, until the searcher's next search.
///
/// The methods that return a [`Result`] download something. They fail if the query did not ask for
/// it, a buffer has the wrong length, host memory runs out, or the driver fails.
///
/// ```
/// use bfs_host::{Direction, Engine, Graph, Query, Searcher};
///
/// let graph = Graph::from_edges(5, [(0, 1), (0, 2), (2, 3), (3, 4)], Direction::Directed)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&graph)?)?;
/// let search = searcher.search(&Query::new(&[0]).targets(&[3]))?;
/// assert_eq!(search.level_sizes(), [1, 2, 1]);
/// assert_eq!(search.path()?, Some(vec![0, 2, 3]));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(derive_more::Debug)]
pub struct Search<'s> {
    /// Exclusive, so that a result can move to another thread although a workspace is not `Sync`.
    #[debug(skip)]
    pub(super) workspace: &'s mut (dyn Workspace + 'static),
    pub(crate) outcome: Outcome,
    pub(crate) vertex_count: u32,
    pub(crate) diagonals: Option<Diagonals<'s>>,
    pub(crate) has_parents: bool,
    pub(crate) has_nearest_sources: bool,
    pub(crate) has_targets: bool,
}

impl Search<'_> {
    /// The number of vertices at each depth, from 0. None of them is 0.
    pub fn level_sizes(&self) -> &[u32] {
        &self.outcome.level_sizes
    }

    /// The number of vertices reached, the sources included.
    pub fn reached(&self) -> u32 {
        levels::reached(self.level_sizes())
    }

    /// The depth of the last level.
    pub fn max_depth(&self) -> u32 {
        levels::max_depth(self.level_sizes())
    }

    /// The sum of the depths of the reached vertices.
    pub fn depth_sum(&self) -> u64 {
        levels::depth_sum(self.level_sizes())
    }

    /// The time from before the reset until the result was complete. On a GPU, CUDA events take it.
    pub fn elapsed(&self) -> Duration {
        self.outcome.elapsed
    }

    /// The lowest-numbered of the nearest targets, if one was reached.
    pub fn target(&self) -> Option<u32> {
        self.outcome.target
    }

    /// The depth of every vertex, or [`UNREACHED`].
    pub fn depths(&self) -> Result<Vec<u32>> {
        self.download(Label::Depth)
    }

    /// As [`depths`](Self::depths), into a buffer that has exactly one element for each vertex.
    /// Reusing one saves the time that the system takes to provide new memory.
    ///
    /// ```
    /// use bfs_host::{Engine, Graph, Query, Searcher};
    ///
    /// let chain = Graph::generate("chain:3".parse()?, 1)?;
    /// let mut searcher = Searcher::new(&Engine::auto(0).upload(&chain)?)?;
    /// let mut depths = vec![0; 3];
    /// for (source, expected) in [(0, [0, 1, 2]), (1, [1, 0, 1])] {
    ///     searcher.search(&Query::new(&[source]))?.depths_into(&mut depths)?;
    ///     assert_eq!(depths, expected);
    /// }
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    pub fn depths_into(&self, buffer: &mut [u32]) -> Result<()> {
        let (len, vertices) = (buffer.len(), self.vertex_count);
        if len != vertices as usize {
            return Err(Error::invalid_argument(format!(
                "the buffer for the depths has length {len}, and the graph's vertex count is {vertices}"
            )));
        }
        self.results().download(Label::Depth, buffer)
    }

    /// The parent of every vertex, or [`UNREACHED`]. A source is its own parent. On a grid with
    /// diagonal moves, a parent differs from its cell in as few coordinates as it can.
    pub fn parents(&self) -> Result<Vec<u32>> {
        require(self.has_parents, "parents()")?;
        let Some(grid) = self.diagonals else {
            return self.download(Label::Parent);
        };
        let sources = self.has_nearest_sources.then(|| self.nearest_sources());
        grid.parents(&self.depths()?, &sources.transpose()?.unwrap_or_default())
    }

    /// The source that every vertex belongs to, or [`UNREACHED`].
    pub fn nearest_sources(&self) -> Result<Vec<u32>> {
        require(self.has_nearest_sources, "nearest_sources()")?;
        self.download(Label::NearestSource)
    }

    /// The vertices at each depth, from 0, in ascending order. They are written level after level
    /// to the start of `buffer`, which needs at least [`reached`](Self::reached) elements. The rest
    /// of it is left alone, so one that is as long as the graph serves every search.
    ///
    /// ```
    /// use bfs_host::{Engine, Graph, Query, Searcher};
    ///
    /// let chain = Graph::generate("chain:4".parse()?, 1)?;
    /// let mut searcher = Searcher::new(&Engine::auto(0).upload(&chain)?)?;
    /// let mut buffer = vec![0; 4];
    /// let levels = searcher.search(&Query::new(&[2]))?.levels_into(&mut buffer)?;
    /// assert_eq!(levels, [&[2][..], &[1, 3], &[0]]);
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    pub fn levels_into<'b>(&self, buffer: &'b mut [u32]) -> Result<Vec<&'b [u32]>> {
        let (len, reached) = (buffer.len(), self.reached());
        let vertices = buffer.get_mut(..reached as usize).ok_or_else(|| {
            Error::invalid_argument(format!(
                "the buffer for the levels has length {len}, and the search reached {reached}"
            ))
        })?;
        self.results().list(self.level_sizes(), vertices, &mut [])?;
        let sizes = self.level_sizes();
        host_memory::collect(sizes.len(), levels::split(vertices, sizes))
    }

    /// The reached vertices by depth, and then by number, each with its labels. Nothing is
    /// downloaded for the others.
    pub fn visits(&self) -> Result<Vec<Visit>> {
        let column = || host_memory::paged_in(self.reached() as usize);
        let (mut vertices, mut labels) = (column()?, Vec::new());
        if self.has_parents {
            labels.push((Label::Parent, column()?));
        }
        if self.has_nearest_sources {
            labels.push((Label::NearestSource, column()?));
        }
        (self.results()).list(self.level_sizes(), &mut vertices, &mut labels)?;
        let mut visits = visit::from_columns(self.level_sizes(), &vertices, &labels)?;
        if let Some(grid) = self.diagonals.filter(|_| self.has_parents) {
            grid.choose_parents(&mut visits);
        }
        Ok(visits)
    }

    /// A shortest path from a source to [`target`](Self::target), source first, or `None` if no
    /// target was reached. Only the path is downloaded, except on a grid with diagonal moves: there
    /// the levels are too, to find the path from that source that has the fewest such moves.
    pub fn path(&self) -> Result<Option<Vec<u32>>> {
        require(self.has_targets, "targets(..)")?;
        let walk = |target| self.walk(target, self.max_depth());
        self.target().map(walk).transpose()
    }

    /// A shortest path from a source to `vertex`, source first, or `None` if it was not reached.
    /// It is found as [`path`](Self::path) is. The query must have asked for parents, and `vertex`
    /// must be one of the graph's.
    pub fn path_to(&self, vertex: u32) -> Result<Option<Vec<u32>>> {
        require(self.has_parents, "parents()")?;
        check_vertices(&[vertex], self.vertex_count)?;
        let mut depth = [UNREACHED];
        self.results().depths_of(&[vertex], &mut depth)?;
        let reached = depth.into_iter().find(|&depth| depth != UNREACHED);
        reached.map(|depth| self.walk(vertex, depth)).transpose()
    }

    /// The device address of the depths, one `u32` a vertex, or `None` on the CPU. They may be read
    /// while this result is alive, and must not be written unless the buffer is the caller's.
    pub fn device_depths(&self) -> Option<u64> {
        self.results().device_address(Label::Depth)
    }

    /// As [`device_depths`](Self::device_depths), for the parents if the query asked for them.
    /// They prefer straight moves on a grid only in the buffers of `search_into`.
    pub fn device_parents(&self) -> Option<u64> {
        self.has_parents
            .then(|| self.results().device_address(Label::Parent))?
    }

    fn walk(&self, to: u32, depth: u32) -> Result<Vec<u32>> {
        Paths::new(&*self.results(), self.level_sizes(), self.diagonals).to(to, depth)
    }

    pub(crate) fn results(&self) -> Box<dyn Results + '_> {
        self.workspace.results()
    }

    fn download(&self, label: Label) -> Result<Vec<u32>> {
        let mut labels = host_memory::paged_in(self.vertex_count as usize)?;
        self.results().download(label, &mut labels)?;
        Ok(labels)
    }
}

fn require(requested: bool, option: &'static str) -> Result<()> {
    requested
        .then_some(())
        .ok_or(Error::NotRequested { option })
}
