//! What the command runs on. Tests put emulated and faulty parts in its place.

use bfs_host::internals::partition::{Block, BlockSearcher, Role};
use bfs_host::{Engine, Result, internals};

/// The provided methods are those of real hardware.
pub trait Equipment {
    fn gpu_count(&self) -> Result<u32> {
        internals::device_count()
    }

    fn gpu(&self, device: u32) -> Result<Engine> {
        Engine::gpu(device)
    }

    fn searcher(&self, block: &Block, on: &Engine, role: &Role) -> Result<Box<dyn BlockSearcher>> {
        block.searcher(on, role)
    }

    /// A longer message is split, because MPI counts in signed 32-bit integers.
    fn max_message_bytes(&self) -> usize {
        1 << 30
    }
}

/// The machine's own GPUs and cores.
pub struct Hardware;

impl Equipment for Hardware {}
