//! A file's graph that a GPU has built, and whose lists the host gets only if it asks.

use crate::engine::edges::Ends;
use crate::engine::gpu::runtime::stream::Stream;
use crate::engine::gpu::upload::graph::{GpuGraph, unless_full};
use crate::engine::gpu::{BuiltIds, Gpu};
use crate::graph::EdgeSource;
use crate::{Column, DeviceGraph, Direction, Edges, Engine, Graph, Ids, Result};
use std::cmp::Reverse;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct OnCard {
    pub graph: DeviceGraph,
    resident: Arc<GpuGraph>,
}

impl OnCard {
    /// The GPU's part of [`Engine::build`], for `rows` in which sources and targets take turns.
    /// `None` if the host is to number them.
    pub fn of_ids(
        engine: &Engine,
        rows: Column<'_>,
        direction: Direction,
    ) -> Result<Option<(Self, Ids)>> {
        let edges = Edges::of(Ends::Rows(rows), direction);
        match engine.try_on_gpu(|gpu| gpu.build(&edges, edges.check()?, engine.allowance))? {
            Some((resident, BuiltIds::OnHost(ids))) => Ok(Some((Self::new(engine, resident), ids))),
            _ => Ok(None),
        }
    }

    /// The same for [`Engine::upload_edges`]. `None` if the host is to sort them.
    pub fn of_vertices(
        engine: &Engine,
        count: u32,
        edges: &dyn EdgeSource,
        direction: Direction,
    ) -> Result<Option<Self>> {
        let upload = |gpu: &Gpu| gpu.upload_edges(count, edges, direction, engine.allowance);
        let resident = unless_full(engine.try_on_gpu(upload))?.flatten();
        Ok(resident.map(|resident| Self::new(engine, resident)))
    }

    fn new(engine: &Engine, resident: Arc<GpuGraph>) -> Self {
        let graph = engine.holding_built(resident.clone());
        Self { graph, resident }
    }

    /// The lists, in the order that the GPU's indexes have given them.
    pub fn download(&self) -> Result<Graph<'static>> {
        self.graph.download()
    }

    /// As [`Graph::hub`], from the offsets alone.
    pub fn hub(&self) -> Result<Option<u32>> {
        let stream = Stream::new(&self.resident.device)?;
        let offsets = self.resident.out_lists().download_offsets(&stream)?;
        let degree = |vertex: usize| offsets.get(vertex + 1) - offsets.get(vertex);
        Ok((0..self.graph.vertex_count()).min_by_key(|&vertex| Reverse(degree(vertex as usize))))
    }
}
