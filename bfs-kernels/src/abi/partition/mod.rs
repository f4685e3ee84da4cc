//! One process's part in a search of a graph that is spread over several.
//!
//! A block's lists lead from one range of vertices to another, each numbered from 0, so a list's
//! owner and its entries index different arrays. Either range is a row of *pieces*, and a vertex
//! has a *slot* in its piece. Sets are bitmaps. Any launch shape will do.

mod deal;
mod messages;
mod pull;
mod push;

pub use deal::{Deal, Pieces};
pub use messages::{
    ClaimSlots, CountMembers, GatherParents, Members, Message, ReadSet, ReportTotals,
    ScatterParents, WriteSet,
};
pub use pull::PullBlock;
pub use push::{BlockFrontier, PushBlock, QueueFrontier};
