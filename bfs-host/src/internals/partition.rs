//! One rank's block of a graph, for the MPI command.

pub use crate::engine::partition::{Block, BlockSearcher, SIDE_MULTIPLE, Side};
pub use crate::graph::build::intake::{ArcCounter, ArcDealer};

use crate::{Engine, Result};

impl Block {
    /// Takes the block to the engine's processor, and never to another.
    pub fn searcher(&self, engine: &Engine, parents: bool) -> Result<Box<dyn BlockSearcher>> {
        self.searcher_on(engine.accelerator.as_deref(), parents)
    }
}
