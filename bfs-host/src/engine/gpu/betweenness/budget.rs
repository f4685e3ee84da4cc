//! The device memory that betweenness may take.

use crate::engine::gpu::plan::layout::Arena;
use crate::engine::gpu::runtime::stream::Buffer;
use crate::engine::gpu::upload::graph::GpuGraph;
use crate::{Error, Result};
use bfs_kernels::Array;
use std::cell::Cell;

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
