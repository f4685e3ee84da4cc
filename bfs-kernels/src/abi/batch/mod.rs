//! Many independent searches at once: bit-parallel, or one to a block.
//!
//! Each search has *ends*: its source, below a target or `NONE`. A search stops at its target, which
//! is not its source.

pub(crate) mod bit_parallel;
pub(crate) mod per_block;

pub use bit_parallel::{BitParallel, ListPieces, Pieces, Rows, CELL_BITS};
pub use per_block::{GridPerBlock, ListPaths, ListsPerBlock, PerBlock};

/// Set in the size of the level that holds a search's target.
pub const MET: u32 = 1 << 31;
