//! Launches a kernel that passes over the arcs of some of the graph's vertices.

use crate::Result;
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::gpu::upload::build::steps::launch;
use bfs_kernels::questions::ArcPass;
use bfs_kernels::{Array, Kernel};

/// Makes both launches of an [`ArcPass`]. `hub_count` is a spare word.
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
    let pass = |vertex_count| ArcPass {
        hubs: searcher.workspace.hub_queue(0),
        hub_count,
        hub_degree: layout.hub_degree(),
        vertex_count,
    };
    // SAFETY: the searcher's virtual queue has room for every vertex above that degree.
    unsafe {
        stream.fill(hub_count, 0)?;
        launch(
            stream,
            layout.vertices,
            params(pass(layout.vertices as u32)),
        )?;
        launch(stream, layout.arcs, params(pass(0)))
    }
}
