//! The paths of a finished search. On a grid with diagonal moves, they are made straight.

use super::levels;
use crate::engine::backend::{Label, Results};
use crate::graph::diagonals::straighten;
use crate::support::host_memory;
use crate::{Grid, Result};

/// A grid that has diagonal moves, and the ascending arcs that the search avoided.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Diagonals<'a> {
    pub grid: &'a Grid,
    pub avoided_arcs: &'a [[u32; 2]],
}

pub(super) struct Paths<'a> {
    results: &'a dyn Results,
    level_sizes: &'a [u32],
    diagonals: Option<Diagonals<'a>>,
    /// A device's reached vertices, level after level, once a path has needed them.
    vertices: Vec<u32>,
    /// Where each of those levels starts.
    starts: Vec<u32>,
}

impl<'a> Paths<'a> {
    pub fn new(
        results: &'a dyn Results,
        level_sizes: &'a [u32],
        diagonals: Option<Diagonals<'a>>,
    ) -> Self {
        Self {
            results,
            level_sizes,
            diagonals,
            vertices: Vec::new(),
            starts: Vec::new(),
        }
    }

    /// The vertices from a source to `vertex`, which is at `depth`.
    pub fn to(&mut self, vertex: u32, depth: u32) -> Result<Vec<u32>> {
        let mut path = self.results.path(vertex, depth)?;
        let Some(Diagonals { grid, avoided_arcs }) = self.diagonals else {
            return Ok(path);
        };
        let is_on_device = self.results.device_address(Label::Depth).is_some();
        if is_on_device && self.vertices.is_empty() {
            self.download_levels()?;
        }
        let is_at = |vertex: u32, depth: u32| {
            if is_on_device {
                let [start, len] =
                    [&self.starts[..], self.level_sizes].map(|of| of[depth as usize] as usize);
                return self.vertices[start..][..len].binary_search(&vertex).is_ok();
            }
            let mut found = [0];
            self.results.depths_of(&[vertex], &mut found).is_ok() && found == [depth]
        };
        straighten(grid, &mut path, |from, to, depth| {
            is_at(from, depth) && avoided_arcs.binary_search(&[from, to]).is_err()
        })?;
        Ok(path)
    }

    fn download_levels(&mut self) -> Result<()> {
        let sizes = self.level_sizes;
        self.starts = host_memory::zeroed(sizes.len())?;
        for depth in 1..sizes.len() {
            self.starts[depth] = self.starts[depth - 1] + sizes[depth - 1];
        }
        self.vertices = host_memory::paged_in(levels::reached(sizes) as usize)?;
        self.results.list(sizes, &mut self.vertices, &mut [])
    }
}
