//! Measures the degrees of lists on the device.

use super::lists::Lists;
use crate::Result;
use crate::engine::gpu::plan::layout::DeviceLayout;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use bfs_kernels::index::Survey;
use bfs_kernels::{Array, Kernel};

const BLOCK_THREADS: u32 = 256;

/// The lists of one direction, and what was measured of them.
#[derive(Debug)]
pub struct MeasuredLists {
    pub lists: Lists,
    pub degrees: Degrees,
}

/// What one direction's degrees are like.
#[derive(Clone, Copy, Debug)]
pub struct Degrees {
    /// Vertices that have an arc.
    pub nonempty: u32,
    pub highest: u32,
    /// The arcs of the vertices above [`DeviceLayout::high_degree`].
    pub high_arcs: u64,
}

impl Degrees {
    pub fn of(stream: &Stream, layout: &DeviceLayout, lists: &Lists) -> Result<Self> {
        survey(stream, layout, lists, Array::ABSENT)
    }
}

/// Also marks the vertices that have an arc in `nonempty`, if it is present.
pub(super) fn survey(
    stream: &Stream,
    layout: &DeviceLayout,
    lists: &Lists,
    nonempty: Array<u32>,
) -> Result<Degrees> {
    let totals = Buffer::<u64>::new(stream.device(), 3)?;
    let params = Survey {
        offsets: lists.csr().offsets,
        vertex_count: layout.vertices,
        nonempty,
        high_degree: layout.high_degree(),
        totals: totals.array(),
    };
    let mut read = [0; 3];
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
    })
}

/// # Safety
///
/// As for [`Stream::launch`].
pub(super) unsafe fn launch_everywhere<K: Kernel>(stream: &Stream, params: &K) -> Result<()> {
    // SAFETY: the caller vouches for the parameters, and these kernels take any grid.
    unsafe { stream.launch(params, stream.full_grid::<K>(BLOCK_THREADS, 0)?) }
}
