//! Moves large slices from ordinary host memory to the device.
//!
//! The driver copies such memory on one core. Here all cores copy it through a few page-locked
//! buffers instead, filling one while the device empties another.

use super::stream::{Event, Mapped, Stream};
use crate::Result;
use crate::support::host_memory;
use bfs_kernels::Array;
use bytemuck::Pod;
use rayon::prelude::*;

/// Below this size, page-locking the staging buffers costs more than they save.
const DIRECT_BYTES: usize = 16 << 20;
const STAGE_COUNT: usize = 3;
/// Page-locking is slow, so a stage is a small part of the whole, within these bounds.
const STAGE_BYTES: (usize, usize) = (1 << 20, 8 << 20);
const MIN_CHUNKS: usize = 32;
/// What one core copies at a time.
const PIECE_BYTES: usize = 256 << 10;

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
        upload_staged(stream, to, from, <[T]>::copy_from_slice)
    }
}

/// As `upload`, with `map` applied to each element.
pub unsafe fn upload_mapped<T: Copy + Sync, U: Pod + Send>(
    stream: &Stream,
    to: Array<U>,
    from: &[T],
    map: impl Fn(T) -> U + Sync,
) -> Result<()> {
    if from.len() * size_of::<U>() < DIRECT_BYTES {
        let mut mapped = Vec::new();
        host_memory::reserve(&mut mapped, from.len())?;
        mapped.extend(from.iter().map(|&element| map(element)));
        // SAFETY: the caller keeps `to` alive.
        return unsafe { stream.write(to, &mapped) };
    }
    let fill = |to: &mut [U], from: &[T]| {
        for (to, &from) in to.iter_mut().zip(from) {
            *to = map(from);
        }
    };
    // SAFETY: the caller keeps `to` alive.
    unsafe { upload_staged(stream, to, from, fill) }
}

unsafe fn upload_staged<T: Sync, U: Pod + Send>(
    stream: &Stream,
    to: Array<U>,
    from: &[T],
    fill: impl Fn(&mut [U], &[T]) + Sync,
) -> Result<()> {
    Staging::new(stream, from.len())?.feed(from, fill, |chunk| {
        let to = to.slice(chunk.start, chunk.on_device.len);
        // SAFETY: `feed` leaves the chunk alone until the stream has passed this copy.
        unsafe { stream.start_write(to, chunk.on_host) }
    })
}

/// Part of a slice, staged in memory that the device can read.
pub struct Chunk<'a, T> {
    /// Where it starts in the slice.
    pub start: u64,
    pub on_host: &'a [T],
    pub on_device: Array<T>,
}

/// A page-locked buffer.
#[derive(Debug)]
pub(super) struct Stage<T> {
    pub memory: Mapped<T>,
    /// Passed once the device has finished with `memory`.
    pub released: Event,
}

impl<T: Pod> Stage<T> {
    pub fn new(stream: &Stream, len: usize) -> Result<Self> {
        Ok(Self {
            memory: Mapped::new(stream.device(), len)?,
            released: Event::new(stream.device())?,
        })
    }
}

/// Page-locked buffers, used in turn.
pub struct Staging<'a, T> {
    stream: &'a Stream,
    stages: Vec<Stage<T>>,
    chunk_len: usize,
}

impl<'a, T: Pod + Send> Staging<'a, T> {
    /// Buffers that suit a slice of `len` elements.
    pub fn new(stream: &'a Stream, len: usize) -> Result<Self> {
        let bytes = (len * size_of::<T>() / MIN_CHUNKS).clamp(STAGE_BYTES.0, STAGE_BYTES.1);
        let chunk_len = (bytes.next_power_of_two() / size_of::<T>()).min(len.max(1));
        let count = len.div_ceil(chunk_len).min(STAGE_COUNT);
        let stages = (0..count).map(|_| Stage::new(stream, chunk_len));
        Ok(Self {
            stream,
            stages: stages.collect::<Result<_>>()?,
            chunk_len,
        })
    }

    /// Stages `from` a chunk at a time with `fill`, and has `consume` queue the stream's work on
    /// each. Returns when that work is done. `from` has the length given to `new`.
    pub fn feed<S: Sync>(
        &mut self,
        from: &[S],
        fill: impl Fn(&mut [T], &[S]) + Sync,
        mut consume: impl FnMut(Chunk<'_, T>) -> Result<()>,
    ) -> Result<()> {
        for (index, part) in from.chunks(self.chunk_len).enumerate() {
            let stage = &mut self.stages[index % STAGE_COUNT];
            stage.released.wait()?;
            fill_in_parallel(&mut stage.memory.as_mut_slice()[..part.len()], part, &fill);
            consume(Chunk {
                start: (index * self.chunk_len) as u64,
                on_host: &stage.memory.as_slice()[..part.len()],
                on_device: stage.memory.array().slice(0, part.len() as u64),
            })?;
            self.stream.record(&stage.released)?;
        }
        self.stream.synchronize()
    }
}

pub(super) fn fill_in_parallel<S: Sync, T: Send>(
    to: &mut [T],
    from: &[S],
    fill: &(impl Fn(&mut [T], &[S]) + Sync),
) {
    let piece = PIECE_BYTES / size_of::<T>();
    to.par_chunks_mut(piece)
        .zip(from.par_chunks(piece))
        .for_each(|(to, from)| fill(to, from));
}

#[cfg(all(test, feature = "emulator"))]
mod tests {
    use super::*;
    use crate::engine::gpu::runtime::stream::Buffer;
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
            let buffer = Buffer::new(stream.device(), len as u64).unwrap();
            let mut received = vec![u32::MAX; len];
            // SAFETY: the buffer outlives these calls.
            unsafe {
                upload_mapped(stream, buffer.array(), &sent, |wide| (wide >> 32) as u32).unwrap();
                stream.read(&mut received, buffer.array()).unwrap();
            }
            assert!(received.into_iter().eq(0..len as u32), "{len} elements");
        }
    }
}
