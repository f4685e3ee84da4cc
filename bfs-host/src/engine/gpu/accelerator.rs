//! The GPU as a back end: it takes a graph in each of the forms that it may come in.

use super::plan::build_memory::lists_peak_bytes;
use super::plan::indexes::Indexes;
use super::plan::layout::DeviceLayout;
use super::plan::tuning::Tuning;
use super::runtime::device::Device;
use super::runtime::stream::Stream;
use super::search::searcher::GpuSearcher;
use super::upload::budget::Budget;
use super::upload::build::{self, SortedIds};
use super::upload::graph::{DeviceForm, GpuGraph, unless_full};
use super::upload::lists::Lists;
use crate::engine::allowance::Allowance;
use crate::engine::backend::{Resident, Workspace};
use crate::engine::edges::Ends;
use crate::graph::{EdgeSource, Form};
use crate::{DeviceCsr, Direction, Edges, Error, Graph, IdType, Ids, MemoryPlan, Result};
use std::sync::Arc;

/// Each upload fails unless the graph and one searcher fit in what is allowed, and in the memory that
/// is free.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub device: Arc<dyn Device>,
    pub tuning: Tuning,
}

/// Where a build leaves the ids.
pub enum BuiltIds {
    OnHost(Ids),
    OnDevice(SortedIds),
}

impl Gpu {
    pub fn new(device: Arc<dyn Device>) -> Self {
        Self {
            device,
            tuning: Tuning::default(),
        }
    }

    /// The bytes that an upload may use. Fails if `needed` is more.
    fn budget(&self, needed: u64, memory_limit: u64) -> Result<u64> {
        let free = self.device.free_bytes()?.min(memory_limit);
        if needed > free {
            return Err(Error::OutOfDeviceMemory { needed, free });
        }
        Ok(free)
    }

    /// The graph of lists that were built on the device. Where host memory is allowed, it is better
    /// to use that than to do without the in-edges, so then they must fit.
    fn finish(
        &self,
        stream: &Stream,
        lists: Lists,
        direction: Direction,
        budget: &Budget,
        allowance: Allowance,
    ) -> Result<Arc<GpuGraph>> {
        let (vertices, arcs) = (lists.vertex_count(), lists.arc_count());
        let layout = DeviceLayout::of_lists(vertices, arcs, direction, self.tuning);
        let (building_bytes, held) = (budget.peak.get(), budget.held.get());
        let least = layout.plan(allowance.uses_host, Indexes::NONE);
        budget.check(least.total_bytes())?;
        let mut graph = GpuGraph::of_lists(stream, layout, lists, budget.left())?;
        graph.memory.building_bytes = building_bytes;
        graph.memory.graph_bytes += held;
        graph.memory.peak_bytes = budget.peak.get().max(graph.memory.peak_bytes + held);
        Ok(Arc::new(graph))
    }

    pub fn upload(&self, graph: &Graph<'_>, allowance: Allowance) -> Result<Arc<dyn Resident>> {
        let stream = Stream::new(&self.device)?;
        let layout = DeviceLayout::of(graph, self.tuning);
        let budget = || self.budget(least_bytes(&layout), allowance.device_bytes);
        Ok(Arc::new(match graph.form() {
            Form::Grid(grid) => {
                budget()?;
                GpuGraph::of_grid(&stream, layout, grid, graph.arc_count())?
            }
            Form::Csr(csr) => GpuGraph::anywhere(&stream, layout, graph, allowance, || {
                let budget = budget()?;
                let lists = Lists::upload(&stream, csr, layout.wide_offsets)?;
                GpuGraph::of_lists(&stream, layout, lists, budget)
            })?,
        }))
    }

    /// `None` if the host has to build the lists. `vertex_count` is within its limit. The units of
    /// `edges` are edges, whose ends have not been checked.
    pub fn upload_edges(
        &self,
        vertex_count: u32,
        edges: &dyn EdgeSource,
        direction: Direction,
        allowance: Allowance,
    ) -> Result<Option<Arc<GpuGraph>>> {
        // The host need not build lists whose vertices alone are too many.
        let no_arcs = DeviceLayout::of_lists(vertex_count, 0, direction, self.tuning);
        let budget = Budget::new(self.budget(least_bytes(&no_arcs), allowance.device_bytes)?);
        let stream = Stream::new(&self.device)?;
        let (len, wide) = (edges.unit_count(), self.tuning.wide_offsets != 0);
        let needed = lists_peak_bytes(vertex_count.into(), direction.arcs(len), 8 * len);
        let lists = (budget.check(needed))
            .and_then(|()| build::from_edges(&stream, vertex_count, edges, direction, wide));
        let finish = |lists| self.finish(&stream, lists, direction, &budget, allowance);
        unless_full(lists.and_then(finish))
    }

    /// `None` if the host has to number the ids. Checking `edges` has given `id_type`.
    pub fn build(
        &self,
        edges: &Edges<'_>,
        id_type: IdType,
        allowance: Allowance,
    ) -> Result<Option<(Arc<GpuGraph>, BuiltIds)>> {
        let stream = Stream::new(&self.device)?;
        let budget = &Budget::new(self.budget(0, allowance.device_bytes)?);
        let build = || {
            let built = build::from_columns(&stream, edges, id_type, self.tuning, budget)?;
            let Some((lists, ids)) = built else {
                return Ok(None);
            };
            let (held, kept) = match edges.ends {
                Ends::Device(_) => (ids.device_bytes(), BuiltIds::OnDevice(ids)),
                _ => (0, BuiltIds::OnHost({ ids }.download()?)),
            };
            budget.held.set(held);
            let graph = self.finish(&stream, lists, edges.direction, budget, allowance)?;
            Ok(Some((graph, kept)))
        };
        Ok(unless_full(build())?.flatten())
    }

    /// The caller has checked the counts and the alignment, and promises what `Engine::borrow_csr` asks.
    pub unsafe fn borrow_csr(&self, csr: DeviceCsr, memory_limit: u64) -> Result<GpuGraph> {
        let (vertex_count, arc_count, direction) = (csr.vertex_count, csr.arc_count, csr.direction);
        let layout = DeviceLayout {
            wide_offsets: csr.wide_offsets,
            is_borrowed: true,
            ..DeviceLayout::of_lists(vertex_count, arc_count, direction, self.tuning)
        };
        let budget = self.budget(least_bytes(&layout), memory_limit)?;
        let stream = Stream::new(&self.device)?;
        // SAFETY: the caller keeps the arrays alive and unchanged, and they are validated next.
        let lists = unsafe { Lists::borrow(csr) };
        build::validate(&stream, &lists, direction)?;
        GpuGraph::of_lists(&stream, layout, lists, budget)
    }
}

fn least_bytes(layout: &DeviceLayout) -> u64 {
    layout.plan(false, Indexes::NONE).total_bytes()
}

impl GpuGraph {
    /// It is not a grid.
    pub fn out_lists(&self) -> &Lists {
        match &self.arcs {
            DeviceForm::Lists { sides, .. } => &sides[0].lists,
            DeviceForm::Grid { .. } => unreachable!("a grid keeps its cells on the host"),
        }
    }
}

impl Resident for GpuGraph {
    fn has_in_edges(&self) -> bool {
        GpuGraph::has_in_edges(self)
    }

    fn arc_count(&self) -> u64 {
        self.arc_count
    }

    fn memory(&self) -> Option<MemoryPlan> {
        Some(self.memory)
    }

    fn download(&self) -> Result<Graph<'static>> {
        let csr = self.out_lists().download(&Stream::new(&self.device)?)?;
        Ok(Graph::from_valid_csr(csr, self.layout.direction))
    }

    fn workspace(self: Arc<Self>, stream: Option<usize>) -> Result<Box<dyn Workspace>> {
        Ok(Box::new(GpuSearcher::new(self, stream)?))
    }
}
