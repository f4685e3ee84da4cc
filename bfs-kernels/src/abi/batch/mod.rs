//! Many independent searches at once: bit-parallel on shallow graphs, and one to a block on deep
//! ones.
//!
//! Bit-parallel searches keep one bit for each search and vertex. A vertex's bits are a row of
//! 16-byte *cells*, and a thread works on one cell, so neighbouring threads fetch a whole row with
//! one memory request. A level is [`Spread`] and then [`Commit`].

mod commit;
pub(crate) mod per_block;
mod rows;
mod spread;

pub use commit::{Commit, Seed};
pub use per_block::{GridPerBlock, ListsPerBlock, PerBlock};
pub use rows::{Rows, CELL_BITS};
pub use spread::{ListPieces, Spread};
