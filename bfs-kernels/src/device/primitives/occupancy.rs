//! Computes the arcs of an [`Occupancy`] grid.

use super::bitmap::word_of;
use super::csr::Span;
use super::divide::divide;
use super::topology::Topology;
use crate::{Occupancy, NONE, WARP_SIZE};
use glam::{IVec3, UVec3};

impl Occupancy {
    #[inline(always)]
    fn has_diagonals(&self) -> bool {
        self.moves > 6
    }

    #[inline(always)]
    unsafe fn cell(&self, vertex: u32) -> UVec3 {
        let (width, height) = (self.size[0], self.size[1]);
        let row = divide(vertex, width);
        let z = if self.size[2] > 1 {
            divide(row, height)
        } else {
            0
        };
        UVec3::new(vertex - row * width, row - z * height, z)
    }

    /// Move number `index`, with each coordinate -1, 0 or 1.
    #[inline(always)]
    pub(crate) fn step(&self, index: u32) -> IVec3 {
        if self.has_diagonals() {
            // The cells of a 3x3x3 box around the centre, which is number 13.
            let first = 13 - self.moves / 2;
            let code = first + index + (first + index >= 13) as u32;
            UVec3::new(code % 3, code / 3 % 3, code / 9).as_ivec3() - IVec3::ONE
        } else {
            let along = |axis: u32| (index / 2 == axis) as i32;
            IVec3::new(along(0), along(1), along(2)) * ((index % 2) as i32 * 2 - 1)
        }
    }

    /// A word whose lowest bit tells whether a cell is `wanted` and open.
    #[inline(always)]
    unsafe fn openness(&self, wanted: bool, cell: u32) -> u32 {
        self.open.load_if(wanted, word_of(cell), 0) >> (cell % WARP_SIZE)
    }
}

impl Topology for Occupancy {
    #[inline(always)]
    fn needs_tails(&self) -> bool {
        true
    }

    #[inline(always)]
    fn is_narrow(&self) -> bool {
        true
    }

    #[inline(always)]
    unsafe fn span_if(&self, wanted: bool, _: u32) -> Span {
        Span {
            start: 0,
            len: if wanted { self.moves } else { 0 },
        }
    }

    /// A move needs every cell of the box that it spans to be open, so it cuts no corner.
    #[inline(always)]
    unsafe fn target_if(&self, wanted: bool, vertex: u32, arc: u64) -> u32 {
        let step = self.step(arc as u32).as_uvec3();
        let from = self.cell(vertex);
        let to = UVec3::new(
            from.x.wrapping_add(step.x),
            from.y.wrapping_add(step.y),
            from.z.wrapping_add(step.z),
        );
        let size = UVec3::from(self.size);
        let inside = wanted & (to.x < size.x) & (to.y < size.y) & (to.z < size.z);
        let across = step.y.wrapping_mul(self.size[0]);
        let up = step.z.wrapping_mul(self.size[0]).wrapping_mul(self.size[1]);
        let head = vertex
            .wrapping_add(up)
            .wrapping_add(across)
            .wrapping_add(step.x);
        let mut passable = self.openness(inside, vertex) & self.openness(inside, head);
        if self.has_diagonals() {
            // The other six corners are one move along an axis from either end.
            let moves = [step.x, across, up];
            unroll4!(i => if i < 3 {
                passable &= self.openness(inside, vertex.wrapping_add(moves[i % 3]))
                    & self.openness(inside, head.wrapping_sub(moves[i % 3]))
            });
        }
        if passable & 1 != 0 {
            head
        } else {
            NONE
        }
    }
}
