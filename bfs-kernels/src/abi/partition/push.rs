//! Top-down: the frontier's lists claim the vertices that they lead to.

use crate::{Array, Csr, HubQueue};

/// Room to queue the owners of lists.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BlockFrontier {
    pub lists: Csr,
    pub vertices: Array<u32>,
    pub hubs: HubQueue,
    /// A raw `HubCount`, and how many vertices are queued.
    pub counts: Array<u64>,
    /// A vertex with more arcs than this is a hub.
    pub hub_degree: u32,
}

/// Queues a set, and its hubs. The counts start at zero.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct QueueFrontier {
    pub set: Array<u32>,
    pub frontier: BlockFrontier,
}

/// Adds the frontier's neighbours to `visited`, and the new ones to `found` too.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PushBlock {
    pub frontier: BlockFrontier,
    pub visited: Array<u32>,
    pub found: Array<u32>,
    /// Optional. It changes only for the vertices found.
    pub parents: Array<u32>,
}
