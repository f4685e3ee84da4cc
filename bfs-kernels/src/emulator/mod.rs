//! Runs the kernels' own source on the host. It is test equipment, not an engine.
//!
//! Each thread of a kernel is a coroutine, and a seeded schedule decides which one runs. A launch
//! panics on a divergent barrier or warp operation, a deadlock, a bad memory access, or a race in
//! shared memory. It cannot show the GPU's weak memory order: all threads see a store at once.

pub(crate) mod arch;
mod block;
mod events;
mod launch;
mod memory;
mod races;
mod random;
mod stack;
#[cfg(test)]
mod tests;
mod thread;
mod warp;

pub use events::event_count;
pub use launch::{launch, Grid};
pub use memory::{Memory, POISON};

/// Ends the launch, which reports `message` with the name of the kernel.
#[cold]
#[inline(never)]
fn fault(message: std::fmt::Arguments) -> ! {
    std::panic::resume_unwind(std::boxed::Box::new(std::fmt::format(message)))
}
