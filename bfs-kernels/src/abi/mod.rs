//! What the host and the device share: each kernel's parameters, and the search's pure plan.

mod array;
mod avoiding;
pub mod batch;
pub mod betweenness;
pub mod build;
mod csr;
mod hubs;
pub mod index;
mod kernel;
mod occupancy;
pub mod partition;
pub mod questions;
pub(crate) mod region;
pub mod results;
pub mod search;

pub use array::{Array, Quad};
pub use avoiding::{AvoidBits, Avoiding, BlockCells, MarkVertices};
pub use csr::{Csr, Offsets};
pub use hubs::{HubCount, HubQueue};
pub use kernel::{Entry, Kernel};
pub use occupancy::Occupancy;

/// No vertex, and the depth of a vertex that was not reached.
pub const NONE: u32 = u32::MAX;
/// Threads in a warp, and bits in a bitmap word.
pub const WARP_SIZE: u32 = 32;
