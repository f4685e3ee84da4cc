//! Turns counts into offsets: sum each tile, scan the sums, then scan within each tile.

use super::shares::{indexes, tile_indexes, tiles};
use crate::abi::build::{KeepLowBits, ScanTiles, SumTiles, TILE};
use crate::device::primitives::warp;
use crate::WARP_SIZE;

impl SumTiles {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let len = self.values.len;
        for tile in tiles(len) {
            let mut sum = 0;
            for index in tile_indexes(tile, len) {
                sum += self.values.stream_if(index < len, index, 0);
            }
            let sum = warp::sum_wide(sum);
            if warp::lane() == 0 {
                self.sums.store(tile / TILE, sum);
            }
        }
    }
}

impl ScanTiles {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let len = self.values.len;
        for tile in tiles(len) {
            let mut before = self
                .starts
                .load_if(self.starts.is_present(), tile / TILE, 0);
            for index in tile_indexes(tile, len) {
                let value = self.values.load_if(index < len, index, 0);
                let through = before + warp::inclusive_sum_wide(value);
                if index < len {
                    self.values.store(index, through - value);
                }
                before = warp::shuffle_wide(through, WARP_SIZE - 1);
            }
        }
    }
}

impl KeepLowBits {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for index in indexes(self.wide.len) {
            if index < self.wide.len {
                self.narrow
                    .store(index, (self.wide.load(index) & self.mask) as u32);
            }
        }
    }
}
