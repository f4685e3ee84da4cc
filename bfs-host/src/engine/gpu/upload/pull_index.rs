//! Builds what speeds up bottom-up and split levels.

use super::degrees::{MeasuredLists, survey};
use super::lists::Lists;
use super::sort::{Window, sort_lists};
use crate::Result;
use crate::engine::gpu::plan::indexes::PullKind;
use crate::engine::gpu::plan::layout::DeviceLayout;
use crate::engine::gpu::runtime::download::Downloader;
use crate::engine::gpu::runtime::launch::launch_everywhere;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use bfs_kernels::index::{CUTS, Classify, CopyBeginnings};
use bfs_kernels::search::PullArrays;
use bfs_kernels::{Array, Quad};

/// One direction's help to a search that walks it backwards.
#[derive(Debug)]
pub struct Beginnings {
    nonempty: Buffer<u32>,
    first: Buffer<u32>,
    groups: Option<Buffer<Quad>>,
    with_groups: Buffer<u32>,
    group_count: u64,
}

impl Beginnings {
    pub fn arrays(&self) -> PullArrays {
        PullArrays {
            with_in_arcs: self.nonempty.array(),
            first: self.first.array(),
            groups: self.groups.as_ref().map_or(Array::ABSENT, Buffer::array),
            group_count: self.group_count,
            with_groups: self.with_groups.array(),
            ..PullArrays::NONE
        }
    }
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
    cuts: Option<Cuts>,
}

impl PullIndex {
    /// If this fails, sides that are not far still hold the same graph.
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
            cuts,
        })
    }

    /// What helps a search that follows the side `forward`, whose reverse is `backward`.
    pub fn arrays(&self, forward: usize, backward: usize) -> PullArrays {
        let cuts = self.cuts.as_ref();
        PullArrays {
            above_cut: cuts.map_or(Array::ABSENT, |cuts| cuts.above.array()),
            cut_shares: cuts.map_or(Array::ABSENT, |cuts| cuts.shares[forward].array()),
            ..self.beginnings[backward].arrays()
        }
    }
}

pub(super) fn copy_beginnings(
    stream: &Stream,
    layout: &DeviceLayout,
    lists: &Lists,
    groups: u64,
) -> Result<Beginnings> {
    let device = stream.device();
    let beginnings = Beginnings {
        nonempty: Buffer::new(device, layout.bitmap_words())?,
        first: Buffer::new(device, layout.vertices.next_multiple_of(4))?,
        groups: (groups != 0)
            .then(|| Buffer::new(device, layout.vertices * groups))
            .transpose()?,
        with_groups: Buffer::new(device, layout.bitmap_words())?,
        group_count: groups,
    };
    let params = CopyBeginnings {
        lists: lists.csr(),
        first: beginnings.first.array().slice(0, layout.vertices),
        groups: beginnings.arrays().groups,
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

    let window = layout.sort_window().map(|arcs| Window {
        arcs,
        downloader: Downloader::new(layout.tuning.stage_bytes),
    });
    let shares = sides.iter_mut().map(|side| {
        // SAFETY: every vertex has a class, and dropping their buffer waits.
        unsafe { sort_lists(stream, &mut side.lists, classes.array(), window.as_ref()) }
    });
    let shares = shares.collect::<Result<_>>()?;
    Ok(Cuts { above, shares })
}
