//! One search to a block, so that a level costs a block barrier instead of a grid barrier.

use super::MET;
use crate::abi::region::Region;
use crate::{Array, Avoiding, Csr, Occupancy, Quad};

/// Block `b` goes on with search `b`, using row `b` of each array.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PerBlock {
    /// Each one's source and target, and the depth and size of its frontier, which start as 0 and 1.
    pub searches: Array<Quad>,
    /// Rows of `queue_len`. Even levels are queued from the front and odd ones from the back,
    /// which keeps a narrow search in a few cache lines.
    pub queues: Array<u32>,
    /// Rows with a bit for each vertex.
    pub visited: Array<u32>,
    /// Rows of `window`: the size of each level that this launch finds.
    pub level_sizes: Array<u32>,
    /// Optional rows of `vertex_count`: each reached vertex's depth, or its parent.
    pub labels: Array<u32>,
    pub vertex_count: u32,
    /// At most 2^24.
    pub queue_len: u32,
    pub window: u32,
    pub max_depth: u32,
    /// A search pauses at the end of the level in which it has expanded this many. At least 1.
    pub most_vertices: u32,
    /// The length of a row of `visited`, to keep it in shared memory during the launch; or 0.
    pub shared_words: u32,
    /// Whether the lists hold packs.
    pub is_packed: u32,
    pub wants_parents: u32,
}

/// A level's size is counted, read and cleared in three consecutive levels, so that one barrier a
/// level is enough.
pub(crate) const COUNTERS: u32 = 3;

impl PerBlock {
    /// In place of the size of a level that did not fit in the queue.
    pub const OVERFLOWED: u32 = u32::MAX;

    /// Whether a search ends with this entry: zero, [`Self::OVERFLOWED`], or a size that has [`MET`].
    #[inline(always)]
    pub const fn is_last(size: u32) -> bool {
        size == 0 || size >= MET
    }

    /// Where a block keeps its counters, and then its bitmap, in shared memory.
    #[inline(always)]
    pub(crate) const fn regions(shared_words: u32) -> (Region<u32>, Region<u32>) {
        let counters = Region::first(COUNTERS);
        (counters, counters.then(shared_words))
    }

    /// The shared memory that a block needs.
    pub const fn shared_bytes(shared_words: u32) -> u32 {
        Self::regions(shared_words).1.end()
    }
}

/// No list may have more than 2^20 entries.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ListsPerBlock(pub PerBlock, pub Avoiding<Csr>);

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct GridPerBlock(pub PerBlock, pub Avoiding<Occupancy>);

/// Writes the paths of finished searches, each from its source to its target.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ListPaths {
    /// Each one's number and target, and where its path starts and ends in `paths`.
    pub walks: Array<Quad>,
    /// A row of `vertex_count` for each search.
    pub parents: Array<u32>,
    pub paths: Array<u32>,
    pub vertex_count: u64,
}
