//! Bottom-up: each unvisited vertex looks through its list for a visited one.

use crate::search::PullArrays;
use crate::{Array, Csr};

/// Writes every word of `found`: the lists' owners that are not `visited` and have an entry in
/// `opposite`. There is a list for every bit of `visited`. A block needs a search's
/// [`shared_bytes`](crate::search::shared_bytes).
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PullBlock {
    pub lists: Csr,
    pub index: PullArrays,
    pub opposite: Array<u32>,
    pub visited: Array<u32>,
    pub found: Array<u32>,
    /// Optional. It is right for the vertices found, and unchanged for the visited.
    pub parents: Array<u32>,
    /// Not zero in the first such step of a search, which guesses the parents.
    pub is_first: u64,
}
