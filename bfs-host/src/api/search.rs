//! The result of one search.

use super::levels;
use crate::engine::backend::{Label, Outcome, Workspace};
use crate::support::host_memory;
use crate::support::limits::check_vertices;
use crate::{Error, Result, UNREACHED};
use rayon::prelude::*;
use std::time::Duration;

/// A finished search. Its labels stay on the device, until the searcher's next search.
///
/// The methods that return a [`Result`] download something. They fail if the query did not ask for
/// it, host memory runs out, or the driver fails.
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
#[derive(Debug)]
pub struct Search<'s> {
    /// Exclusive, so that a result can move to another thread although a workspace is not `Sync`.
    pub(crate) workspace: &'s mut (dyn Workspace + 'static),
    pub(crate) outcome: Outcome,
    pub(crate) vertex_count: u32,
    pub(crate) has_parents: bool,
    pub(crate) has_nearest_sources: bool,
    pub(crate) has_targets: bool,
}

/// A reached vertex.
///
/// ```
/// use bfs_host::{Engine, Graph, Query, Searcher};
///
/// let chain = Graph::generate("chain:1000".parse()?, 1)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&chain)?)?;
/// let visits = searcher.search(&Query::new(&[500]).max_depth(1))?.visits()?;
/// let nearby = visits.iter().map(|visit| (visit.vertex, visit.depth));
/// assert!(nearby.eq([(500, 0), (499, 1), (501, 1)]));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// Its number.
    pub vertex: u32,
    /// The number of edges from the nearest source.
    pub depth: u32,
    /// Its parent, if the query asked for parents.
    pub parent: Option<u32>,
    /// The source that it belongs to, if the query asked for nearest sources.
    pub nearest_source: Option<u32>,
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

    /// The parent of every vertex, or [`UNREACHED`]. A source is its own parent.
    pub fn parents(&self) -> Result<Vec<u32>> {
        require(self.has_parents, "parents()")?;
        self.download(Label::Parent)
    }

    /// The source that every vertex belongs to, or [`UNREACHED`].
    pub fn nearest_sources(&self) -> Result<Vec<u32>> {
        require(self.has_nearest_sources, "nearest_sources()")?;
        self.download(Label::NearestSource)
    }

    /// The reached vertices by depth, and then by number. After a search with a depth limit, the
    /// cost follows their count rather than the size of the graph.
    pub fn visits(&self) -> Result<Vec<Visit>> {
        let mut rows = self.workspace.visits()?;
        rows.par_sort_unstable_by_key(|&[vertex, depth, ..]| {
            u64::from(depth) << 32 | u64::from(vertex)
        });
        let mut visits = Vec::new();
        host_memory::reserve(&mut visits, rows.len())?;
        visits.extend(rows.iter().map(|&[vertex, depth, parent, source]| Visit {
            vertex,
            depth,
            parent: self.has_parents.then_some(parent),
            nearest_source: self.has_nearest_sources.then_some(source),
        }));
        Ok(visits)
    }

    /// A shortest path from a source to [`target`](Self::target), source first, or `None` if no
    /// target was reached. Only the path is downloaded.
    pub fn path(&self) -> Result<Option<Vec<u32>>> {
        require(self.has_targets, "targets(..)")?;
        let walk = |target| self.workspace.path(target, self.max_depth());
        self.target().map(walk).transpose()
    }

    /// A shortest path from a source to `vertex`, source first, or `None` if it was not reached.
    /// Only the path is downloaded. The query must have asked for parents, and `vertex` must be
    /// one of the graph's.
    pub fn path_to(&self, vertex: u32) -> Result<Option<Vec<u32>>> {
        require(self.has_parents, "parents()")?;
        check_vertices(&[vertex], self.vertex_count)?;
        match self.workspace.depth(vertex)? {
            UNREACHED => Ok(None),
            depth => self.workspace.path(vertex, depth).map(Some),
        }
    }

    /// The device address of the depths, one `u32` a vertex, or `None` on the CPU. They may be read
    /// while this result is alive, and must not be written unless the buffer is the caller's.
    pub fn device_depths(&self) -> Option<u64> {
        self.workspace.device_address(Label::Depth)
    }

    /// As [`device_depths`](Self::device_depths), for the parents if the query asked for them.
    pub fn device_parents(&self) -> Option<u64> {
        self.has_parents
            .then(|| self.workspace.device_address(Label::Parent))?
    }

    fn download(&self, label: Label) -> Result<Vec<u32>> {
        let mut labels = host_memory::zeroed(self.vertex_count as usize)?;
        self.workspace.download(label, &mut labels)?;
        Ok(labels)
    }
}

fn require(requested: bool, option: &'static str) -> Result<()> {
    if !requested {
        return Err(Error::NotRequested { option });
    }
    Ok(())
}
