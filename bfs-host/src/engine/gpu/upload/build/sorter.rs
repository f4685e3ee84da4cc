//! Sorts 64-bit keys on the device, and drops their repeats.

use crate::Result;
use crate::engine::gpu::plan::build_memory::{sort_counts, sort_shares};
use crate::engine::gpu::runtime::launch::{launch_on_tiles, read_one};
use crate::engine::gpu::runtime::scan::scan_in;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use bfs_kernels::Array;
use bfs_kernels::build::{
    CountDistinct, CountKeyDigits, Distinct, KEY_DIGIT_BITS, KEY_DIGITS, KeyPass, PackDistinct,
    PlaceKeys, TILE, scan_room, sort_shared_bytes,
};

/// Such a block writes runs of 128 bytes on average, and fits the shared memory of every card.
const BLOCK_THREADS: u32 = 512;

/// Room for keys, and all that sorting them needs.
pub struct Sorter<'a> {
    stream: &'a Stream,
    keys: Buffer<u64>,
    spare: Buffer<u64>,
    /// The counts, and then the room for scanning them.
    counts: Buffer<u64>,
    /// Which count will hold the number of keys that were kept.
    kept_at: Option<u64>,
}

impl<'a> Sorter<'a> {
    pub fn new(stream: &'a Stream, keys: Buffer<u64>) -> Result<Self> {
        let (device, len) = (stream.device(), keys.array().len);
        Ok(Self {
            stream,
            keys,
            spare: Buffer::new(device, len)?,
            counts: Buffer::new(device, sort_counts(len) + scan_room(sort_counts(len)))?,
            kept_at: None,
        })
    }

    pub fn keys(&self) -> Array<u64> {
        self.keys.array()
    }

    /// Frees all but the keys.
    pub fn into_keys(self) -> Buffer<u64> {
        self.keys
    }

    /// Starts to sort the first `len` keys, and to move one of each value to the front. They are
    /// less than 2^`bits` above `base`, with wrapping. Unless `end_bits` is 0 they are arcs, with
    /// that many bits for each end, and self-loops are dropped.
    pub fn start(&mut self, len: u64, base: u64, bits: u32, end_bits: u32) -> Result<()> {
        for shift in (0..bits).step_by(KEY_DIGIT_BITS as usize) {
            self.sort_by_digit(len, base, shift)?;
        }
        let tiles = len.div_ceil(TILE);
        let (counts, room) = self.counts(tiles + 1);
        let distinct = Distinct {
            keys: self.keys().slice(0, len),
            end_bits: end_bits.into(),
        };
        let pack = PackDistinct {
            distinct,
            starts: counts,
            packed: self.spare.array(),
        };
        // SAFETY: there is a count for each tile and one for the total, and room for every key.
        unsafe {
            self.stream.fill(counts.slice(tiles, 1), 0)?;
            launch_on_tiles(self.stream, len, CountDistinct { distinct, counts })?;
            scan_in(self.stream, counts, room)?;
            launch_on_tiles(self.stream, len, pack)?;
        }
        std::mem::swap(&mut self.keys, &mut self.spare);
        self.kept_at = Some(tiles);
        Ok(())
    }

    /// Waits for what was started, and gives the keys that it kept.
    pub fn kept(&self) -> Result<Array<u64>> {
        // SAFETY: the counts live as long as `self`.
        let read = |index| unsafe { read_one(self.stream, self.counts.array(), index) };
        Ok(self.keys().slice(0, self.kept_at.map_or(Ok(0), read)?))
    }

    fn sort_by_digit(&mut self, len: u64, base: u64, shift: u32) -> Result<()> {
        let stream = self.stream;
        let threads = BLOCK_THREADS.min(stream.device().limits().block_threads);
        let mut shape = stream.full_grid::<PlaceKeys>(threads, sort_shared_bytes(threads))?;
        // A share has fewer than 2^32 keys.
        let blocks = u64::from(shape.blocks).max((len >> 31) + 1);
        shape.blocks = blocks.min(sort_shares(len)) as u32;
        let (counts, room) = self.counts((shape.blocks * KEY_DIGITS).into());
        let pass = KeyPass {
            keys: self.keys().slice(0, len),
            counts,
            // Whole cache lines.
            share_len: len.div_ceil(shape.blocks.into()).next_multiple_of(16),
            base,
            shift: shift.into(),
        };
        let sorted = self.spare.array();
        // SAFETY: the shares cover the keys, each block has its counts and its shared memory, and
        // dropping a buffer waits.
        unsafe {
            stream.launch(&CountKeyDigits(pass), shape)?;
            scan_in(stream, counts, room)?;
            stream.launch(&PlaceKeys { pass, sorted }, shape)?;
        }
        std::mem::swap(&mut self.keys, &mut self.spare);
        Ok(())
    }

    /// `len` counts, and the room for scanning them.
    fn counts(&self, len: u64) -> (Array<u64>, Array<u64>) {
        let all = self.counts.array();
        (all.slice(0, len), all.slice(len, all.len - len))
    }
}
