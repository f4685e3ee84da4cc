//! Measures the degrees of lists on the device.

use super::lists::Lists;
use crate::Result;
use crate::engine::gpu::plan::layout::DeviceLayout;
use crate::engine::gpu::runtime::launch::launch_everywhere;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use bfs_kernels::Array;
use bfs_kernels::index::Survey;

/// The lists of one direction, and what was measured of them.
#[derive(Debug)]
pub struct MeasuredLists {
    pub lists: Lists,
    pub degrees: Degrees,
    /// About the lowest degree such that the virtual queue has room for all vertices above it.
    pub hub_degree: u32,
}

/// What one direction's degrees are like.
#[derive(Clone, Copy, Debug)]
pub struct Degrees {
    /// Vertices that have an arc.
    pub nonempty: u32,
    pub highest: u32,
    /// The vertices above [`DeviceLayout::high_degree`], and their arcs.
    pub high_vertices: u64,
    pub high_arcs: u64,
}

impl MeasuredLists {
    pub fn new(stream: &Stream, layout: &DeviceLayout, lists: Lists) -> Result<Self> {
        let above = |degree| survey(stream, layout, &lists, degree, Array::ABSENT);
        let (degrees, assured) = (above(layout.high_degree())?, layout.hub_degree());
        let mut hub_degree = layout.lowest_hub_degree(lists.arc_count());
        // If the longest lists are hardly longer, it is better not to look for hubs at all.
        if degrees.highest <= assured.min(2 * hub_degree) {
            hub_degree = hub_degree.max(degrees.highest);
        }
        while hub_degree < degrees.highest.min(assured)
            && above(hub_degree.into())?.high_vertices > layout.hub_capacity()
        {
            hub_degree = assured.min(hub_degree + hub_degree.div_ceil(2));
        }
        Ok(Self {
            lists,
            degrees,
            hub_degree,
        })
    }
}

/// Also marks the vertices that have an arc in `nonempty`, if it is present.
pub(super) fn survey(
    stream: &Stream,
    layout: &DeviceLayout,
    lists: &Lists,
    high_degree: u64,
    nonempty: Array<u32>,
) -> Result<Degrees> {
    let totals = Buffer::<u64>::new(stream.device(), 4)?;
    let params = Survey {
        offsets: lists.csr().offsets,
        vertex_count: layout.vertices,
        nonempty,
        high_degree,
        totals: totals.array(),
    };
    let mut read = [0; 4];
    // SAFETY: the lists are valid, `nonempty` is absent or a whole bitmap, and `read` waits.
    unsafe {
        stream.fill(totals.array(), 0)?;
        launch_everywhere(stream, &params)?;
        stream.read(&mut read, totals.array())?;
    }
    Ok(Degrees {
        nonempty: read[0] as u32,
        highest: read[1] as u32,
        high_arcs: read[2],
        high_vertices: read[3],
    })
}
