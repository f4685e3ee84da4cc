//! The parents on a grid with diagonal moves.

use crate::abi::results::StraightenParents;
use crate::device::primitives::grid;
use crate::device::primitives::topology::Topology;
use crate::NONE;

impl StraightenParents {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (depths, nearest) = (self.labels.depths, self.labels.nearest);
        for cell in grid::indexes(depths.len) {
            let (cell, depth, mut fewest) = (cell as u32, depths.load(cell), 4);
            if depth == 0 || depth == NONE {
                continue;
            }
            let source = nearest.load_if(nearest.is_present(), cell, 0);
            for index in 0..self.grid.graph.moves {
                let step = self.grid.graph.step(index);
                let axes = (step.x != 0) as u32 + (step.y != 0) as u32 + (step.z != 0) as u32;
                let mut from = [NONE; 4];
                from[0] = self.grid.target_if(axes < fewest, cell, index as u64);
                self.grid.drop_avoided([cell; 4], &mut from);
                if depths.load_if(from[0] != NONE, from[0], NONE) == depth - 1
                    && nearest.load_if(nearest.is_present(), from[0], 0) == source
                {
                    self.labels.parents.store(cell, from[0]);
                    fewest = axes;
                }
            }
        }
    }
}
