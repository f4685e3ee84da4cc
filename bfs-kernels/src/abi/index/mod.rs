//! Kernels that measure a graph, and build what makes its searches faster.

mod balls;
mod order;
mod packs;

pub use balls::{BuildBalls, Member, BALL_SLOTS, MAX_RADIUS, NO_BALL};
pub use order::{
    group_slot, Classify, CopyBeginnings, SortLists, Survey, CUTS, SORT_SHARED_BYTES_PER_WARP,
};
pub use packs::{FindPacks, Pack, WritePacks};

/// The most vertices that packs and balls can name. Neither is then ever `NONE` or `NO_BALL`.
pub const MAX_INDEXED_VERTICES: u32 = (1 << 27) - Pack::WINDOW;
