//! The index for bottom-up steps on one rank's block, whose entries are not its lists' owners.

use super::degrees::survey;
use super::graph::unless_full;
use super::lists::{Lists, wide_offsets};
use super::pull_index::copy_beginnings;
use super::sort::{Window, sort_lists};
use crate::engine::gpu::plan::indexes::{Indexes, PullKind};
use crate::engine::gpu::plan::layout::DeviceLayout;
use crate::engine::gpu::plan::tuning::Tuning;
use crate::engine::gpu::runtime::download::Downloader;
use crate::engine::gpu::runtime::launch::{filled, launch_everywhere, launch_on_arcs};
use crate::engine::gpu::runtime::scan::scan;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::{Direction, Result};
use bfs_kernels::build::CountInArcs;
use bfs_kernels::index::{CUTS, Classify};
use bfs_kernels::{Array, WARP_SIZE};

pub use super::pull_index::Beginnings;

/// The best index that fits in `room` bytes, for valid lists that lead to `entries` vertices.
pub fn index_block(
    stream: &Stream,
    lists: &mut Lists,
    entries: u32,
    tuning: Tuning,
    room: u64,
) -> Result<Option<Beginnings>> {
    let (owners, arcs) = (lists.vertex_count(), lists.arc_count());
    let layout = DeviceLayout::of_lists(owners, arcs, Direction::Undirected, tuning);
    let window = layout.window_arcs();
    let fits = |&pull: &PullKind| {
        let mut indexes = Indexes::NONE;
        indexes.pull = pull;
        let index = layout.plan(true, indexes);
        let sorting = 11 * u64::from(entries) + 4 * window;
        index.index_bytes() + sorting * u64::from(pull == PullKind::Sorted) <= room
    };
    if !fits(&PullKind::Beginnings) {
        return Ok(None);
    }
    let mut build = || {
        let degrees = survey(stream, &layout, lists, layout.high_degree(), Array::ABSENT)?;
        let best = Some(layout.best_pull(degrees.high_arcs)).filter(fits);
        let kind = best.unwrap_or(PullKind::Beginnings);
        match kind {
            PullKind::None => return Ok(None),
            PullKind::Beginnings => {}
            PullKind::Sorted => {
                let classes = classify_entries(stream, lists, entries.into())?;
                let window = Window {
                    arcs: window,
                    downloader: Downloader::new(tuning.stage_bytes),
                };
                // SAFETY: every entry has a class, and dropping their buffer waits.
                unsafe { sort_lists(stream, lists, classes.array(), Some(&window))? };
            }
        }
        copy_beginnings(stream, &layout, lists, layout.groups(kind)).map(Some)
    };
    Ok(unless_full(build())?.flatten())
}

/// Each entry's class, by how often the lists name it.
fn classify_entries(stream: &Stream, lists: &Lists, entries: u64) -> Result<Buffer<u8>> {
    let (device, words) = (stream.device(), entries / u64::from(WARP_SIZE));
    let counts = filled::<u64>(stream, entries + 1, 0)?;
    let classes = Buffer::new(device, entries)?;
    let above_cut = Buffer::new(device, u64::from(CUTS) * words)?;
    let degrees = counts.array();
    let offsets = wide_offsets(degrees);
    let classify = Classify {
        forward: offsets,
        backward: offsets,
        classes: classes.array(),
        above_cut: above_cut.array(),
    };
    // SAFETY: there is a count for each entry, the entries fill whole words, and dropping a buffer waits.
    unsafe {
        launch_on_arcs(stream, lists.csr(), |arcs| CountInArcs { arcs, degrees })?;
        scan(stream, degrees)?;
        launch_everywhere(stream, &classify)?;
    }
    Ok(classes)
}
