//! One level of a search on one block of a graph that is spread over several processes.
//!
//! A block's lists lead from one range of vertices to another, each numbered from 0, so a list's
//! owner and its entries index different arrays. Any launch shape will do.

mod pull;
mod push;

pub use pull::PullBlock;
pub use push::{BlockFrontier, PushBlock, QueueBlockHubs};
