//! The parents on a grid with diagonal moves. An engine takes any cell of the level above, and so
//! they are chosen again: the one that differs in the fewest coordinates.

use super::paths::Diagonals;
use crate::support::host_memory;
use crate::{Result, UNREACHED, Visit};
use rayon::prelude::*;

/// The least that are worth a thread.
const CELLS: usize = 1 << 9;

impl Diagonals<'_> {
    /// The parent of every cell. It has the same of the `nearest_sources`, unless those are empty.
    pub(super) fn parents(self, depths: &[u32], nearest_sources: &[u32]) -> Result<Vec<u32>> {
        let mut parents = host_memory::with_capacity(depths.len())?;
        let cells = depths.par_iter().enumerate().with_min_len(CELLS);
        parents.par_extend(cells.map(|(cell, &depth)| {
            let is_above = |from: u32| {
                depths[from as usize] == depth - 1
                    && nearest_sources.get(from as usize) == nearest_sources.get(cell)
            };
            match depth {
                UNREACHED => UNREACHED,
                0 => cell as u32,
                _ => self.parent(cell as u32, is_above),
            }
        }));
        Ok(parents)
    }

    /// The same for `visits`, which are by depth and then by number.
    pub(super) fn choose_parents(self, visits: &mut [Visit]) {
        let mut levels = visits.chunk_by_mut(|a, b| a.depth == b.depth);
        let mut above = &*levels.next().unwrap_or_default();
        for level in levels {
            level.par_iter_mut().with_min_len(CELLS).for_each(|visit| {
                let is_above = |from| {
                    (above.binary_search_by_key(&from, |other| other.vertex))
                        .is_ok_and(|at| above[at].nearest_source == visit.nearest_source)
                };
                visit.parent = Some(self.parent(visit.vertex, is_above));
            });
            above = level;
        }
    }

    fn parent(self, cell: u32, is_above: impl Fn(u32) -> bool) -> u32 {
        (self.grid.moves(cell).straightest_first())
            .find(|&from| is_above(from) && self.avoided_arcs.binary_search(&[from, cell]).is_err())
            .unwrap_or(UNREACHED)
    }
}
