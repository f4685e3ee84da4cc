//! Brings large arrays from the device into ordinary host memory.
//!
//! The driver fills such memory on one core. Here the device fills a few page-locked buffers in
//! turn, while all cores empty those that have arrived.

use super::stream::Stream;
use super::transfer::{PIECE_BYTES, Stage};
use crate::Result;
use crate::support::host_memory::zeroed;
use bfs_kernels::Array;
use bytemuck::Pod;
use rayon::{Yield, prelude::*};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};

/// Enough to keep the bus busy while the cores hold some.
const STAGE_COUNT: usize = 8;

/// A stage's size where the stages serve one array, and locking them is part of its time.
pub(super) const ONE_OFF_STAGE_BYTES: u32 = 1 << 20;

/// A copy of `from`, which must be live device memory, with elements of four or eight bytes.
pub unsafe fn download<T: Pod + Send>(stream: &Stream, from: Array<T>) -> Result<Vec<T>> {
    let mut values = zeroed::<T>(from.len as usize)?;
    let to = bytemuck::cast_slice_mut(&mut values);
    // SAFETY: the caller keeps `from` alive.
    unsafe { Downloader::new(ONE_OFF_STAGE_BYTES).fetch(stream, to, from.cast())? };
    Ok(values)
}

/// The page-locked buffers for one stream's downloads. Each is made when it is first needed, and
/// then kept: locking pages is slow, and freeing them waits for the whole context.
#[derive(Debug)]
pub struct Downloader {
    stage_bytes: usize,
    stages: RefCell<Vec<Stage>>,
}

impl Downloader {
    pub fn new(stage_bytes: u32) -> Self {
        Self {
            stage_bytes: (stage_bytes as usize / 4).max(1) * 4,
            stages: RefCell::default(),
        }
    }

    /// Whether one core would have `words` before the others woke up.
    pub fn is_small(&self, words: usize) -> bool {
        4 * words < self.stage_bytes / 2
    }

    /// Fills `to` from the start of `from`, which must be live device memory, and waits for it.
    pub unsafe fn fetch(&self, stream: &Stream, to: &mut [u32], from: Array<u32>) -> Result<()> {
        // SAFETY: the caller keeps `from` alive.
        unsafe {
            if self.is_small(to.len()) {
                return stream.read(to, from);
            }
            self.fetch_with(stream, to, from, <[u32]>::copy_from_slice)
        }
    }

    /// As `fetch`, for elements of up to four bytes. `unpack` fills each piece of `to` from as many.
    pub unsafe fn fetch_with<T: Pod + Sync>(
        &self,
        stream: &Stream,
        to: &mut [u32],
        from: Array<T>,
        unpack: impl Fn(&mut [u32], &[T]) + Sync,
    ) -> Result<()> {
        let chunk_len = self.stage_bytes / size_of::<T>();
        let mut chunks = to.chunks_mut(chunk_len).enumerate();
        let mut stages = self.stages.borrow_mut();
        while stages.len() < chunks.len().min(STAGE_COUNT) {
            stages.push(Stage::new(stream, self.stage_bytes)?);
        }
        let (give_back, emptied) = channel();
        let (give_back, unpack) = (&give_back, &unpack);
        let mut idle: Vec<_> = stages.iter_mut().collect();
        let mut on_the_way = VecDeque::new();
        // Only this thread calls the driver.
        rayon::in_place_scope(|scope| {
            loop {
                idle.extend(emptied.try_iter());
                for (stage, (index, to)) in std::iter::from_fn(|| idle.pop()).zip(&mut chunks) {
                    let from = from.slice((index * chunk_len) as u64, to.len() as u64);
                    let bytes = &mut stage.memory.as_mut_slice()[..to.len() * size_of::<T>()];
                    // SAFETY: the caller keeps `from` alive. The stage is not read until the stream
                    // has passed its event, even if this download fails and another takes it over.
                    unsafe { stream.start_read(bytes, from.cast())? };
                    stream.record(&stage.released)?;
                    on_the_way.push_back((stage, to));
                }
                match on_the_way.pop_front() {
                    Some((stage, to)) => {
                        stage.released.wait()?;
                        scope.spawn(move |_| {
                            let arrived = bytemuck::cast_slice(stage.memory.as_slice());
                            let from = arrived[..to.len()].par_chunks(PIECE_BYTES / 4);
                            let pieces = to.par_chunks_mut(PIECE_BYTES / 4).zip(from);
                            pieces.for_each(|(to, from)| unpack(to, from));
                            // The receiver outlives the scope.
                            let _ = give_back.send(stage);
                        });
                    }
                    None if chunks.len() == 0 => return Ok(()),
                    None => idle.extend(receive_from_pool(&emptied)),
                }
            }
        })
    }
}

/// Waits for what a job of the current pool sends. The pool's own threads work meanwhile, as there
/// may be no other to do that job.
fn receive_from_pool<T>(receiver: &Receiver<T>) -> Option<T> {
    loop {
        if let Ok(received) = receiver.try_recv() {
            return Some(received);
        }
        match rayon::yield_now() {
            Some(Yield::Executed) => {}
            Some(Yield::Idle) => std::thread::yield_now(),
            None => return receiver.recv().ok(),
        }
    }
}

#[cfg(all(test, feature = "emulator"))]
mod tests {
    use super::*;
    use crate::engine::gpu::runtime::stream::Buffer;
    use crate::engine::gpu::testing::on_each_device;

    const STAGE_WORDS: usize = 1 << 17;
    const ALL_STAGES: usize = STAGE_COUNT * STAGE_WORDS;

    on_each_device!(arrays_arrive_whole, any_pool_can_download);

    fn arrays_arrive_whole(stream: &Stream) {
        let downloader = Downloader::new(4 * STAGE_WORDS as u32);
        for len in [0, 1, STAGE_WORDS, ALL_STAGES, 3 * ALL_STAGES + 77, 99_999] {
            let sent: Vec<u32> = (0..len as u32).map(|word| word ^ len as u32).collect();
            let buffer = Buffer::new(stream.device(), len as u64).unwrap();
            let mut received = vec![u32::MAX; len];
            // SAFETY: the buffer outlives these calls.
            unsafe {
                stream.write(buffer.array(), &sent).unwrap();
                let fetched = downloader.fetch(stream, &mut received, buffer.array());
                fetched.unwrap();
            }
            assert!(received == sent, "{len} words");
            assert!(downloader.stages.borrow().len() <= STAGE_COUNT);
        }
    }

    fn any_pool_can_download(stream: &Stream) {
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            pool.unwrap().install(|| arrays_arrive_whole(stream));
        }
    }
}
