//! Builds what speeds up bottom-up and split levels.

use super::degrees::{MeasuredLists, launch_everywhere, survey};
use super::lists::Lists;
use crate::Result;
use crate::engine::gpu::plan::indexes::PullKind;
use crate::engine::gpu::plan::layout::DeviceLayout;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use bfs_kernels::index::{self, CUTS, Classify, CopyBeginnings, SortLists};
use bfs_kernels::search::PullArrays;
use bfs_kernels::{Array, Quad, WARP_SIZE};

/// Sorting is split into launches of about this many arcs, for the sake of a display's watchdog.
const ARCS_PER_SORT: u64 = 1 << 28;

/// One direction's help to a search that walks it backwards.
#[derive(Debug)]
struct Beginnings {
    nonempty: Buffer<u32>,
    first: Buffer<u32>,
    groups: Buffer<Quad>,
    with_groups: Buffer<u32>,
}

/// What splitting a level needs.
#[derive(Debug)]
struct Cuts {
    above: Buffer<u32>,
    /// For each side.
    shares: Vec<Buffer<u8>>,
}

#[derive(Debug)]
pub struct PullIndex {
    /// For each side.
    beginnings: Vec<Beginnings>,
    group_count: u64,
    cuts: Option<Cuts>,
}

impl PullIndex {
    /// If this fails, the sides still hold the same graph.
    pub fn build(
        stream: &Stream,
        layout: &DeviceLayout,
        sides: &mut [MeasuredLists],
        kind: PullKind,
    ) -> Result<Self> {
        let cuts = (kind == PullKind::Sorted)
            .then(|| sort(stream, layout, sides))
            .transpose()?;
        let beginnings = sides
            .iter()
            .map(|side| copy_beginnings(stream, layout, &side.lists, layout.groups(kind)));
        Ok(Self {
            beginnings: beginnings.collect::<Result<_>>()?,
            group_count: layout.groups(kind),
            cuts,
        })
    }

    /// What helps a search that follows the side `forward`, whose reverse is `backward`.
    pub fn arrays(&self, forward: usize, backward: usize) -> PullArrays {
        let Beginnings {
            nonempty,
            first,
            groups,
            with_groups,
        } = &self.beginnings[backward];
        let cuts = self.cuts.as_ref();
        PullArrays {
            with_in_arcs: nonempty.array(),
            first: first.array(),
            groups: groups.array(),
            group_count: self.group_count,
            with_groups: with_groups.array(),
            above_cut: cuts.map_or(Array::ABSENT, |cuts| cuts.above.array()),
            cut_shares: cuts.map_or(Array::ABSENT, |cuts| cuts.shares[forward].array()),
        }
    }
}

fn copy_beginnings(
    stream: &Stream,
    layout: &DeviceLayout,
    lists: &Lists,
    groups: u64,
) -> Result<Beginnings> {
    let device = stream.device();
    let beginnings = Beginnings {
        nonempty: Buffer::new(device, layout.bitmap_words())?,
        first: Buffer::new(device, layout.vertices.next_multiple_of(4))?,
        groups: Buffer::new(device, layout.vertices * groups)?,
        with_groups: Buffer::new(device, layout.bitmap_words())?,
    };
    let params = CopyBeginnings {
        lists: lists.csr(),
        first: beginnings.first.array().slice(0, layout.vertices),
        groups: beginnings.groups.array(),
        with_groups: beginnings.with_groups.array(),
    };
    // SAFETY: the lists are valid, and the arrays have an entry, whole groups or a bit for each vertex.
    unsafe { launch_everywhere(stream, &params)? };
    survey(stream, layout, lists, 0, beginnings.nonempty.array())?;
    Ok(beginnings)
}

/// Sorts every list by falling class.
fn sort(stream: &Stream, layout: &DeviceLayout, sides: &mut [MeasuredLists]) -> Result<Cuts> {
    let device = stream.device();
    let classes = Buffer::new(device, layout.vertices)?;
    let above = Buffer::new(device, u64::from(CUTS) * layout.bitmap_words())?;
    let classify = Classify {
        forward: sides[0].lists.csr().offsets,
        backward: sides[sides.len() - 1].lists.csr().offsets,
        classes: classes.array(),
        above_cut: above.array(),
    };
    // SAFETY: the lists are valid, and the two buffers have the documented lengths.
    unsafe { launch_everywhere(stream, &classify)? };

    let threads = device.limits().block_threads;
    let shared_bytes = threads / WARP_SIZE * index::SORT_SHARED_BYTES_PER_WARP;
    let shape = stream.full_grid::<SortLists>(threads, shared_bytes)?;
    let vertices_per_launch = layout
        .vertices
        .div_ceil(layout.arcs / ARCS_PER_SORT + 1)
        .max(1);
    let mut shares = Vec::new();
    for MeasuredLists { lists, .. } in sides {
        let cut_shares = Buffer::new(device, u64::from(CUTS) * layout.vertices)?;
        let sorted = Buffer::new(device, layout.arcs)?;
        for first_vertex in (0..layout.vertices).step_by(vertices_per_launch as usize) {
            let params = SortLists {
                lists: lists.csr(),
                classes: classes.array(),
                sorted: sorted.array(),
                cut_shares: cut_shares.array(),
                first_vertex: first_vertex as u32,
                vertex_count: vertices_per_launch.min(layout.vertices - first_vertex) as u32,
            };
            // SAFETY: the lists are valid, and the buffers are as long as they are documented to be.
            unsafe { stream.launch(&params, shape)? };
        }
        stream.synchronize()?;
        lists.replace_targets(sorted);
        shares.push(cut_shares);
    }
    Ok(Cuts { above, shares })
}
