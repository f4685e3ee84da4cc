//! Times the parts of a download apart, for the benchmark.

use super::results::GpuResults;
use crate::Result;
use bfs_kernels::Array;
use std::time::{Duration, Instant};

impl GpuResults<'_> {
    /// The wall time of each step that the device and the bus take. `room` is as long as the graph.
    pub fn time_each_step(&self, room: &mut [u32]) -> Result<Vec<(&'static str, Duration)>> {
        let mut times = Vec::new();
        let mut time = |name, step: &mut dyn FnMut() -> Result<()>| {
            let start = Instant::now();
            step()?;
            self.stream.synchronize()?;
            times.push((name, start.elapsed()));
            Result::Ok(())
        };
        let (downloader, stream) = (self.downloader, self.stream);
        let scratch = self.workspace.queue(0);
        time("device: narrow the depths", &mut || {
            self.narrow_depths(scratch.cast(), Array::ABSENT)
        })?;
        time("bus: a byte a vertex, left in the stages", &mut || {
            // SAFETY: the queue is live, and has a word for each vertex.
            unsafe { downloader.fetch_with(stream, room, scratch.cast::<u8>(), |_, _| {}) }
        })?;
        time("device: order the reached", &mut || self.order().map(drop))?;
        let list = &mut room[..self.progress.reached as usize];
        time("bus: a word for each reached, left there", &mut || {
            // SAFETY: as above.
            unsafe { downloader.fetch_with(stream, list, scratch, |_, _| {}) }
        })?;
        Ok(times)
    }
}
