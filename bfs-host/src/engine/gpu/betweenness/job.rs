//! What both methods work from, and the memory that they may take.

use super::lists::SweptLists;
use crate::engine::betweenness::{Progress, SweepRequest};
use crate::engine::gpu::plan::layout::{Arena, DeviceLayout};
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::gpu::upload::graph::GpuGraph;
use crate::support::host_memory;
use crate::{CancelToken, Error, Result};
use bfs_kernels::Array;
use bfs_kernels::betweenness::Tally;
use bytemuck::Pod;
use std::cell::Cell;

/// All its arrays are live for as long as this is.
pub struct Job<'a> {
    pub stream: &'a Stream,
    pub layout: &'a DeviceLayout,
    pub budget: &'a Budget<'a>,
    pub lists: &'a SweptLists<'a>,
    pub tally: Tally,
    pub request: &'a SweepRequest<'a>,
    /// The sources whose shares are in the tally, or are on their way there.
    pub finished: usize,
    pub progress: Progress<'a>,
}

impl Job<'_> {
    /// Tells the caller how far the work has come, and fails if it is not to go on.
    pub fn report(&mut self) -> Result<()> {
        (self.progress)(self.finished);
        CancelToken::check(self.request.scope.cancel)
    }
}

/// What is left of the engine's memory limit.
pub struct Budget<'a> {
    graph: &'a GpuGraph,
    left: Cell<u64>,
}

/// Device memory that counts against a budget until it is dropped.
pub struct Held<'a> {
    buffer: Buffer<u8>,
    left: &'a Cell<u64>,
}

impl Held<'_> {
    pub fn array(&self) -> Array<u8> {
        self.buffer.array()
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.left.set(self.left.get() + self.array().len);
    }
}

impl<'a> Budget<'a> {
    pub fn new(graph: &'a GpuGraph, memory_limit: u64) -> Self {
        let left = memory_limit.saturating_sub(graph.memory.total_bytes());
        Self {
            graph,
            left: left.into(),
        }
    }

    /// The memory for the sources that run at once. As for a batch, it leaves half of what is free,
    /// and has a cap, which here gives way to `least` bytes.
    pub fn room(&self, least: u64) -> Result<u64> {
        let cap = u64::from(self.graph.layout.tuning.batch_megabytes) << 20;
        let half = self.graph.device.free_bytes()? / 2;
        Ok(cap.max(least).min(half).min(self.left.get()))
    }

    /// One allocation for all the arrays that `lay_out` takes.
    pub fn carve<T>(&self, lay_out: impl Fn(&mut Arena) -> T) -> Result<(Held<'_>, T)> {
        let (needed, free) = (bytes_of(&lay_out), self.left.get());
        if needed > free {
            return Err(Error::OutOfDeviceMemory { needed, free });
        }
        let buffer = Buffer::new(&self.graph.device, needed)?;
        let arrays = lay_out(&mut Arena::at(buffer.array().address));
        let left = &self.left;
        left.set(free - needed);
        Ok((Held { buffer, left }, arrays))
    }
}

pub fn bytes_of<T>(lay_out: impl Fn(&mut Arena) -> T) -> u64 {
    let mut arena = Arena::at(0);
    lay_out(&mut arena);
    arena.used
}

/// A copy of an array that the caller keeps alive.
pub fn download<T: Pod + Send + Sync>(searcher: &GpuSearcher, from: Array<T>) -> Result<Vec<T>> {
    let mut values = host_memory::zeroed(from.len as usize)?;
    let words = bytemuck::cast_slice_mut(&mut values);
    host_memory::page_in(words);
    // SAFETY: the caller keeps `from` alive, and this waits for the copy.
    unsafe { (searcher.downloader).fetch(&searcher.stream, words, from.cast())? };
    Ok(values)
}
