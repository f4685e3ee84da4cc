//! Deals work to warps. All lanes of a warp get the same shares, so they may meet in the loops.

use crate::abi::build::{Arcs, TILE};
use crate::device::primitives::divide::divide_up;
use crate::device::primitives::grid::Steps;
use crate::device::primitives::warp;
use crate::{Offsets, NONE, WARP_SIZE};

const ROW: u64 = WARP_SIZE as u64;

#[inline(always)]
fn shares(size: u64, len: u64) -> Steps<u64> {
    Steps {
        next: warp::index_in_grid() as u64 * size,
        step: warp::count_in_grid() as u64 * size,
        end: len,
    }
}

/// This lane's index in each of the rows of 32 that start at `rows`.
#[inline(always)]
fn lane_indexes(rows: Steps<u64>) -> Steps<u64> {
    let lane = warp::lane() as u64;
    Steps {
        next: rows.next + lane,
        step: rows.step,
        end: rows.end + lane,
    }
}

/// This lane's indexes into `len` elements, ascending. In the last row they may be past the end.
#[inline(always)]
pub(super) fn indexes(len: u64) -> Steps<u64> {
    lane_indexes(shares(ROW, len))
}

/// Where this warp's tiles of `len` elements start.
#[inline(always)]
pub(super) fn tiles(len: u64) -> Steps<u64> {
    shares(TILE, len)
}

/// As `indexes`, within the tile at `start`.
#[inline(always)]
pub(super) fn tile_indexes(start: u64, len: u64) -> Steps<u64> {
    lane_indexes(Steps {
        next: start,
        step: ROW,
        end: len.min(start + TILE),
    })
}

/// Both ends are `NONE` for a lane that has no arc.
pub(crate) struct Arc {
    /// Its place among the targets.
    pub index: u64,
    pub from: u32,
    pub to: u32,
}

impl Arc {
    #[inline(always)]
    pub fn packed(&self) -> u64 {
        (self.from as u64) << 32 | self.to as u64
    }
}

impl Arcs {
    /// Calls `visit` for every arc, with all lanes of the warp together.
    #[inline(always)]
    pub(crate) unsafe fn for_each(&self, mut visit: impl FnMut(Arc)) {
        let offsets = &self.graph.offsets;
        let last_vertex = (offsets.narrow.len.max(offsets.wide.len) - 2) as u32;
        let end = self.first + self.len;
        // Whole tiles of a small graph would leave most warps idle.
        let rows = divide_up(
            (self.len / ROW).min(NONE as u64) as u32,
            warp::count_in_grid(),
        );
        let size = TILE.min(rows as u64 * ROW);
        for share in shares(size, self.len) {
            let start = self.first + share;
            let end = end.min(start + size);
            let mut low = owner(offsets, start, 0, last_vertex);
            let high = owner(offsets, end - 1, low, last_vertex);
            for index in tile_indexes(start, end) {
                let to = self.graph.targets.stream_if(index < end, index, NONE);
                low = owner(offsets, index, low, high);
                let from = if index < end { low } else { NONE };
                visit(Arc { index, from, to });
            }
        }
    }
}

/// The last vertex in `low..=high` whose list starts at or before `arc`.
#[inline(always)]
unsafe fn owner(offsets: &Offsets, arc: u64, mut low: u32, mut high: u32) -> u32 {
    while low < high {
        let middle = high - (high - low) / 2;
        if offsets.get(middle) <= arc {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    low
}
