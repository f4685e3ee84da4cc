//! The device's time for one question.

use crate::Result;
use crate::engine::gpu::runtime::device::Device;
use crate::engine::gpu::runtime::stream::{Event, Stream};
use std::sync::Arc;
use std::time::Duration;

#[derive(Debug)]
pub struct Stopwatch {
    started: Event,
    ended: Event,
    is_running: bool,
}

impl Stopwatch {
    pub fn new(device: &Arc<dyn Device>) -> Result<Self> {
        Ok(Self {
            started: Event::new(device)?,
            ended: Event::new(device)?,
            is_running: false,
        })
    }

    /// Forgets a start that no `wait` has followed.
    pub fn reset(&mut self) {
        self.is_running = false;
    }

    /// Does nothing if an earlier part of the question has started it.
    pub fn start(&mut self, stream: &Stream) -> Result<()> {
        match std::mem::replace(&mut self.is_running, true) {
            true => Ok(()),
            false => stream.record(&self.started),
        }
    }

    /// Waits for the stream's work, up to whose end `elapsed` then counts.
    pub fn wait(&mut self, stream: &Stream) -> Result<()> {
        self.reset();
        stream.record(&self.ended)?;
        stream.synchronize()
    }

    pub fn elapsed(&self) -> Result<Duration> {
        self.ended.since(&self.started)
    }
}
