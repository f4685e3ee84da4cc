//! Runs queries on an uploaded graph.

use super::device_array::Spares;
use super::levels;
use crate::engine::avoided::Avoided;
use crate::engine::backend::{BatchRequest, Request, Workspace};
use crate::graph::diagonals;
use crate::support::host_memory;
use crate::{
    Batch, CancelToken, DeviceBuffers, DeviceGraph, Error, Query, Result, Search, Strategy,
    Summary, UNREACHED,
};
use std::borrow::Cow;
use std::ffi::c_void;
use std::ops::ControlFlow;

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
#[derive(Debug)]
pub struct Searcher {
    pub(super) workspace: Box<dyn Workspace>,
    pub(super) graph: DeviceGraph,
    pub(super) spares: Spares,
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
            spares: Spares::new(),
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
        let vertex_count = self.graph.vertex_count();
        query.check(vertex_count)?;
        self.avoid(query.options.avoided)?;
        let has_in_edges = self.graph.has_in_edges();
        let strategy = match query.strategy {
            Strategy::BottomUp if !has_in_edges => return Err(Error::InEdgesDropped),
            _ if !has_in_edges => Strategy::TopDown,
            strategy => strategy,
        };
        let request = Request {
            sources: &sorted_set(query.sources)?,
            targets: &sorted_set(query.targets.unwrap_or_default())?,
            parents: query.parents || buffers.is_some_and(|buffers| buffers.parents.is_some()),
            nearest_sources: query.nearest_sources,
            max_depth: query.options.max_depth,
            reverse: self.graph.follows_in_edges(query.options.reverse)?,
            strategy,
            cancel: query.options.cancel.as_ref(),
            buffers,
        };
        CancelToken::check(request.cancel)?;
        Ok(Search {
            outcome: self.workspace.search(&request)?,
            workspace: &mut *self.workspace,
            vertex_count,
            diagonal_grid: self.graph.diagonal_grid(),
            has_parents: request.parents,
            has_nearest_sources: request.nearest_sources,
            has_targets: query.targets.is_some(),
        })
    }

    /// Runs one search for each source of `batch`, many at a time, in memory that does not grow
    /// with their number. `each` gets the results in the order asked, until it breaks.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search). All sources are checked before the first search. A batch
    /// with no source is not an error.
    pub fn batch(
        &mut self,
        batch: &Batch<'_>,
        mut each: impl FnMut(&Summary<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        let vertex_count = self.graph.vertex_count();
        self.prepare([batch.sources, &[]], batch.options.avoided)?;
        let request = BatchRequest {
            memory_limit: self.graph.memory_limit,
            sources: batch.sources,
            depths: batch.depths,
            max_depth: batch.options.max_depth,
            reverse: self.graph.follows_in_edges(batch.options.reverse)?,
            cancel: batch.options.cancel.as_ref(),
        };
        CancelToken::check(request.cancel)?;
        if batch.sources.is_empty() {
            return Ok(());
        }
        let usable_count = self.usable_count(batch.options.avoided.vertices)?;
        // Engines finish many searches at once; a cancelled batch reports no more of them.
        let (mut sources, mut cancelled) = (batch.sources.iter(), Ok(()));
        let mut report = |level_sizes: &[u32], depths: Option<&[u32]>, vertices: Option<&[u32]>| {
            cancelled = CancelToken::check(request.cancel);
            match sources.next() {
                Some(&source) if cancelled.is_ok() => each(&Summary {
                    source,
                    usable_count,
                    level_sizes,
                    depths,
                    vertices,
                }),
                _ => ControlFlow::Break(()),
            }
        };
        if !batch.levels {
            self.workspace.batch(&request, &mut |level_sizes, depths| {
                report(level_sizes, depths, None)
            })?;
            return cancelled;
        }
        let all_unreached = || host_memory::filled(vertex_count as usize, UNREACHED);
        let mut depths = batch.depths.then(all_unreached).transpose()?;
        self.workspace
            .batch_levels(&request, &mut |level_sizes, vertices| {
                let (Some(depths), Some(reached)) = (&mut depths, vertices) else {
                    return report(level_sizes, None, vertices);
                };
                for (level, depth) in levels::split(reached, level_sizes).zip(0..) {
                    level
                        .iter()
                        .for_each(|&vertex| depths[vertex as usize] = depth);
                }
                let flow = report(level_sizes, Some(depths), vertices);
                reached
                    .iter()
                    .for_each(|&vertex| depths[vertex as usize] = UNREACHED);
                flow
            })?;
        cancelled
    }

    /// The number of vertices that are neither a grid's blocked cells nor among `avoided`.
    pub(super) fn usable_count(&self, avoided: &[u32]) -> Result<u32> {
        let avoided = sorted_set(avoided)?;
        let Some(grid) = &self.graph.grid else {
            return Ok(self.graph.vertex_count() - avoided.len() as u32);
        };
        let open: u32 = grid.words().iter().map(|word| word.count_ones()).sum();
        Ok(open - avoided.iter().filter(|&&cell| grid.bit(cell)).count() as u32)
    }

    /// Checks a question's sources and targets, and has the workspace avoid what it does.
    pub(super) fn prepare(&mut self, ends: [&[u32]; 2], avoided: Avoided<'_>) -> Result<()> {
        avoided.check(ends, self.graph.vertex_count())?;
        self.avoid(avoided)
    }

    fn avoid(&mut self, avoided: Avoided<'_>) -> Result<()> {
        let Some(grid) = self.graph.diagonal_grid() else {
            return self.workspace.avoid(avoided);
        };
        let cut_corners = avoided
            .vertices
            .iter()
            .flat_map(|&cell| diagonals::moves_past(grid, cell));
        let mut edges = Vec::new();
        for edge in avoided.edges.iter().copied().chain(cut_corners) {
            host_memory::reserve(&mut edges, 1)?;
            edges.push(edge);
        }
        self.workspace.avoid(Avoided {
            edges: &edges,
            ..avoided
        })
    }
}

fn sorted_set(vertices: &[u32]) -> Result<Cow<'_, [u32]>> {
    if vertices.is_sorted_by(|a, b| a < b) {
        return Ok(Cow::Borrowed(vertices));
    }
    let mut set = host_memory::copied(vertices)?;
    set.sort_unstable();
    set.dedup();
    Ok(Cow::Owned(set))
}
