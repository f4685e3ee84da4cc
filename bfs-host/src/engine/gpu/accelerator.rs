//! The GPU as a back end: it takes a graph in each of the forms that it may come in.

use super::plan::build_memory::from_edges_temporary_bytes;
use super::plan::indexes::Indexes;
use super::plan::layout::DeviceLayout;
use super::plan::tuning::Tuning;
use super::runtime::device::Device;
use super::runtime::stream::{Buffer, Stream};
use super::search::searcher::GpuSearcher;
use super::upload::build;
use super::upload::graph::GpuGraph;
use super::upload::lists::Lists;
use crate::engine::allowance::Allowance;
use crate::engine::backend::{Accelerator, Allocation, Resident, Workspace};
use crate::graph::Form;
use crate::{DeviceCsr, Direction, Error, Graph, MemoryPlan, Result};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Gpu {
    pub device: Arc<dyn Device>,
    pub tuning: Tuning,
}

impl Gpu {
    pub fn new(device: Arc<dyn Device>) -> Self {
        Self {
            device,
            tuning: Tuning::default(),
        }
    }

    /// The GPU that `accelerator` is.
    #[cfg(feature = "internals")]
    pub(crate) fn of(accelerator: Option<&dyn Accelerator>) -> Option<&Self> {
        (accelerator? as &dyn std::any::Any).downcast_ref()
    }

    /// The bytes that an upload may use. Fails if `needed` is more.
    fn budget(&self, needed: u64, memory_limit: u64) -> Result<u64> {
        let free = self.device.free_bytes()?.min(memory_limit);
        if needed > free {
            return Err(Error::OutOfDeviceMemory { needed, free });
        }
        Ok(free)
    }
}

fn least_bytes(layout: &DeviceLayout) -> u64 {
    layout.plan(false, Indexes::NONE).total_bytes()
}

impl Accelerator for Gpu {
    fn warm_up(&self) -> Result<()> {
        self.device.compile_all()
    }

    fn wait_until_idle(&self) -> Result<()> {
        self.device.wait_until_idle()
    }

    fn upload(&self, graph: &Graph<'_>, allowance: Allowance) -> Result<Arc<dyn Resident>> {
        let (stream, layout) = (
            Stream::new(&self.device)?,
            DeviceLayout::of(graph, self.tuning),
        );
        let budget = || self.budget(least_bytes(&layout), allowance.device_bytes);
        Ok(Arc::new(match graph.form() {
            Form::Grid(grid) => {
                budget()?;
                GpuGraph::of_grid(&stream, layout, grid, graph.arc_count())?
            }
            Form::Csr(csr) => GpuGraph::anywhere(&stream, layout, graph, allowance, || {
                let budget = budget()?;
                let lists = Lists::upload(&stream, csr, layout.wide_offsets)?;
                GpuGraph::of_lists(&stream, layout, lists, budget, 0)
            })?,
        }))
    }

    fn upload_edges(
        &self,
        vertex_count: u32,
        edges: &[[u32; 2]],
        direction: Direction,
        allowance: Allowance,
    ) -> Result<Arc<dyn Resident>> {
        let (stream, wide) = (Stream::new(&self.device)?, self.tuning.wide_offsets != 0);
        let most_arcs = edges.len() as u64
            * if direction == Direction::Undirected {
                2
            } else {
                1
            };
        let largest = DeviceLayout::of_lists(vertex_count, most_arcs, direction, self.tuning);
        let building = largest.lists_bytes() + from_edges_temporary_bytes(vertex_count, most_arcs);
        let (limit, whole) = (allowance.device_bytes, largest.plan(true, Indexes::NONE));
        if allowance.uses_host && building.max(whole.total_bytes()) > self.budget(0, limit)? {
            // The host builds the lists, unless not even their vertices would fit.
            let no_arcs = DeviceLayout::of_lists(vertex_count, 0, direction, self.tuning);
            self.budget(least_bytes(&no_arcs), limit)?;
            return self.upload(
                &Graph::from_source(vertex_count, edges, direction)?,
                allowance,
            );
        }
        let budget = self.budget(building, limit)?;
        let lists = build::from_edges(&stream, vertex_count, edges, direction, wide)?;
        let layout = DeviceLayout {
            wide_offsets: lists.is_wide(),
            ..DeviceLayout::of_lists(vertex_count, lists.arc_count(), direction, self.tuning)
        };
        if least_bytes(&layout) > budget {
            return Err(Error::OutOfDeviceMemory {
                needed: least_bytes(&layout),
                free: budget,
            });
        }
        Ok(Arc::new(GpuGraph::of_lists(
            &stream, layout, lists, budget, building,
        )?))
    }

    unsafe fn borrow_csr(&self, csr: DeviceCsr, memory_limit: u64) -> Result<Arc<dyn Resident>> {
        let DeviceCsr {
            vertex_count,
            arc_count,
            offsets,
            targets,
            direction,
            wide_offsets,
        } = csr;
        let layout = DeviceLayout {
            wide_offsets,
            is_borrowed: true,
            ..DeviceLayout::of_lists(vertex_count, arc_count, direction, self.tuning)
        };
        let budget = self.budget(least_bytes(&layout), memory_limit)?;
        let stream = Stream::new(&self.device)?;
        // SAFETY: the caller keeps the arrays alive and unchanged, and they are validated next.
        let lists =
            unsafe { Lists::borrow(vertex_count, arc_count, offsets, targets, wide_offsets) };
        build::validate(&stream, &lists, direction)?;
        Ok(Arc::new(GpuGraph::of_lists(
            &stream, layout, lists, budget, 0,
        )?))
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

    fn workspace(self: Arc<Self>, stream: Option<usize>) -> Result<Box<dyn Workspace>> {
        Ok(Box::new(GpuSearcher::new(self, stream)?))
    }

    fn allocate_labels(&self) -> Result<Box<dyn Allocation>> {
        Ok(Box::new(Buffer::<u32>::new(
            &self.device,
            self.layout.vertices,
        )?))
    }
}
