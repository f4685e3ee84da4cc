//! What the gpubfs commands and tests use of the private modules. Nothing here is a stable interface.
#![allow(missing_docs)]

pub mod partition;
mod testbed;

pub use crate::api::levels::{depth_sum, max_depth, reached};
pub use crate::engine::direction::DirectionRule;
#[cfg(feature = "gpu")]
pub use crate::engine::gpu::driver::device_count;
pub use crate::graph::check::arc_imbalance;
pub use crate::graph::generate::EdgeDraws;
pub use crate::graph::inspect::edge_list;
#[cfg(feature = "formats")]
pub use crate::io::gbfs::{GbfsFile, GbfsLists};
pub use crate::support::hash::mix;
pub use crate::support::host_memory::{
    collect, ensure_room, paged_in, reserve, with_capacity, zeroed,
};
pub use crate::validate::certifier::Certifier;
pub use testbed::*;

use crate::engine::backend::Label;

/// Fetches the depths and parents of a search that has both, into arrays as long as the graph.
pub fn download_tree(
    search: &crate::Search<'_>,
    depths: &mut [u32],
    parents: &mut [u32],
) -> crate::Result<()> {
    search.results().download(Label::Depth, depths)?;
    search.results().download(Label::Parent, parents)
}

/// How long the device and the bus take over each step of delivering this result, on its own. `room`
/// is as long as the graph. The CPU has no such steps.
pub fn time_delivery(
    search: &crate::Search<'_>,
    room: &mut [u32],
) -> crate::Result<Vec<(&'static str, std::time::Duration)>> {
    search.results().time_steps(room)
}

/// The vertices below `vertex_count` that pass `test`, in order.
pub fn vertices_where(vertex_count: u32, test: impl Fn(u32) -> bool) -> crate::Result<Vec<u32>> {
    collect(
        vertex_count as usize,
        (0..vertex_count).filter(|&vertex| test(vertex)),
    )
}
