//! A rank's device memory, beside its lists and their index.

use super::super::{Block, Role, Side};
use crate::engine::gpu::plan::layout::Arena;
use bfs_kernels::{Array, HubCount, HubQueue};

/// A longer list is shared between warps. At 24 bytes a hub, the queue adds under 5% to the lists.
const HUB_DEGREE: u64 = 128;
/// A set is numbered in at most this many shares, each of which adds up the counts before it.
pub const MAX_SHARES: u64 = 2048;

#[derive(Clone, Copy)]
pub struct Arrays {
    /// All that a search starts by clearing: from `totals` to `credited`.
    pub cleared: Array<u8>,
    /// As [`ClaimSlots`](bfs_kernels::partition::ClaimSlots) keeps them, over all levels so far.
    pub totals: Array<u64>,
    /// Sets of this rank's slots.
    pub reached: Array<u32>,
    pub goals: Array<u32>,
    pub news: [Array<u32>; 2],
    /// For each side: what owners have announced, and the heads that this block has found.
    pub visited: [Array<u32>; 2],
    /// A set of this rank's slots for each rank that shares the side: those that it found first.
    pub credited: [Array<u32>; 2],
    /// The tails' last news.
    pub frontier: Array<u32>,
    /// A set on either side: what the last step found, or what owners have asked about.
    pub found: Array<u32>,
    /// The frontier's vertices, or a piece's parents on their way.
    pub queue: Array<u32>,
    pub hubs: HubQueue,
    pub hub_degree: u32,
    pub queue_counts: Array<u64>,
    pub share_counts: Array<u32>,
    /// For each vertex of a side that a step found, the one opposite from which it did.
    pub found_from: [Array<u32>; 2],
    pub degrees: Array<u32>,
    pub depths: Array<u32>,
    pub parents: Array<u32>,
}

impl Arrays {
    /// Lays them out from `address`, and also gives their size. What only parents need may be absent.
    pub fn at(address: u64, block: &Block, role: &Role) -> (Self, u64) {
        let (slots, arcs) = (u64::from(role.slots()), block.arc_count());
        let [tails, heads] = Side::BOTH.map(|side| u64::from(block.len(side)));
        let with_parents = block.parent_counts(role.keeps_parents).map(u64::from);
        let hub_degree = HUB_DEGREE.max(arcs.div_ceil(HubCount::MAX_HUBS));
        let optional = |arena: &mut Arena, len| match len {
            0 => Array::ABSENT,
            _ => arena.take(len),
        };
        let mut arena = Arena::at(address);
        let arrays = Self {
            totals: arena.take(3),
            reached: arena.take(slots / 32),
            goals: arena.take(slots / 32),
            news: [slots; 2].map(|len| arena.take(len / 32)),
            visited: [tails, heads].map(|len| arena.take(len / 32)),
            credited: with_parents.map(|len| optional(&mut arena, len / 32)),
            cleared: Array::new(address, arena.used),
            frontier: arena.take(tails / 32),
            found: arena.take(tails.max(heads) / 32),
            queue: arena.take(tails),
            hubs: arena.take_hubs(tails.min(arcs / hub_degree)),
            hub_degree: hub_degree as u32,
            queue_counts: arena.take(2),
            share_counts: arena.take(MAX_SHARES.min(slots / 32)),
            found_from: with_parents.map(|len| optional(&mut arena, len)),
            degrees: arena.take(slots),
            depths: arena.take(slots),
            parents: optional(&mut arena, slots * u64::from(role.keeps_parents)),
        };
        (arrays, arena.used)
    }
}
