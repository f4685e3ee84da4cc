//! One search to a block, so that a level costs a block barrier instead of a grid barrier.

use super::MET;
use crate::abi::region::Region;
use crate::{Array, Avoiding, Csr, Occupancy};

/// Block `b` goes on with the search of `ends[b]` for `levels` levels, using row `b` of each array.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PerBlock {
    pub ends: Array<u64>,
    /// Rows of `queue_len`. Even levels are queued from the front and odd ones from the back,
    /// which keeps a narrow search in a few cache lines.
    pub queues: Array<u32>,
    /// Rows with a bit for each vertex.
    pub visited: Array<u32>,
    /// Rows of `window`: the size of each level below `depth`. A search that has ended repeats its
    /// [last entry](Self::is_last) at the end of its row, where the next launch looks.
    pub level_sizes: Array<u32>,
    /// Optional rows of `vertex_count`, all `NONE` at first.
    pub depths: Array<u32>,
    pub vertex_count: u32,
    /// At most 2^24.
    pub queue_len: u32,
    pub window: u32,
    /// The depth of the frontier: 0 to start the searches, and a multiple of `window` to go on.
    pub depth: u32,
    /// At most `window`.
    pub levels: u32,
    /// The length of a row of `visited`, to keep it in shared memory during the launch; or 0.
    pub shared_words: u32,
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
