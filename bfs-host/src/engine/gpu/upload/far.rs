//! Uploads a graph whose lists stay partly in host memory.

use super::degrees::MeasuredLists;
use super::graph::GpuGraph;
use super::lists::Lists;
use crate::engine::allowance::Allowance;
use crate::engine::gpu::plan::indexes::Indexes;
use crate::engine::gpu::plan::layout::DeviceLayout;
use crate::engine::gpu::runtime::stream::Stream;
use crate::graph::Form;
use crate::{Direction, Error, Graph, Result};

/// The lists would take all that is free. They leave an eighth, up to this much, for the driver's
/// rounding, the kernels' code and the card's other users.
const SPARE_BYTES: u64 = 256 << 20;

impl GpuGraph {
    /// Tries `on_device` if the graph fits there with its in-edges, and otherwise host memory if
    /// that is allowed. The last resort is `on_device` without in-edges.
    pub fn anywhere(
        stream: &Stream,
        layout: DeviceLayout,
        graph: &Graph<'_>,
        allowance: Allowance,
        on_device: impl Fn() -> Result<Self>,
    ) -> Result<Self> {
        if !allowance.uses_host {
            return on_device();
        }
        let room = stream.device().free_bytes()?.min(allowance.device_bytes);
        if layout.plan(true, Indexes::NONE).total_bytes() <= room {
            match on_device() {
                Err(Error::OutOfDeviceMemory { .. }) => {}
                other => return other,
            }
        }
        match Self::with_far_lists(stream, layout, graph, allowance) {
            Err(Error::OutOfDeviceMemory { .. } | Error::OutOfHostMemory { .. })
                if layout.plan(false, Indexes::NONE).total_bytes() <= room =>
            {
                on_device()
            }
            other => other,
        }
    }

    fn with_far_lists(
        stream: &Stream,
        layout: DeviceLayout,
        graph: &Graph<'_>,
        allowance: Allowance,
    ) -> Result<Self> {
        let free = stream.device().free_bytes()?;
        let room = free.min(allowance.device_bytes);
        let needed = layout.plan_all_far().total_bytes();
        if needed > room {
            return Err(Error::OutOfDeviceMemory { needed, free: room });
        }
        // Scattered writes across the bus are slow, so the host finds the in-edges. It drops repeats
        // and loops from them, and the two sides must agree.
        let forward = match layout.direction == Direction::Directed {
            true => graph.to_canonical_csr()?,
            false => graph.clone(),
        };
        let layout = DeviceLayout {
            arcs: forward.arc_count(),
            ..layout
        };
        let budget = room.min(free - SPARE_BYTES.min(free / 8));
        let granule = stream
            .device()
            .split_granule()
            .filter(|_| layout.tuning.partly_far != 0);
        let place = |granule| Self::shared_out(stream, layout, &forward, budget, granule);
        let placed = match place(granule) {
            // The far part of a split list is bound to one NUMA node, and a whole list to none.
            Err(Error::OutOfHostMemory {
                page_locked: true, ..
            }) if granule.is_some() => place(None),
            other => other,
        };
        Ok(Self {
            arc_count: graph.arc_count(),
            ..placed?
        })
    }

    fn shared_out(
        stream: &Stream,
        layout: DeviceLayout,
        forward: &Graph<'_>,
        budget: u64,
        granule: Option<u64>,
    ) -> Result<Self> {
        let (layout, indexes) = layout.share_out(layout.indexes_for(forward), budget, granule);

        let upload = |graph: &Graph<'_>, far_arcs| {
            let Form::Csr(csr) = graph.form() else {
                unreachable!("a grid has no lists to leave behind");
            };
            let lists = Lists::upload_split(stream, csr, layout.wide_offsets, far_arcs, granule)?;
            MeasuredLists::new(stream, &layout, lists)
        };
        let mut sides = vec![upload(forward, layout.far_arcs[0])?];
        if layout.direction == Direction::Directed {
            sides.push(upload(&forward.transposed()?, layout.far_arcs[1])?);
        }
        Self::of_sides(stream, layout, sides, indexes, layout.arcs)
    }
}
