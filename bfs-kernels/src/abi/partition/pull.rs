//! Bottom-up: each unvisited vertex looks through its list for a member of the frontier.

use crate::{Array, Csr};

/// Writes every word of `found`: the lists' owners that are not `visited` and have an entry in
/// `frontier`. All three are bitmaps, and there is a list for every bit of `visited`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PullBlock {
    pub lists: Csr,
    pub frontier: Array<u32>,
    pub visited: Array<u32>,
    pub found: Array<u32>,
    /// Optional. It changes only for the vertices found.
    pub parents: Array<u32>,
}
