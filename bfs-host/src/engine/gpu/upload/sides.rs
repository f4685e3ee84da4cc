//! A graph's arcs with none of its indexes, for the kernels other than the search's.

use super::graph::{DeviceForm, GpuGraph};
use bfs_kernels::{Csr, Occupancy};

#[derive(Clone, Copy, Debug)]
pub enum Sides {
    /// On an undirected graph, `backward` is the same as `forward`.
    Lists {
        forward: Csr,
        backward: Option<Csr>,
    },
    Grid(Occupancy),
}

/// Evaluates `$body` with the forward arcs and any backward ones, whichever form they have.
macro_rules! with_sides {
    ($sides:expr, |$forward:pat_param, $backward:pat_param| $body:expr) => {
        match $sides {
            $crate::engine::gpu::upload::sides::Sides::Lists { forward, backward } => {
                let ($forward, $backward) = (forward, backward);
                $body
            }
            $crate::engine::gpu::upload::sides::Sides::Grid(grid) => {
                let ($forward, $backward) = (grid, Some(grid));
                $body
            }
        }
    };
}
pub(crate) use with_sides;

impl GpuGraph {
    /// The most arcs that a search follows from one vertex.
    pub fn highest_degree(&self, reverse: bool) -> u32 {
        match &self.arcs {
            DeviceForm::Lists { sides, .. } => sides[self.sides_of(reverse).0].degrees.highest,
            DeviceForm::Grid { grid, .. } => grid.moves,
        }
    }

    /// They are turned round for a search in `reverse`.
    pub fn sides(&self, reverse: bool) -> Sides {
        match &self.arcs {
            DeviceForm::Lists { sides, .. } => {
                let (forward, backward) = self.sides_of(reverse);
                Sides::Lists {
                    forward: sides[forward].lists.csr(),
                    backward: backward.map(|side| sides[side].lists.csr()),
                }
            }
            &DeviceForm::Grid { grid, .. } => Sides::Grid(grid),
        }
    }
}
