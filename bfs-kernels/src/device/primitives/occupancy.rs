//! Computes the arcs of an [`Occupancy`] grid.

use super::bitmap::Bitmap;
use super::csr::Span;
use super::divide::divide;
use super::topology::Topology;
use crate::{Occupancy, NONE};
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
    fn step(&self, index: u32) -> IVec3 {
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

    /// Whether all four cells are open.
    #[inline(always)]
    unsafe fn all_open(&self, wanted: bool, mut cells: [u32; 4]) -> bool {
        if !wanted {
            cells = [NONE; 4];
        }
        let open = Bitmap(self.open).contains(cells);
        open[0] & open[1] & open[2] & open[3]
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
        let inside = wanted && to.cmplt(UVec3::from(self.size)).all();
        let across = step.y.wrapping_mul(self.size[0]);
        let up = step.z.wrapping_mul(self.size[0]).wrapping_mul(self.size[1]);
        let square = |corner: u32| {
            let beside = corner.wrapping_add(step.x);
            [
                corner,
                beside,
                corner.wrapping_add(across),
                beside.wrapping_add(across),
            ]
        };
        let far = square(vertex.wrapping_add(up));
        let passable = if self.has_diagonals() {
            self.all_open(inside, square(vertex)) & self.all_open(inside, far)
        } else {
            self.all_open(inside, [vertex, far[3], vertex, far[3]])
        };
        if passable {
            far[3]
        } else {
            NONE
        }
    }
}
