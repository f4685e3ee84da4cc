//! A pass over the arcs of whichever vertices a kernel chooses.

use crate::{Array, HubQueue};

/// Each launch but the last visits the arcs of some ordinary vertices, and queues the hubs among
/// them. The last shares the hubs' arcs over the grid.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ArcPass {
    /// Has room for every vertex of more than `hub_degree` arcs.
    pub hubs: HubQueue,
    /// One [`HubCount`](crate::HubCount), which is zero before the first launch.
    pub hub_count: Array<u64>,
    pub hub_degree: u64,
    /// The launch's vertices, of which the last has none.
    pub first_vertex: u32,
    pub vertex_count: u32,
}
