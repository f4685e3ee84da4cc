//! The in-edges of a directed graph.

use super::validate::check_offsets;
use crate::Result;
use crate::engine::gpu::runtime::launch::{filled, launch, launch_on_arcs};
use crate::engine::gpu::runtime::scan::scan;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::upload::lists::{Lists, OwnedOffsets, needs_wide_offsets};
use bfs_kernels::build::{CountInArcs, KeepLowBits, ScatterInArcs};

/// Valid `lists` with every arc reversed, repeats included. Each list is in no particular order.
pub fn transpose(stream: &Stream, lists: &Lists) -> Result<Lists> {
    let (graph, vertex_count) = (lists.csr(), lists.vertex_count() as u64);
    let sources = Buffer::new(stream.device(), lists.arc_count())?;
    let offsets = filled::<u64>(stream, vertex_count + 1, 0)?;
    // A list's cursor runs from its start to its end, which is the offset of the next one.
    let cursors = offsets.array().slice(1, vertex_count);
    // SAFETY: there is a cursor for each vertex, and the scan gives each list just its room.
    unsafe {
        let degrees = cursors;
        launch_on_arcs(stream, graph, |arcs| CountInArcs { arcs, degrees })?;
        scan(stream, cursors)?;
        launch_on_arcs(stream, graph, |arcs| ScatterInArcs {
            arcs,
            cursors,
            sources: sources.array(),
        })?;
    }
    let transposed = Lists::new(with_width(stream, offsets, lists.is_wide())?, sources);
    if needs_wide_offsets(lists.arc_count()) {
        // Repeated arcs can make an in-list too long.
        check_offsets(stream, &transposed)?;
    }
    stream.synchronize()?;
    Ok(transposed)
}

/// Keeps `offsets` if they are to be `wide`, and otherwise trades them for narrow ones.
fn with_width(stream: &Stream, offsets: Buffer<u64>, wide: bool) -> Result<OwnedOffsets> {
    if wide {
        return Ok(OwnedOffsets::Wide(offsets));
    }
    let narrowed = Buffer::new(stream.device(), offsets.array().len)?;
    let params = KeepLowBits {
        wide: offsets.array(),
        narrow: narrowed.array(),
        mask: u32::MAX.into(),
    };
    // SAFETY: the buffers are equally long, and dropping either waits for the kernel.
    unsafe { launch(stream, params.wide.len, params)? };
    Ok(OwnedOffsets::Narrow(narrowed))
}
