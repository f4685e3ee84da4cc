//! Keeps a build within the device memory that it may use.

use crate::{Error, Result};

#[derive(Debug)]
pub struct Budget {
    pub limit: u64,
    /// What stays allocated throughout the present step.
    pub held: u64,
    /// The most that any step has been allowed.
    pub peak: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self {
            limit,
            held: 0,
            peak: 0,
        }
    }

    /// Fails unless a step may use `bytes` beside what is held.
    pub fn check(&mut self, bytes: u64) -> Result<()> {
        let (needed, free) = (self.held + bytes, self.limit);
        if needed > free {
            return Err(Error::OutOfDeviceMemory { needed, free });
        }
        self.peak = self.peak.max(needed);
        Ok(())
    }
}
