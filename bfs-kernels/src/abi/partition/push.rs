//! Top-down: the frontier's lists claim the vertices that they lead to.

use crate::{Array, Csr, HubQueue};

/// Distinct owners of lists, and room to queue those that are hubs.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BlockFrontier {
    pub lists: Csr,
    pub vertices: Array<u32>,
    pub hubs: HubQueue,
    /// One raw `HubCount`.
    pub hub_count: Array<u64>,
    /// A vertex with more arcs than this is a hub.
    pub hub_degree: u32,
}

/// Fills the frontier's hub queue, whose count starts at zero.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct QueueBlockHubs(pub BlockFrontier);

/// Adds the frontier's neighbours to `claimed`, and appends the new ones to `found`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PushBlock {
    pub frontier: BlockFrontier,
    pub claimed: Array<u32>,
    pub found: Array<u32>,
    /// One word, which starts at zero.
    pub found_count: Array<u32>,
    /// Optional. It changes only for the vertices found.
    pub parents: Array<u32>,
}
