//! A graph on the device, with as much prepared for speed as fits.

use super::build;
use super::degrees::{Degrees, MeasuredLists};
use super::index::Index;
use super::lists::Lists;
use crate::engine::gpu::plan::layout::{DeviceLayout, IndexKind};
use crate::engine::gpu::runtime::device::{Device, Launch};
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::runtime::transfer::upload;
use crate::{Direction, Error, Grid, MemoryPlan, Result};
use bfs_kernels::search::{self, SearchGrid, SearchLists};
use bfs_kernels::{Kernel, Occupancy, WARP_SIZE};
use std::sync::Arc;

/// With this much more free, an allocation succeeds however the driver rounds it.
const AMPLE_SPARE_BYTES: u64 = 64 << 20;

#[derive(Debug)]
pub enum DeviceForm {
    Lists {
        /// The out-lists, and then a directed graph's in-lists if they are kept.
        sides: Vec<MeasuredLists>,
        index: Option<Index>,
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
        let shape = search_shape::<SearchGrid>(stream, &layout)?;
        check_room_for_searcher(stream, &layout)?;
        Ok(Self {
            device: Arc::clone(stream.device()),
            shape,
            arcs: DeviceForm::Grid { grid, _mask: mask },
            memory: layout.plan(true, IndexKind::None),
            layout,
            arc_count,
        })
    }

    /// Adds to valid out-lists whatever fits in `budget` bytes, with room for one searcher.
    /// Building the lists took `peak_so_far`.
    pub fn of_lists(
        stream: &Stream,
        layout: DeviceLayout,
        lists: Lists,
        budget: u64,
        peak_so_far: u64,
    ) -> Result<Self> {
        let shape = search_shape::<SearchLists>(stream, &layout)?;
        let fits = |index| layout.plan(true, index).peak_bytes() <= budget;
        let searcher_fits =
            || unless_full(check_room_for_searcher(stream, &layout)).map(|room| room.is_some());
        let measure = |lists: Lists| {
            Ok(MeasuredLists {
                degrees: Degrees::of(stream, &layout, &lists)?,
                lists,
            })
        };

        let mut sides = vec![measure(lists)?];
        if layout.direction == Direction::Directed && fits(IndexKind::None) {
            sides.extend(unless_full(
                build::transpose(stream, &sides[0].lists).and_then(measure),
            )?);
            if !searcher_fits()? {
                sides.truncate(1);
            }
        }
        let has_in_edges = layout.direction == Direction::Undirected || sides.len() == 2;

        let kind = match layout.best_index(sides[0].degrees.high_arcs) {
            _ if !has_in_edges => IndexKind::None,
            IndexKind::Sorted if fits(IndexKind::Sorted) => IndexKind::Sorted,
            IndexKind::Sorted | IndexKind::Beginnings if fits(IndexKind::Beginnings) => {
                IndexKind::Beginnings
            }
            _ => IndexKind::None,
        };
        let mut index = match kind {
            IndexKind::None => None,
            _ => unless_full(Index::build(stream, &layout, &mut sides, kind))?,
        };
        if index.is_none() || !searcher_fits()? {
            index = None;
            sides[0].lists.return_to_borrowed_targets();
            check_room_for_searcher(stream, &layout)?;
        }

        let mut memory = layout.plan(
            has_in_edges,
            if index.is_some() {
                kind
            } else {
                IndexKind::None
            },
        );
        memory.peak_bytes = memory.peak_bytes.max(peak_so_far);
        Ok(Self {
            device: Arc::clone(stream.device()),
            arcs: DeviceForm::Lists { sides, index },
            arc_count: layout.arcs,
            layout,
            shape,
            memory,
        })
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
fn unless_full<T>(result: Result<T>) -> Result<Option<T>> {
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
    let full = stream.full_grid::<K>(threads, search::shared_bytes(threads))?;
    let useful = (layout.vertices + layout.arcs) / u64::from(tuning.work_per_block.max(1)) + 1;
    Ok(Launch {
        blocks: useful.min(full.blocks.into()) as u32,
        cooperative: true,
        ..full
    })
}
