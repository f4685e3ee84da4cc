//! A graph on the device, with as much prepared for speed as fits.

use super::build;
use super::degrees::MeasuredLists;
use super::lists::Lists;
use super::pull_index::PullIndex;
use super::push_index::{PushIndex, count_packs};
use crate::engine::gpu::plan::indexes::{Indexes, PullKind, PushKind};
use crate::engine::gpu::plan::layout::DeviceLayout;
use crate::engine::gpu::plan::rules::Traits;
use crate::engine::gpu::runtime::device::{Device, Launch};
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::runtime::transfer::upload;
use crate::{Direction, Error, Grid, MemoryPlan, Result};
use bfs_kernels::search::{self, ListViews, PullArrays, SearchAvoiding, SearchLists};
use bfs_kernels::{Array, Kernel, Occupancy, WARP_SIZE};
use std::sync::Arc;

/// With this much more free, an allocation succeeds however the driver rounds it.
const AMPLE_SPARE_BYTES: u64 = 64 << 20;

#[derive(Debug)]
pub struct Index {
    kinds: Indexes,
    pull: Option<PullIndex>,
    push: PushIndex,
}

#[derive(Debug)]
pub enum DeviceForm {
    Lists {
        /// The out-lists, and then a directed graph's in-lists if they are kept.
        sides: Vec<MeasuredLists>,
        index: Option<Box<Index>>,
    },
    Grid {
        grid: Occupancy,
        _mask: Buffer<u32>,
    },
}

#[derive(Debug)]
pub struct GpuGraph {
    pub device: Arc<dyn Device>,
    pub layout: DeviceLayout,
    pub arcs: DeviceForm,
    /// The launch of its searches.
    pub shape: Launch,
    pub arc_count: u64,
    pub memory: MemoryPlan,
}

impl GpuGraph {
    pub fn of_grid(
        stream: &Stream,
        layout: DeviceLayout,
        grid: &Grid,
        arc_count: u64,
    ) -> Result<Self> {
        let mask = Buffer::new(stream.device(), grid.words().len() as u64)?;
        // SAFETY: the mask has room for the words, and outlives the copy.
        unsafe { upload(stream, mask.array(), grid.words())? };
        let grid = Occupancy {
            open: mask.array(),
            size: grid.size(),
            moves: grid.moves_per_cell(),
        };
        let shape = search_shape::<SearchAvoiding<Occupancy>>(stream, &layout)?;
        check_room_for_searcher(stream, &layout)?;
        Ok(Self {
            device: Arc::clone(stream.device()),
            shape,
            arcs: DeviceForm::Grid { grid, _mask: mask },
            memory: layout.plan(true, Indexes::NONE),
            layout,
            arc_count,
        })
    }

    /// Adds to valid out-lists whatever fits in `budget` bytes, with room for one searcher.
    pub fn of_lists(
        stream: &Stream,
        layout: DeviceLayout,
        lists: Lists,
        budget: u64,
    ) -> Result<Self> {
        let shape = search_shape::<SearchLists>(stream, &layout)?;
        let fits = |indexes| layout.plan(true, indexes).peak_bytes() <= budget;
        let searcher_fits =
            || unless_full(check_room_for_searcher(stream, &layout)).map(|room| room.is_some());
        let measure = |lists| MeasuredLists::new(stream, &layout, lists);

        let mut sides = vec![measure(lists)?];
        if layout.direction == Direction::Directed && fits(Indexes::NONE) {
            sides.extend(unless_full(
                build::transpose(stream, &sides[0].lists).and_then(measure),
            )?);
            if !searcher_fits()? {
                sides.truncate(1);
            }
        }
        let has_in_edges = layout.direction == Direction::Undirected || sides.len() == 2;

        let mut index = None;
        if has_in_edges {
            index = unless_full(Index::best(stream, &layout, &mut sides, fits))?.flatten();
        }
        if let Some(Index { kinds, push, .. }) = index.as_deref_mut()
            && !searcher_fits()?
        {
            (kinds.push, *push) = (PushKind::None, PushIndex::None);
        }
        if index.is_none() || !searcher_fits()? {
            index = None;
            sides[0].lists.return_to_borrowed_targets();
            check_room_for_searcher(stream, &layout)?;
        }

        let kinds = index.as_ref().map_or(Indexes::NONE, |index| index.kinds);
        let memory = layout.plan(has_in_edges, kinds);
        Ok(Self {
            device: Arc::clone(stream.device()),
            arcs: DeviceForm::Lists { sides, index },
            arc_count: layout.arcs,
            layout,
            shape,
            memory,
        })
    }

    /// A graph of `arc_count` arcs, from all its sides and the indexes that were planned for them.
    pub(super) fn of_sides(
        stream: &Stream,
        layout: DeviceLayout,
        mut sides: Vec<MeasuredLists>,
        kinds: Indexes,
        arc_count: u64,
    ) -> Result<Self> {
        let shape = search_shape::<SearchLists>(stream, &layout)?;
        let index = Index::build(stream, &layout, &mut sides, kinds)?;
        check_room_for_searcher(stream, &layout)?;
        Ok(Self {
            device: Arc::clone(stream.device()),
            arcs: DeviceForm::Lists { sides, index },
            memory: layout.plan(true, kinds),
            arc_count,
            layout,
            shape,
        })
    }

    /// What many searches may take together. Half of the free memory stays free for the card's other
    /// users, and there is a cap, which gives way to `least` bytes.
    pub fn room(&self, least: u64) -> Result<u64> {
        let cap = u64::from(self.layout.tuning.batch_megabytes) << 20;
        Ok(cap.max(least).min(self.device.free_bytes()? / 2))
    }

    pub fn has_in_edges(&self) -> bool {
        self.layout.direction == Direction::Undirected || self.memory.in_edge_bytes != 0
    }

    /// Which sides hold the arcs that a search follows, and the same arcs backwards.
    pub fn sides_of(&self, reverse: bool) -> (usize, Option<usize>) {
        match self.layout.direction {
            Direction::Undirected => (0, Some(0)),
            _ if reverse => (1, Some(0)),
            _ => (0, self.has_in_edges().then_some(1)),
        }
    }

    /// The lists that a search in one direction reads, if it has any, and what its thresholds depend on.
    pub fn view(&self, reverse: bool, may_pack: bool) -> (Option<ListViews>, Traits) {
        let (sides, index) = match &self.arcs {
            DeviceForm::Lists { sides, index } => (sides, index.as_ref()),
            DeviceForm::Grid { .. } => return (None, Traits::of_grid(&self.layout)),
        };
        let (ahead, behind) = self.sides_of(reverse);
        let (forward, backward) = (&sides[ahead], &sides[behind.unwrap_or(ahead)]);
        let (queued, balls) = match index.filter(|_| ahead == 0).map(|index| &index.push) {
            Some(PushIndex::Packs(packed)) if may_pack => (packed, Array::ABSENT),
            Some(PushIndex::Balls(balls)) => (forward, balls.array()),
            _ => (forward, Array::ABSENT),
        };
        let views = ListViews {
            forward: forward.lists.csr(),
            backward: backward.lists.csr(),
            queued: queued.lists.csr(),
            balls,
        };
        let traits = Traits {
            queued_arcs: queued.lists.arc_count(),
            is_packed: views.is_packed(),
            hub_degree: queued.hub_degree,
            has_hubs: queued.degrees.highest > queued.hub_degree,
            is_skewed: self.layout.is_skewed(forward.degrees.high_arcs),
            highest_degree: forward.degrees.highest,
            highest_in_degree: behind.map_or(u32::MAX, |_| backward.degrees.highest),
            with_in_arcs: match behind {
                Some(_) => backward.degrees.nonempty,
                None => self.layout.vertices as u32,
            },
            pull: index
                .and_then(|index| Some(index.pull.as_ref()?.arrays(ahead, behind?)))
                .unwrap_or(PullArrays::NONE),
            pushes_far: queued.lists.is_far(),
            pulls_far: backward.lists.is_far(),
        };
        (Some(views), traits)
    }
}

impl Index {
    /// The best that `fits`, if any does.
    fn best(
        stream: &Stream,
        layout: &DeviceLayout,
        sides: &mut [MeasuredLists],
        fits: impl Fn(Indexes) -> bool,
    ) -> Result<Option<Box<Self>>> {
        let MeasuredLists { lists, degrees, .. } = &sides[0];
        let packs = || count_packs(stream, layout, lists);
        let best = layout.best_indexes(degrees.high_arcs, packs)?;
        let fitting = best.or_smaller().into_iter().find(|&kinds| fits(kinds));
        Self::build(stream, layout, sides, fitting.unwrap_or(Indexes::NONE))
    }

    fn build(
        stream: &Stream,
        layout: &DeviceLayout,
        sides: &mut [MeasuredLists],
        kinds: Indexes,
    ) -> Result<Option<Box<Self>>> {
        if kinds == Indexes::NONE {
            return Ok(None);
        }
        // First, as sorting by degree would scatter the packs.
        let push = PushIndex::build(stream, layout, &sides[0].lists, kinds.push)?;
        let pull = (kinds.pull != PullKind::None)
            .then(|| PullIndex::build(stream, layout, sides, kinds.pull))
            .transpose()?;
        Ok(Some(Box::new(Self { kinds, pull, push })))
    }
}

/// Fails unless a searcher's memory can be allocated now. The plan cannot foresee the driver's
/// rounding, the kernels' code, or other users of the card.
fn check_room_for_searcher(stream: &Stream, layout: &DeviceLayout) -> Result<()> {
    let (device, bytes) = (stream.device(), layout.searcher(0).2);
    if device.free_bytes()? < bytes + AMPLE_SPARE_BYTES {
        Buffer::<u8>::new(device, bytes)?;
    }
    Ok(())
}

/// Turns running out of device memory into `None`, for parts that a search can do without.
pub fn unless_full<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::OutOfDeviceMemory { .. }) => Ok(None),
        other => other.map(Some),
    }
}

/// The largest blocks whose shared memory fits, and as many as the card holds and the graph needs.
fn search_shape<K: Kernel>(stream: &Stream, layout: &DeviceLayout) -> Result<Launch> {
    let (limits, tuning) = (stream.device().limits(), &layout.tuning);
    let mut threads = 1
        << tuning
            .block_threads
            .clamp(WARP_SIZE, limits.block_threads)
            .ilog2();
    while search::shared_bytes(threads) > limits.block_shared_bytes && threads > WARP_SIZE {
        threads /= 2;
    }
    let full = stream.cooperative_grid::<K>(threads, search::shared_bytes(threads))?;
    let useful = (layout.vertices + layout.arcs) / u64::from(tuning.work_per_block.max(1)) + 1;
    Ok(Launch {
        blocks: useful.min(full.blocks.into()) as u32,
        ..full
    })
}
