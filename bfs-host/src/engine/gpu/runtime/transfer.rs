//! Moves large slices from ordinary host memory to the device.
//!
//! The driver copies such memory on one core. Here all cores copy it through a few page-locked
//! buffers instead, filling one while the device empties another.

use super::stream::{Buffer, Event, Mapped, Stream};
use crate::Result;
use crate::support::host_memory;
use bfs_kernels::Array;
use bytemuck::Pod;
use rayon::prelude::*;
use std::collections::VecDeque;

/// Below this size, page-locking the staging buffers costs more than they save.
const DIRECT_BYTES: usize = 16 << 20;
const STAGE_COUNT: usize = 3;
/// Page-locking is slow, so a stage is a small part of the whole, within these bounds.
const STAGE_BYTES: (usize, usize) = (1 << 20, 8 << 20);
const MIN_CHUNKS: usize = 32;
/// What one core copies at a time.
pub(super) const PIECE_BYTES: usize = 256 << 10;

/// Copies `from` to the start of `to`, which must be live device memory, and waits for it.
pub unsafe fn upload<T: Pod + Send + Sync>(
    stream: &Stream,
    to: Array<T>,
    from: &[T],
) -> Result<()> {
    // SAFETY: the caller keeps `to` alive.
    unsafe {
        if size_of_val(from) < DIRECT_BYTES {
            return stream.write(to, from);
        }
        Uploader::new(stream, size_of_val(from) as u64)?.start_slice(to, from)?;
    }
    stream.synchronize()
}

/// A new buffer that holds `from`, with `map` applied to each element.
pub fn uploaded<T: Copy + Sync, U: Pod + Send>(
    stream: &Stream,
    from: &[T],
    map: impl Fn(T) -> U + Sync,
) -> Result<Buffer<U>> {
    let buffer = Buffer::new(stream.device(), from.len() as u64)?;
    let bytes = from.len() * size_of::<U>();
    if bytes < DIRECT_BYTES {
        let mapped = host_memory::collect(from.len(), from.iter().copied().map(map))?;
        // SAFETY: the buffer has room, and outlives the copy.
        return unsafe { stream.write(buffer.array(), &mapped) }.map(|()| buffer);
    }
    let fill = |first: usize, to: &mut [U]| {
        for (to, &from) in to.iter_mut().zip(&from[first..]) {
            *to = map(from);
        }
    };
    // SAFETY: dropping the buffer waits for the copies.
    unsafe { Uploader::new(stream, bytes as u64)?.start(buffer.array(), fill)? };
    stream.synchronize().map(|()| buffer)
}

/// A page-locked buffer.
#[derive(Debug)]
pub(super) struct Stage {
    pub memory: Mapped<u8>,
    /// Passed once the device has finished with `memory`.
    pub released: Event,
}

impl Stage {
    pub fn new(stream: &Stream, len: usize) -> Result<Self> {
        Ok(Self {
            memory: Mapped::new(stream.device(), len)?,
            released: Event::new(stream.device())?,
        })
    }
}

/// Page-locked buffers, used in turn. Dropping them waits for the copies.
pub struct Uploader<'a> {
    stream: &'a Stream,
    stages: VecDeque<Stage>,
}

impl<'a> Uploader<'a> {
    /// Buffers that suit `bytes` in all.
    pub fn new(stream: &'a Stream, bytes: u64) -> Result<Self> {
        let bytes = (bytes as usize).max(1).next_multiple_of(8);
        let stage_bytes = (bytes / MIN_CHUNKS).clamp(STAGE_BYTES.0, STAGE_BYTES.1);
        let stage_bytes = bytes.min(1 << stage_bytes.ilog2());
        let count = bytes.div_ceil(stage_bytes).min(STAGE_COUNT);
        let stages = (0..count).map(|_| Stage::new(stream, stage_bytes));
        Ok(Self {
            stream,
            stages: stages.collect::<Result<_>>()?,
        })
    }

    /// Queues the copies that fill `to`. `fill` writes the elements from an index on, on any core.
    ///
    /// # Safety
    ///
    /// `to` must be live device memory until the stream has passed the copies.
    pub unsafe fn start<T: Pod + Send>(
        &mut self,
        to: Array<T>,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<()> {
        let (len, piece) = (to.len as usize, PIECE_BYTES / size_of::<T>());
        let stage_len = self.stages[0].memory.as_slice().len() / size_of::<T>();
        for first in (0..len).step_by(stage_len) {
            self.stages.rotate_left(1);
            let stage = &mut self.stages[0];
            stage.released.wait()?;
            let staged = bytemuck::cast_slice_mut(stage.memory.as_mut_slice());
            let staged = &mut staged[..stage_len.min(len - first)];
            (staged.par_chunks_mut(piece).enumerate())
                .for_each(|(index, to)| fill(first + index * piece, to));
            let to = to.slice(first as u64, staged.len() as u64);
            // SAFETY: the stage is left alone until the stream has passed the event after this copy.
            unsafe { self.stream.start_write(to, staged)? };
            self.stream.record(&stage.released)?;
        }
        Ok(())
    }

    /// As [`Self::start`], for a copy of `from` at the start of `to`.
    pub unsafe fn start_slice<T: Pod + Send + Sync>(
        &mut self,
        to: Array<T>,
        from: &[T],
    ) -> Result<()> {
        let fill = |first: usize, to: &mut [T]| to.copy_from_slice(&from[first..][..to.len()]);
        // SAFETY: the caller keeps `to` alive.
        unsafe { self.start(to.slice(0, from.len() as u64), fill) }
    }
}

#[cfg(all(test, feature = "emulator"))]
mod tests {
    use super::*;
    use crate::engine::gpu::testing::on_each_device;

    const DIRECT_WORDS: usize = DIRECT_BYTES / 4;
    const LENS: [usize; 5] = [0, 1, 1000, DIRECT_WORDS, DIRECT_WORDS + 77];

    on_each_device!(slices_arrive_whole, elements_are_mapped_on_the_way);

    fn slices_arrive_whole(stream: &Stream) {
        for len in LENS {
            let sent: Vec<u32> = (0..len as u32).collect();
            let buffer = Buffer::<u32>::new(stream.device(), len as u64 + 1).unwrap();
            let mut received = vec![0; len + 1];
            // SAFETY: the buffer outlives these calls.
            unsafe {
                stream.fill(buffer.array(), 0xff).unwrap();
                upload(stream, buffer.array(), &sent).unwrap();
                stream.read(&mut received, buffer.array()).unwrap();
            }
            assert_eq!(received.pop(), Some(u32::MAX));
            assert!(received == sent, "{len} elements");
        }
    }

    fn elements_are_mapped_on_the_way(stream: &Stream) {
        for len in LENS {
            let sent: Vec<u64> = (0..len as u64).map(|index| index << 32).collect();
            let buffer = uploaded(stream, &sent, |wide| (wide >> 32) as u32).unwrap();
            let mut received = vec![u32::MAX; len];
            // SAFETY: the buffer outlives the read.
            unsafe { stream.read(&mut received, buffer.array()).unwrap() };
            assert!(received.into_iter().eq(0..len as u32), "{len} elements");
        }
    }
}
