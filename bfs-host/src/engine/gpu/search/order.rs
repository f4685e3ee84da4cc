//! Lists a finished search's vertices on the device, by depth and then by number.

use super::results::GpuResults;
use crate::Result;
use crate::engine::gpu::runtime::launch::launch;
use bfs_kernels::results::{CountDigits, DIGIT_BITS, DIGITS, PlaceVertices, ScanDigits, SortPass};
use bfs_kernels::search::{LAYERS, TILE_VERTICES};
use bfs_kernels::{Array, WARP_SIZE};

/// About as many warps as a large card holds. More shares would only lengthen the scan.
const MAX_SHARES: u64 = 4096;

/// The reached vertices in order, and as many words beside them that are free.
pub struct Ordered {
    pub vertices: Array<u32>,
    pub spare: Array<u32>,
}

impl GpuResults<'_> {
    /// Starts the sort, which ends in one of the queues.
    pub fn order(&self) -> Result<Ordered> {
        let (stream, workspace, progress) = (self.stream, self.workspace, &self.progress);
        let [mut sorted, mut spare] =
            [0, 1].map(|side| workspace.queue(side).slice(0, progress.reached.into()));
        let (mut visited, mut listed) = (self.visited(), Array::ABSENT);
        let depth_bits = progress.depth.max(1).ilog2() + 1;
        for shift in (0..depth_bits).step_by(DIGIT_BITS as usize) {
            let len = match shift {
                0 => self.labels.depths.len,
                _ => listed.len,
            };
            let tiles = len.div_ceil(TILE_VERTICES.into());
            let shares = tiles.min(MAX_SHARES).next_multiple_of(4);
            let (totals, counts) = self.counters(shares);
            let pass = SortPass {
                depths: self.labels.depths,
                visited,
                listed,
                counts,
                totals,
                shares: shares as u32,
                share_tiles: tiles.div_ceil(shares) as u32,
                shift,
                bits: DIGIT_BITS.min(depth_bits - shift),
            };
            let warps = |count: u64| count * u64::from(WARP_SIZE);
            (sorted, spare) = (spare, sorted);
            // SAFETY: the arrays are the searcher's, and a queue has room for every vertex.
            unsafe {
                launch(stream, warps(shares), CountDigits(pass))?;
                launch(stream, warps(1 << pass.bits), ScanDigits(pass))?;
                launch(stream, warps(shares), PlaceVertices { pass, sorted })?;
            }
            (visited, listed) = (Array::ABSENT, sorted);
        }
        Ok(Ordered {
            vertices: sorted,
            spare,
        })
    }

    /// Room for the totals and the counts. Each layer has `DIGITS` words for a tile.
    fn counters(&self, shares: u64) -> (Array<u32>, Array<u32>) {
        // One tile needs the most: the totals, and four shares.
        const _: () = assert!(LAYERS > 5);
        let (free, digits) = (self.workspace.spare_words(), u64::from(DIGITS));
        (free.slice(0, digits), free.slice(digits, digits * shares))
    }
}
