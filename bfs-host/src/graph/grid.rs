//! Occupancy grids: graphs whose edges follow from one bit a cell.

use crate::Result;
use crate::support::host_memory;
use crate::support::limits::check_vertex_count;
use getset::CopyGetters;
use rayon::prelude::*;
use std::sync::Arc;

/// Which cells of a [`Grid`] are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Connectivity {
    /// Cells that share a face: 4 neighbours in two dimensions, 6 in three.
    Faces,
    /// Cells that touch at all: 8 neighbours in two dimensions, 26 in three. Corners are never
    /// cut: a diagonal move needs every cell of the box that it spans to be open.
    All,
}

/// A box of open and blocked cells, one bit each. Clones share the same memory.
///
/// Every cell `[x, y, z]` is a vertex, numbered `(z * height + y) * width + x`. A blocked one has
/// no edges. A two-dimensional grid has a depth of 1.
///
/// ```
/// use bfs_host::{Connectivity, Engine, Graph, Grid, Searcher, UNREACHED};
///
/// let ring = Grid::new([3, 3, 1], Connectivity::Faces, |cell| cell != [1, 1, 0])?;
/// let graph = Engine::cpu().upload(&Graph::from_grid(ring))?;
/// let depths = Searcher::new(&graph)?.run(0)?;
/// assert_eq!(depths, [0, 1, 2, 1, UNREACHED, 3, 2, 3, 4]);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, derive_more::Debug, PartialEq, Eq, CopyGetters)]
pub struct Grid {
    /// The width, height and depth, in cells.
    #[getset(get_copy = "pub")]
    size: [u32; 3],
    /// Which cells are neighbours.
    #[getset(get_copy = "pub")]
    connectivity: Connectivity,
    #[debug(skip)]
    words: Arc<Vec<u32>>,
    pub(crate) open_count: u32,
    /// What each move adds to a vertex number, modulo 2^32.
    #[debug(skip)]
    steps: [u32; MOVES],
}

/// A move by `[dx, dy, dz]` is numbered `9 * (dz + 1) + 3 * (dy + 1) + dx + 1`.
const MOVES: usize = 27;
const STAY: usize = 13;
/// How much a step along each axis changes a move's number.
const AXES: [usize; 3] = [1, 3, 9];

/// The diagonal moves, each with the moves that drop one of its axes, which come before it.
const DIAGONALS: [(usize, u32); 20] = {
    let mut table = [(0, 0); 20];
    let (mut count, mut candidate) = (0, 0);
    while candidate < 2 * MOVES {
        let (number, axis_count) = (candidate % MOVES, 2 + candidate / MOVES);
        let (mut needs, mut axis) = (0u32, 0);
        while axis < 3 {
            let along = number / AXES[axis] % 3;
            if along != 1 {
                needs |= 1 << (number + AXES[axis] - along * AXES[axis]);
            }
            axis += 1;
        }
        if needs.count_ones() as usize == axis_count {
            table[count] = (number, needs);
            count += 1;
        }
        candidate += 1;
    }
    table
};

impl Grid {
    /// A grid of `[width, height, depth]` cells. `open` is asked about each, in vertex order.
    ///
    /// # Errors
    ///
    /// If there are more than [`MAX_VERTICES`](crate::MAX_VERTICES) cells, or memory runs out.
    pub fn new(
        size: [u32; 3],
        connectivity: Connectivity,
        mut open: impl FnMut([u32; 3]) -> bool,
    ) -> Result<Self> {
        let cell_count = Self::count_cells(size)?;
        let mut words: Vec<u32> = host_memory::zeroed(cell_count.div_ceil(32) as usize)?;
        let mut cell = [0; 3];
        for vertex in 0..cell_count {
            words[vertex as usize / 32] |= u32::from(open(cell)) << (vertex % 32);
            cell = match cell {
                [x, y, z] if x + 1 < size[0] => [x + 1, y, z],
                [_, y, z] if y + 1 < size[1] => [0, y + 1, z],
                [_, _, z] => [0, 0, z + 1],
            };
        }
        Self::from_words(size, connectivity, words)
    }

    /// A grid with no obstacle.
    pub(crate) fn all_open(size: [u32; 3], connectivity: Connectivity) -> Result<Self> {
        let cell_count = Self::count_cells(size)?;
        let mut words = host_memory::filled(cell_count.div_ceil(32) as usize, u32::MAX)?;
        if let Some(last) = words.last_mut() {
            *last >>= cell_count.wrapping_neg() % 32;
        }
        Self::from_words(size, connectivity, words)
    }

    /// A grid from the bits that `words` gives back.
    pub(crate) fn from_words(
        size: [u32; 3],
        connectivity: Connectivity,
        words: Vec<u32>,
    ) -> Result<Self> {
        let cells = Self::count_cells(size)?;
        let spills = |last: &u32| cells % 32 != 0 && last >> (cells % 32) != 0;
        if words.len() != cells.div_ceil(32) as usize || words.last().is_some_and(spills) {
            return Err(crate::Error::invalid_graph(format!(
                "the bits do not match a grid of {cells} cells"
            )));
        }
        let strides = [1, size[0], size[0].wrapping_mul(size[1])];
        let step = |number: usize| {
            let along = |axis: usize| ((number / AXES[axis] % 3) as u32).wrapping_sub(1);
            let steps = (0..3).map(|axis| along(axis).wrapping_mul(strides[axis]));
            steps.fold(0, u32::wrapping_add)
        };
        Ok(Self {
            size,
            connectivity,
            open_count: words.par_iter().map(|word| word.count_ones()).sum(),
            words: Arc::new(words),
            steps: std::array::from_fn(step),
        })
    }

    fn count_cells(size: [u32; 3]) -> Result<u32> {
        check_vertex_count(size.map(u64::from).into_iter().fold(1, u64::saturating_mul))
    }

    /// Whether `cell` is inside the grid and open.
    pub fn is_open(&self, cell: [u32; 3]) -> bool {
        self.vertex(cell).is_some_and(|vertex| self.bit(vertex))
    }

    /// The vertex of `cell`, if that is inside the grid.
    pub fn vertex(&self, [x, y, z]: [u32; 3]) -> Option<u32> {
        let [width, height, depth] = self.size;
        (x < width && y < height && z < depth).then(|| (z * height + y) * width + x)
    }

    /// The cell of `vertex`, if there is such a vertex.
    #[inline]
    pub fn cell(&self, vertex: u32) -> Option<[u32; 3]> {
        let [width, height, _] = self.size;
        (vertex < self.cell_count()).then(|| {
            let row = vertex / width;
            [vertex % width, row % height, row / height]
        })
    }

    #[inline]
    pub(crate) fn cell_count(&self) -> u32 {
        self.size.into_iter().fold(1, u32::wrapping_mul)
    }

    /// How many neighbours a cell has if nothing is in the way.
    pub(crate) fn moves_per_cell(&self) -> u32 {
        match (self.connectivity, self.size[2] > 1) {
            (Connectivity::Faces, false) => 4,
            (Connectivity::Faces, true) => 6,
            (Connectivity::All, false) => 8,
            (Connectivity::All, true) => 26,
        }
    }

    /// The most neighbours that a cell can have in a box of this size.
    pub(crate) fn degree_bound(&self) -> u32 {
        let spans = self.size.map(|extent| extent.clamp(1, 3));
        match self.connectivity {
            Connectivity::Faces => spans.iter().sum::<u32>() - 3,
            Connectivity::All => spans.iter().product::<u32>() - 1,
        }
    }

    /// With no obstacle this needs no look at each cell, so a grid too large to search is known early.
    pub(super) fn arc_count(&self) -> u64 {
        let cells = u64::from(self.cell_count());
        if cells == 0 || self.open_count < self.cell_count() {
            let each = (0..self.cell_count()).into_par_iter();
            return each.map(|cell| u64::from(self.moves(cell).degree())).sum();
        }
        let extents = self.size.into_iter().map(u64::from);
        match self.connectivity {
            Connectivity::Faces => extents.map(|extent| 2 * (cells - cells / extent)).sum(),
            Connectivity::All => extents.map(|extent| 3 * extent - 2).product::<u64>() - cells,
        }
    }

    /// Bit `v % 32` of word `v / 32` is set if vertex `v` is open. Bits past the last are clear.
    pub(crate) fn words(&self) -> &[u32] {
        &self.words
    }

    /// Whether the cell of `vertex` is open.
    #[inline]
    pub(crate) fn bit(&self, vertex: u32) -> bool {
        self.words()[vertex as usize / 32] >> (vertex % 32) & 1 != 0
    }

    /// The neighbours of `vertex`, in ascending order.
    #[inline]
    pub(crate) fn moves(&self, vertex: u32) -> Moves<'_> {
        let mut allowed = 0;
        if let Some(cell) = self.cell(vertex).filter(|_| self.bit(vertex)) {
            let try_move = |number: usize| {
                u32::from(self.bit(vertex.wrapping_add(self.steps[number]))) << number
            };
            for axis in 0..3 {
                if cell[axis] > 0 {
                    allowed |= try_move(STAY - AXES[axis]);
                }
                if cell[axis] + 1 < self.size[axis] {
                    allowed |= try_move(STAY + AXES[axis]);
                }
            }
            if self.connectivity == Connectivity::All {
                for (number, needs) in DIAGONALS {
                    if allowed & needs == needs {
                        allowed |= try_move(number);
                    }
                }
            }
        }
        Moves {
            vertex,
            allowed,
            steps: &self.steps,
        }
    }
}

/// The neighbours of one cell.
pub(crate) struct Moves<'a> {
    vertex: u32,
    /// One bit for each move that is left.
    allowed: u32,
    steps: &'a [u32; MOVES],
}

impl Moves<'_> {
    #[inline]
    pub fn degree(&self) -> u32 {
        self.allowed.count_ones()
    }

    /// Those along one axis, then those along two, and then those along three.
    pub fn straightest_first(self) -> impl Iterator<Item = u32> {
        // An octal digit is a row of three moves, and three digits are a layer.
        const BY_AXES: [u32; 3] = [0o020_252_020, 0o252_505_252, 0o505_000_505];
        let of_kind = |kind: u32| Self {
            vertex: self.vertex,
            allowed: self.allowed & kind,
            steps: self.steps,
        };
        BY_AXES.map(of_kind).into_iter().flatten()
    }
}

impl Iterator for Moves<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let step = self.steps.get(self.allowed.trailing_zeros() as usize)?;
        self.allowed &= self.allowed - 1;
        Some(self.vertex.wrapping_add(*step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Error, Graph};

    /// The documented rule, cell by cell.
    fn are_neighbours(grid: &Grid, a: [u32; 3], b: [u32; 3]) -> bool {
        let gaps = [0, 1, 2].map(|axis| a[axis].abs_diff(b[axis]));
        let most_axes = if grid.connectivity() == Connectivity::All {
            3
        } else {
            1
        };
        let corner = |bits: u32| [0, 1, 2].map(|axis| [a, b][bits as usize >> axis & 1][axis]);
        gaps.iter().all(|&gap| gap <= 1)
            && (1..=most_axes).contains(&gaps.iter().sum::<u32>())
            && (0..8).all(|bits| grid.is_open(corner(bits)))
    }

    #[test]
    fn moves_stay_inside_and_cut_no_corners() {
        for size in [
            [7, 5, 1],
            [1, 6, 6],
            [2, 1, 9],
            [5, 4, 4],
            [1, 1, 1],
            [0, 3, 3],
        ] {
            for connectivity in [Connectivity::Faces, Connectivity::All] {
                let open = |[x, y, z]: [u32; 3]| (x * x + 3 * y + 5 * z) % 11 != 4;
                let grid = Grid::new(size, connectivity, open).unwrap();
                let (graph, cell) = (Graph::from_grid(grid.clone()), |at| grid.cell(at).unwrap());
                for from in 0..graph.vertex_count() {
                    assert_eq!(grid.vertex(cell(from)), Some(from));
                    assert_eq!(grid.is_open(cell(from)), open(cell(from)));
                    let is_near = |&to: &u32| are_neighbours(&grid, cell(from), cell(to));
                    assert!(
                        graph
                            .neighbors(from)
                            .eq((0..graph.vertex_count()).filter(is_near))
                    );
                }
            }
        }
    }

    #[test]
    fn too_many_cells_are_refused_before_any_is_asked_about() {
        for size in [[100_000, 100_000, 1], [u32::MAX; 3]] {
            let grid = Grid::new(size, Connectivity::Faces, |_| unreachable!());
            assert!(matches!(grid, Err(Error::TooLarge { .. })));
        }
    }
}
