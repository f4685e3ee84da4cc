//! All the shortest paths of a pair: a search from each end, and a pass that keeps the arcs on
//! which the two agree.

use super::arc_pass::launch_pass;
use crate::engine::backend::{Label, Request, Scope};
use crate::engine::gpu::runtime::launch::read_one;
use crate::engine::gpu::runtime::stream::Mapped;
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::gpu::upload::sides::with_sides;
use crate::support::host_memory;
use crate::{Direction, Result};
use bfs_kernels::Array;
use bfs_kernels::questions::TracePaths;

pub fn arcs(
    searcher: &mut GpuSearcher,
    scope: Scope<'_>,
    [source, target]: [u32; 2],
) -> Result<Vec<[u32; 2]>> {
    let outcome = searcher.run(&Request {
        targets: &[target],
        ..scope.search_from(&source)
    })?;
    if outcome.target.is_none() {
        return Ok(Vec::new());
    }
    let length = outcome.level_sizes.len() as u32 - 1;
    let depths = searcher.results().array(Label::Depth);
    let from_source = searcher.spare_labels();
    // SAFETY: both are the searcher's labels.
    unsafe { searcher.stream.copy(from_source, depths)? };
    searcher.run(&Request {
        max_depth: length,
        reverse: searcher.graph.layout.direction == Direction::Directed,
        ..scope.search_from(&target)
    })?;
    trace(searcher, [from_source, depths], length)
}

/// The arcs on the paths, in any order and with repeats.
fn trace(
    searcher: &GpuSearcher,
    [from_source, to_target]: [Array<u32>; 2],
    length: u32,
) -> Result<Vec<[u32; 2]>> {
    let stream = &searcher.stream;
    let spare = searcher.workspace.spare_words().cast::<u64>();
    let [hub_count, count] = [0, 1].map(|index| spare.slice(index, 1));
    // SAFETY: the arrays are the searcher's and its graph's, or outlive the wait for the count.
    let list_into = |arcs| unsafe {
        stream.fill(count, 0)?;
        with_sides!(searcher.graph.sides(false), |ahead, _| {
            let [graph, _] = searcher.avoided.around(false, ahead, None);
            launch_pass(searcher, hub_count, |pass| TracePaths {
                pass,
                graph,
                from_source,
                to_target,
                arcs,
                count,
                length: length.into(),
            })
        })?;
        read_one(stream, count, 0)
    };
    let queues = searcher.workspace.queues.cast();
    let len = list_into(queues)?;
    if len > queues.len {
        host_memory::ensure_free(16 * len)?;
        // In host memory, as the device may have no more.
        let listed = Mapped::<[u32; 2]>::new(stream.device(), len as usize)?;
        list_into(listed.array().cast())?;
        return host_memory::copied(listed.as_slice());
    }
    let mut arcs: Vec<[u32; 2]> = host_memory::zeroed(len as usize)?;
    // SAFETY: the queues are the searcher's.
    unsafe { (searcher.downloader).fetch(stream, arcs.as_flattened_mut(), queues.cast())? };
    Ok(arcs)
}
