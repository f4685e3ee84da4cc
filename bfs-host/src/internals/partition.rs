//! One rank's block of a graph, for the MPI command.

pub use crate::engine::partition::{
    Block, BlockSearcher, Level, Mail, Packing, Role, SIDE_MULTIPLE, Side, SlotLabels, Topic,
    packing,
};
pub use crate::graph::build::intake::{ArcCounter, ArcDealer};
pub use bfs_kernels::partition::{Deal, Pieces};

use crate::{Engine, Result};

impl Block {
    /// Takes the block to the engine's processor, and never to another.
    pub fn searcher(&self, engine: &Engine, role: &Role) -> Result<Box<dyn BlockSearcher>> {
        self.searcher_on(engine.gpu.as_deref(), role, engine.allowance.device_bytes)
    }
}
