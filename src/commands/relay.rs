//! Takes results from one of the library's callbacks, which cannot fail, to a report that can.

use crate::report::units::milliseconds;
use anyhow::Result;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub struct Relay {
    start: Instant,
    reporting: Duration,
    outcome: Result<()>,
}

impl Relay {
    pub fn start() -> Self {
        Self {
            start: Instant::now(),
            reporting: Duration::ZERO,
            outcome: Ok(()),
        }
    }

    /// Stops the searches if `report` fails.
    pub fn pass(&mut self, report: impl FnOnce() -> Result<()>) -> ControlFlow<()> {
        let start = Instant::now();
        self.outcome = report();
        self.reporting += start.elapsed();
        match self.outcome {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    }

    /// The milliseconds since the start, less those spent in reporting.
    pub fn finish(self) -> Result<f64> {
        (self.outcome).map(|()| milliseconds(self.start.elapsed() - self.reporting))
    }
}
