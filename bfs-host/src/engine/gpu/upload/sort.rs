//! Sorts lists so that the neighbours of highest degree come first.

use super::lists::Lists;
use crate::Result;
use crate::engine::gpu::runtime::download::Downloader;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use bfs_kernels::index::{CUTS, SORT_SHARED_BYTES_PER_WARP, SortLists};
use bfs_kernels::{Array, WARP_SIZE};

/// Sorting is split into launches of at most this many arcs, for the sake of a display's watchdog.
const ARCS_PER_SORT: u64 = 1 << 28;

/// Room on the device through which far lists are sorted where they lie, a few at a time.
pub struct Window {
    pub arcs: u64,
    pub downloader: Downloader,
}

/// Sorts every list by falling class, and gives the shares of its cuts. Without a window, that takes
/// a second copy of the targets. If this fails, lists that are not far still hold the same graph.
///
/// # Safety
///
/// `classes` must be live, with a class for every vertex that the lists lead to.
pub unsafe fn sort_lists(
    stream: &Stream,
    lists: &mut Lists,
    classes: Array<u8>,
    window: Option<&Window>,
) -> Result<Buffer<u8>> {
    let (device, vertices) = (stream.device(), lists.vertex_count());
    let threads = device.limits().block_threads;
    let shared_bytes = threads / WARP_SIZE * SORT_SHARED_BYTES_PER_WARP;
    let shape = stream.full_grid::<SortLists>(threads, shared_bytes)?;
    let cut_shares = Buffer::new(device, u64::from(CUTS) * u64::from(vertices))?;
    let room = window.map_or(lists.arc_count(), |window| window.arcs);
    let sorted = Buffer::new(device, room)?;

    let (mut first_vertex, mut first_arc) = (0, 0);
    while first_vertex < vertices {
        let limit = first_arc + room.min(ARCS_PER_SORT);
        let (end_vertex, end_arc) = end_of_run(stream, lists, first_vertex, limit)?;
        let arcs = end_arc - first_arc;
        // SAFETY: the lists are valid, and `sorted` has room for those of the run.
        unsafe {
            if arcs > room {
                // Only repeats make one list so long. With no share above any cut, any order is right.
                let cuts = u64::from(CUTS);
                stream.fill(
                    cut_shares
                        .array()
                        .slice(cuts * u64::from(first_vertex), cuts),
                    0,
                )?;
            } else {
                let start = if window.is_some() { 0 } else { first_arc };
                let params = SortLists {
                    lists: lists.csr(),
                    classes,
                    sorted: sorted.array().slice(start, arcs),
                    cut_shares: cut_shares.array(),
                    first_arc,
                    first_vertex,
                    vertex_count: end_vertex - first_vertex,
                };
                stream.launch(&params, shape)?;
                if let Some(window) = window {
                    lists.overwrite(stream, &window.downloader, first_arc, params.sorted)?;
                }
            }
        }
        (first_vertex, first_arc) = (end_vertex, end_arc);
    }
    stream.synchronize()?;
    if window.is_none() {
        lists.replace_targets(sorted);
    }
    Ok(cut_shares)
}

/// The vertex and the arc after the lists from `first` on that end by `limit`, or after just one.
fn end_of_run(stream: &Stream, lists: &Lists, first: u32, limit: u64) -> Result<(u32, u64)> {
    let (mut low, mut high) = (first + 1, lists.vertex_count());
    if lists.arc_count() <= limit {
        return Ok((high, lists.arc_count()));
    }
    while low < high {
        let middle = high - (high - low) / 2;
        match lists.offset(stream, middle.into())? <= limit {
            true => low = middle,
            false => high = middle - 1,
        }
    }
    Ok((low, lists.offset(stream, low.into())?))
}
