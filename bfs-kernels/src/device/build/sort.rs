//! The two kernels of a radix sort's pass. A block goes through its share a tile at a time.

use crate::abi::build::{
    CountKeyDigits, KeyPass, PlaceKeys, SortRoom, KEYS_PER_THREAD, KEY_DIGITS,
};
use crate::device::arch;
use crate::device::primitives::grid::{block_indexes, Steps};
use crate::device::primitives::memory::Shared;
use crate::device::primitives::warp;
use crate::WARP_SIZE;

/// A value for each of a thread's keys, in the order of the keys.
type Each<T> = [T; KEYS_PER_THREAD as usize];

#[inline(always)]
fn tile_len() -> u32 {
    arch::block_size() * KEYS_PER_THREAD
}

/// Where in the tile this thread's key `row` is. A warp's keys are consecutive.
#[inline(always)]
fn place_in_tile(row: usize) -> u32 {
    (warp::index_in_block() * KEYS_PER_THREAD + row as u32) * WARP_SIZE + warp::lane()
}

impl KeyPass {
    #[inline(always)]
    fn digit(&self, key: u64) -> u32 {
        (key.wrapping_sub(self.base) >> self.shift) as u32 % KEY_DIGITS
    }

    #[inline(always)]
    fn count_index(&self, digit: u32) -> u32 {
        digit * arch::block_count() + arch::block_index()
    }

    /// Calls `visit` with this thread's keys of each of the block's tiles, and the tile's length.
    /// The last tile is padded with a key that has the highest digit, and so stays at its end.
    #[inline(always)]
    unsafe fn for_each_tile(&self, mut visit: impl FnMut(Each<u64>, u32)) {
        let first = arch::block_index() as u64 * self.share_len;
        let end = self.keys.len.min(first + self.share_len);
        let tiles = Steps {
            next: first,
            step: tile_len() as u64,
            end,
        };
        let padding = self
            .base
            .wrapping_add(((KEY_DIGITS - 1) as u64) << self.shift);
        for start in tiles {
            let len = (end - start).min(tile_len() as u64) as u32;
            let mut keys = [0; 8];
            unroll8!(row => {
                let place = place_in_tile(row);
                keys[row] = self.keys.stream_if(place < len, start + place as u64, padding);
            });
            visit(keys, len);
        }
    }
}

impl CountKeyDigits {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (pass, totals) = (&self.0, Shared::of(SortRoom::of(arch::block_size()).starts));
        for digit in block_indexes(KEY_DIGITS) {
            totals.store(digit, 0);
        }
        arch::sync_block();
        pass.for_each_tile(|keys, len| {
            unroll8!(row => if place_in_tile(row) < len {
                totals.fetch_add(pass.digit(keys[row]), 1);
            })
        });
        arch::sync_block();
        for digit in block_indexes(KEY_DIGITS) {
            pass.counts
                .store(pass.count_index(digit), totals.load(digit) as u64);
        }
    }
}

impl PlaceKeys {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (pass, room) = (&self.pass, SortRoom::of(arch::block_size()));
        let (tile, starts) = (Shared::of(room.tile), Shared::of(room.starts));
        let own = Shared::of(room.by_warp).slice(warp::index_in_block() * KEY_DIGITS, KEY_DIGITS);
        for digit in block_indexes(KEY_DIGITS) {
            Shared::of(room.cursors).store(digit, pass.counts.load(pass.count_index(digit)));
        }
        pass.for_each_tile(|keys, len| {
            unroll8!(part => own.store(part as u32 * WARP_SIZE + warp::lane(), 0));
            arch::sync_warp();
            let mut ranks = [0; 8];
            unroll8!(row => ranks[row] = rank_in_warp(own, pass.digit(keys[row])));
            find_places(room);
            unroll8!(row => {
                let digit = pass.digit(keys[row]);
                tile.store(starts.load(digit) + own.load(digit) + ranks[row], keys[row]);
            });
            arch::sync_block();
            unroll8!(row => {
                let place = row as u32 * arch::block_size() + arch::thread_index();
                if place < len {
                    let key = tile.load(place);
                    let step = Shared::of(room.moves).load(pass.digit(key));
                    self.sorted.store(step.wrapping_add(place as u64), key);
                }
            });
        });
    }
}

/// Counts a row of digits, and gives how many like this lane's came before it. Collective: a warp.
#[inline(always)]
unsafe fn rank_in_warp(counts: Shared<u32>, digit: u32) -> u32 {
    // Eight votes are faster than `match_any` over 32 different values.
    let mut peers = u32::MAX;
    unroll8!(bit => {
        let is_set = digit >> bit & 1 != 0;
        let lanes = arch::ballot(is_set);
        peers &= if is_set { lanes } else { !lanes };
    });
    let (rank, mut before) = (warp::rank_among(peers), 0);
    if rank == 0 {
        // Atomic, as another lane may lead this digit in the next row.
        before = counts.fetch_add(digit, peers.count_ones());
    }
    arch::shuffle(before, peers.trailing_zeros()) + rank
}

/// Replaces each warp's counts by the sums over the warps before it, fills the starts and the
/// moves, and advances the cursors. Collective: the block, with a barrier first and last.
#[inline(always)]
unsafe fn find_places(room: SortRoom) {
    let (starts, by_warp) = (Shared::of(room.starts), Shared::of(room.by_warp));
    arch::sync_block();
    for digit in block_indexes(KEY_DIGITS) {
        let (mut total, mut index) = (0, digit);
        while index < by_warp.len() {
            let count = by_warp.load(index);
            by_warp.store(index, total);
            total += count;
            index += KEY_DIGITS;
        }
        starts.store(digit, total);
    }
    arch::sync_block();
    if warp::index_in_block() == 0 {
        let (cursors, moves) = (Shared::of(room.cursors), Shared::of(room.moves));
        let first = warp::lane() * (KEY_DIGITS / WARP_SIZE);
        let mut sum = 0;
        unroll8!(i => sum += starts.load(first + i as u32));
        let mut start = warp::inclusive_sum(sum) - sum;
        unroll8!(i => {
            let digit = first + i as u32;
            let (count, cursor) = (starts.load(digit), cursors.load(digit));
            starts.store(digit, start);
            moves.store(digit, cursor.wrapping_sub(start as u64));
            cursors.store(digit, cursor + count as u64);
            start += count;
        });
    }
    arch::sync_block();
}
