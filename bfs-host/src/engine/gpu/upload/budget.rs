//! Keeps a build, or the work of a question, within the device memory that it may use.

use crate::engine::gpu::plan::layout::Arena;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::{Error, Result};
use bfs_kernels::Array;
use std::cell::Cell;

#[derive(Debug)]
pub struct Budget {
    pub limit: u64,
    /// What stays allocated throughout the present step.
    pub held: Cell<u64>,
    /// The most that any step has been allowed.
    pub peak: Cell<u64>,
}

/// Device memory that counts against a budget until it is dropped.
pub struct Held<'a>(Buffer<u8>, &'a Budget);

impl Held<'_> {
    pub fn array(&self) -> Array<u8> {
        self.0.array()
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.1.held.update(|held| held - self.array().len);
    }
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        let (held, peak) = Default::default();
        Self { limit, held, peak }
    }

    pub fn left(&self) -> u64 {
        self.limit - self.held.get()
    }

    /// Fails unless a step may use `bytes` beside what is held.
    pub fn check(&self, bytes: u64) -> Result<()> {
        let (needed, free) = (self.held.get() + bytes, self.limit);
        if needed > free {
            return Err(Error::OutOfDeviceMemory { needed, free });
        }
        self.peak.update(|peak| peak.max(needed));
        Ok(())
    }

    /// One allocation for all the arrays that `lay_out` takes.
    pub fn carve<T>(
        &self,
        on: &Stream,
        lay_out: impl Fn(&mut Arena) -> T,
    ) -> Result<(Held<'_>, T)> {
        let bytes = bytes_of(&lay_out);
        self.check(bytes)?;
        let buffer = Buffer::new(on.device(), bytes)?;
        let arrays = lay_out(&mut Arena::at(buffer.array().address));
        self.held.update(|held| held + bytes);
        Ok((Held(buffer, self), arrays))
    }
}

pub fn bytes_of<T>(lay_out: impl Fn(&mut Arena) -> T) -> u64 {
    let mut arena = Arena::at(0);
    lay_out(&mut arena);
    arena.used
}
