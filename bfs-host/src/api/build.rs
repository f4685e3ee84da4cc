//! From edges to a graph that is ready to be searched, on the device where it fits.

use crate::engine::edges::Ends;
use crate::engine::gpu::runtime::stream::Stream;
use crate::engine::gpu::upload::build::{SortedIds, download_column};
use crate::engine::gpu::upload::graph::GpuGraph;
use crate::engine::gpu::{BuiltIds, Gpu};
use crate::graph::EdgeSource;
use crate::ids::NumberedEdges;
use crate::support::limits::check_vertex_count;
use crate::{Column, DeviceColumn, DeviceGraph, Direction, Edges, Engine, Graph};
use crate::{IdType, Ids, Result};
use std::cmp::Ordering;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

impl Engine {
    /// Numbers the ids of `edges` in ascending order, and builds the graph that
    /// [`Graph::from_columns`] would. This is the fastest way from edges to a first answer.
    ///
    /// A GPU numbers integers and sorts the edges itself, if that fits its memory, as
    /// [`MemoryPlan::for_edges`](crate::MemoryPlan::for_edges) tells. Otherwise the host does.
    ///
    /// ```
    /// use bfs_host::{Direction, Edges, Engine, Searcher};
    ///
    /// let edges = Edges::new(&[70i64, -5], &[9i64, 70], Direction::Directed);
    /// let built = Engine::auto(0).build(&edges)?;
    /// let source = built.vertex_of_integer(-5)?.unwrap();
    /// assert_eq!(Searcher::new(built.graph())?.run(source)?, [0, 2, 1]);
    /// assert_eq!(built.ids()?.integer(1), Some(9));
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Graph::from_columns`] and [`upload`](Self::upload), and if the columns are on a
    /// device and this is the CPU engine.
    pub fn build(&self, edges: &Edges<'_>) -> Result<Built> {
        let id_type = edges.check()?;
        let built = self.try_on_gpu(|gpu| gpu.build(edges, id_type, self.allowance))?;
        let (graph, ids) = match (built, edges.ends) {
            (Some((resident, ids)), _) => (self.holding_built(resident), ids),
            (None, Ends::Host(ends)) => self.number_on_host(ends, edges)?,
            (None, Ends::Rows(_)) => unreachable!("a reader numbers its own rows on the host"),
            (None, Ends::Device(ends)) => {
                let stream = Stream::new(&self.needed_gpu()?.device)?;
                let [sources, targets] = ends.map(|column| download_column(&stream, column));
                let ids = [sources?, targets?];
                self.number_on_host([0, 1].map(|end| typed(&ids[end], ends[end])), edges)?
            }
        };
        let (on_host, on_device) = match ids {
            BuiltIds::OnHost(ids) => (ids.declared(id_type).into(), None),
            BuiltIds::OnDevice(ids) => (OnceLock::new(), Some(ids)),
        };
        let id_type = on_host.get().map_or(id_type, Ids::id_type);
        let on_device = Mutex::new(on_device);
        let ids = Arc::new(Places { on_host, on_device });
        Ok(Built {
            graph,
            id_type,
            ids,
        })
    }

    /// As [`build`](Self::build), for edges between vertices that are already numbered from 0. The
    /// graph is that of [`Graph::from_edges`].
    ///
    /// ```
    /// use bfs_host::{Direction, Engine, Searcher};
    ///
    /// let uploaded = Engine::auto(0).upload_edges(3, &[[0, 1], [2, 1]], Direction::Undirected)?;
    /// assert_eq!(Searcher::new(&uploaded)?.run(0)?, [0, 1, 2]);
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Graph::from_edges`] and [`upload`](Self::upload).
    pub fn upload_edges(
        &self,
        vertex_count: u32,
        edges: &[[u32; 2]],
        direction: Direction,
    ) -> Result<DeviceGraph> {
        check_vertex_count(vertex_count.into())?;
        self.upload_source(vertex_count, edges, direction)
    }

    /// The units of `edges` must be edges.
    pub(crate) fn upload_source(
        &self,
        vertex_count: u32,
        edges: impl EdgeSource,
        direction: Direction,
    ) -> Result<DeviceGraph> {
        let allowance = self.allowance;
        match self.try_on_gpu(|gpu| gpu.upload_edges(vertex_count, &edges, direction, allowance))? {
            Some(resident) => Ok(self.holding_built(resident)),
            None => self.upload(&Graph::from_source(vertex_count, edges, direction)?),
        }
    }

    pub(super) fn holding_built(&self, lists: Arc<GpuGraph>) -> DeviceGraph {
        let layout = lists.layout;
        self.holding(lists, layout.vertices as u32, layout.direction)
    }

    fn number_on_host(
        &self,
        [sources, targets]: [Column<'_>; 2],
        edges: &Edges<'_>,
    ) -> Result<(DeviceGraph, BuiltIds)> {
        let (ids, numbered) = NumberedEdges::new(sources, targets, edges.vertices)?;
        let graph = self.upload_source(ids.len(), numbered, edges.direction)?;
        Ok((graph, BuiltIds::OnHost(ids)))
    }

    /// `None` if the host is to do the work. If the GPU is at fault, the upload will say so.
    pub(super) fn try_on_gpu<T>(
        &self,
        work: impl FnOnce(&Gpu) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        match self.gpu.as_deref().map_or(Ok(None), work) {
            Err(_) if self.falls_back => Ok(None),
            outcome => outcome,
        }
    }
}

fn typed(ids: &[u64], column: DeviceColumn) -> Column<'_> {
    match column.id_type {
        IdType::Unsigned(64) => Column::U64(ids),
        _ => Column::I64(bytemuck::cast_slice(ids)),
    }
}

/// A graph that is ready to be searched, and the ids of its vertices. Clones share both.
///
/// If the columns were on the device, the ids stay there until [`ids`](Self::ids) asks for them.
#[derive(Clone, Debug)]
pub struct Built {
    graph: DeviceGraph,
    id_type: IdType,
    ids: Arc<Places>,
}

/// Exactly one has the ids, but for a moment under the lock.
#[derive(Debug)]
struct Places {
    on_host: OnceLock<Ids>,
    on_device: Mutex<Option<SortedIds>>,
}

impl Built {
    /// The graph, whose vertices are numbered in the order of their ids.
    pub fn graph(&self) -> &DeviceGraph {
        &self.graph
    }

    /// The type that holds all the columns' ids.
    pub fn id_type(&self) -> IdType {
        self.id_type
    }

    /// Translates between ids and vertex numbers. The first call may move the ids to the host.
    ///
    /// # Errors
    ///
    /// If host memory runs out, or the driver fails.
    pub fn ids(&self) -> Result<&Ids> {
        let Places { on_host, on_device } = &*self.ids;
        if on_host.get().is_none() {
            let mut on_device = on_device.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(ids) = on_device.as_ref() {
                let ids = ids.download()?.declared(self.id_type);
                on_host.get_or_init(|| ids);
                *on_device = None;
            }
        }
        Ok(on_host.wait())
    }

    /// As [`Ids::vertex_of_integer`], but ids that are on the device stay there.
    ///
    /// # Errors
    ///
    /// If the driver fails.
    pub fn vertex_of_integer(&self, id: impl Into<i128>) -> Result<Option<u32>> {
        let (id, Places { on_host, on_device }) = (id.into(), &*self.ids);
        let on_device = on_device.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(ids) = on_device.as_ref() else {
            return Ok(on_host.wait().vertex_of_integer(id));
        };
        let (mut low, mut high) = (0, ids.len());
        while low < high {
            let middle = low.midpoint(high);
            match ids.get(middle)?.cmp(&id) {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return Ok(Some(middle)),
            }
        }
        Ok(None)
    }
}
