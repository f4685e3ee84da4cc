//! Launches a kernel that passes over the arcs of some of the graph's vertices.

use crate::Result;
use crate::engine::gpu::runtime::launch::{arcs_per_launch, launch};
use crate::engine::gpu::search::searcher::GpuSearcher;
use bfs_kernels::questions::ArcPass;
use bfs_kernels::{Array, Kernel};

/// Makes the launches of an [`ArcPass`]. `hub_count` is a spare word.
///
/// # Safety
///
/// It and the arrays in `params` must be live until the work is done.
pub unsafe fn launch_pass<K: Kernel>(
    searcher: &GpuSearcher,
    hub_count: Array<u64>,
    params: impl Fn(ArcPass) -> K,
) -> Result<()> {
    let (stream, layout) = (&searcher.stream, &searcher.graph.layout);
    let pass = |first_vertex: u64, vertex_count: u64| {
        params(ArcPass {
            hubs: searcher.workspace.hub_queue(0),
            hub_count,
            hub_degree: layout.hub_degree().into(),
            first_vertex: first_vertex as u32,
            vertex_count: vertex_count as u32,
        })
    };
    let part = arcs_per_launch(stream).div_ceil(layout.mean_degree().max(1));
    // SAFETY: the searcher's virtual queue has room for every vertex above that degree.
    unsafe {
        stream.fill(hub_count, 0)?;
        for first in (0..layout.vertices).step_by(part as usize) {
            let count = part.min(layout.vertices - first);
            launch(stream, count, pass(first, count))?;
        }
        launch(stream, layout.arcs, pass(0, 0))
    }
}
