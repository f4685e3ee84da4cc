//! Runs queries on an uploaded graph.

use super::device_array::{MOST_SPARES, Spares};
use super::options::Options;
use super::paths::Diagonals;
use crate::engine::backend::{Request, Scope, Workspace};
use crate::support::host_memory;
use crate::{CancelToken, DeviceBuffers, DeviceGraph, Error, Query, Result, Search, Strategy};
use std::borrow::Cow;
use std::ffi::c_void;

/// The working memory for one search at a time. Make one for each thread, and reuse it.
///
/// It keeps its graph alive, and [`MemoryPlan`](crate::MemoryPlan) gives its size on a GPU. After
/// an error it can be used again.
///
/// ```
/// use bfs_host::{Direction, Engine, Graph, Searcher, UNREACHED};
///
/// let graph = Graph::from_edges(3, [(0, 1), (1, 2)], Direction::Directed)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&graph)?)?;
/// assert_eq!(searcher.run(0)?, [0, 1, 2]);
/// assert_eq!(searcher.run(1)?, [UNREACHED, 0, 1]);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(derive_more::Debug)]
pub struct Searcher {
    #[debug(skip)]
    pub(super) workspace: Box<dyn Workspace>,
    pub(super) graph: DeviceGraph,
    pub(super) spares: Spares,
    /// What the last question avoided, ascending.
    avoided_arcs: Vec<[u32; 2]>,
}

impl Searcher {
    /// A searcher for `graph`. On a GPU it has a stream of its own.
    ///
    /// # Errors
    ///
    /// If memory runs out, or the driver fails.
    pub fn new(graph: &DeviceGraph) -> Result<Self> {
        Self::with_stream(graph, None)
    }

    /// A searcher whose work is ordered on the caller's `CUstream`. Each search still waits for
    /// its result. [`DeviceBuffers`] has an example.
    ///
    /// # Safety
    ///
    /// `stream` must be null, for the default stream, or a stream of the primary context of the
    /// graph's device that outlives the searcher.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new), and if the graph is on the CPU.
    pub unsafe fn on_stream(graph: &DeviceGraph, stream: *mut c_void) -> Result<Self> {
        Self::with_stream(graph, Some(stream.expose_provenance()))
    }

    fn with_stream(graph: &DeviceGraph, stream: Option<usize>) -> Result<Self> {
        Ok(Self {
            workspace: graph.resident.clone().workspace(stream)?,
            graph: graph.clone(),
            spares: std::sync::mpsc::sync_channel(MOST_SPARES),
            avoided_arcs: Vec::new(),
        })
    }

    /// The depth of every vertex from `source`, or [`UNREACHED`](crate::UNREACHED).
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search).
    pub fn run(&mut self, source: u32) -> Result<Vec<u32>> {
        self.search(&Query::new(&[source]))?.depths()
    }

    /// Runs `query`. The result stays on the device until it is asked for.
    ///
    /// # Errors
    ///
    /// If there is no source, a source or target is not a vertex or is avoided, the query needs
    /// in-edges that were dropped, it is cancelled, memory runs out, or the driver fails.
    pub fn search(&mut self, query: &Query<'_>) -> Result<Search<'_>> {
        self.search_with(query, None)
    }

    /// As [`search`](Self::search), but the results are written to the caller's device memory.
    ///
    /// # Safety
    ///
    /// The buffers must belong to the primary context of the graph's device, and hold one `u32` for
    /// each vertex. Nothing else may use them during the call, nor change or free them while the
    /// result is alive.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search), if the buffers are misaligned or overlap, and on the CPU.
    pub unsafe fn search_into(
        &mut self,
        query: &Query<'_>,
        buffers: DeviceBuffers,
    ) -> Result<Search<'_>> {
        buffers.check(self.graph.vertex_count())?;
        self.search_with(query, Some(buffers))
    }

    fn search_with(
        &mut self,
        query: &Query<'_>,
        buffers: Option<DeviceBuffers>,
    ) -> Result<Search<'_>> {
        let &first = query.sources.first().ok_or(Error::NoSources)?;
        let targets = query.targets.unwrap_or_default();
        let scope = self.prepare([query.sources, targets], &query.options)?;
        let plain = scope.search_from(&first);
        let request = Request {
            sources: &sorted_set(query.sources)?,
            targets: &sorted_set(targets)?,
            parents: query.parents || buffers.is_some_and(|buffers| buffers.parents.is_some()),
            nearest_sources: query.nearest_sources,
            strategy: match query.strategy {
                Strategy::Auto => plain.strategy,
                Strategy::BottomUp if !scope.has_in_edges => return Err(Error::InEdgesDropped),
                forced => forced,
            },
            buffers,
            ..plain
        };
        let vertex_count = self.graph.vertex_count();
        let (workspace, diagonals) = self.workspace_and_diagonals();
        Ok(Search {
            outcome: workspace.search(&request)?,
            workspace,
            vertex_count,
            diagonals,
            has_parents: request.parents,
            has_nearest_sources: request.nearest_sources,
            has_targets: query.targets.is_some(),
        })
    }

    /// The number of vertices that are neither a grid's blocked cells nor among `avoided`.
    pub(super) fn usable_count(&self, avoided: &[u32]) -> Result<u32> {
        let avoided = sorted_set(avoided)?;
        let Some(grid) = &self.graph.grid else {
            return Ok(self.graph.vertex_count() - avoided.len() as u32);
        };
        Ok(grid.open_count - avoided.iter().filter(|&&cell| grid.bit(cell)).count() as u32)
    }

    /// Checks a question's sources, targets and options, and has the workspace avoid what it does.
    pub(super) fn prepare<'a>(
        &mut self,
        ends: [&[u32]; 2],
        options: &'a Options<'_>,
    ) -> Result<Scope<'a>> {
        options.avoided.check(ends, self.graph.vertex_count())?;
        let scope = Scope {
            max_depth: options.max_depth,
            reverse: self.graph.follows_in_edges(options.reverse)?,
            has_in_edges: self.graph.has_in_edges(),
            cancel: options.cancel.as_ref(),
            memory_limit: self.graph.engine.allowance.device_bytes,
        };
        CancelToken::check(scope.cancel)?;
        self.avoided_arcs = options.avoided.arcs(&self.graph)?;
        self.workspace
            .avoid(options.avoided.vertices, &self.avoided_arcs)?;
        Ok(scope)
    }

    pub(super) fn workspace_and_diagonals(
        &mut self,
    ) -> (&mut (dyn Workspace + 'static), Option<Diagonals<'_>>) {
        let (grid, avoided_arcs) = (self.graph.diagonal_grid(), &self.avoided_arcs[..]);
        let diagonals = grid.map(|grid| Diagonals { grid, avoided_arcs });
        (&mut *self.workspace, diagonals)
    }
}

pub(super) fn sorted_set(vertices: &[u32]) -> Result<Cow<'_, [u32]>> {
    if vertices.is_sorted_by(|a, b| a < b) {
        return Ok(Cow::Borrowed(vertices));
    }
    let mut set = host_memory::copied(vertices)?;
    set.sort_unstable();
    set.dedup();
    Ok(Cow::Owned(set))
}
