//! A pass over the arcs of whichever vertices a kernel chooses.

use crate::{Array, HubQueue};

/// It takes two launches. The first visits the arcs of ordinary vertices and queues the hubs, and
/// the second shares the hubs' arcs over the grid.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ArcPass {
    /// Has room for every vertex of more than `hub_degree` arcs.
    pub hubs: HubQueue,
    /// One [`HubCount`](crate::HubCount), which is zero before the first launch.
    pub hub_count: Array<u64>,
    pub hub_degree: u32,
    /// Zero in the second launch.
    pub vertex_count: u32,
}
