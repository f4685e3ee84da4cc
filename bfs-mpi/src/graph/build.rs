//! Builds each rank's block in two passes over the edges, so that they are never held as a list.

use super::{ArcSet, EdgeShare, route};
use crate::layout::Layout;
use crate::machine;
use crate::world::{Group, World};
use anyhow::Result;
use bfs_host::internals;
use bfs_host::internals::partition::{ArcCounter, Block, Side};
use rayon::prelude::*;
use std::iter::zip;

/// Host memory at the peak of building: for an arc in one set of lists, for a list, and for all
/// that a search then keeps for a slot.
const ARC_BYTES: u64 = 6;
const LIST_BYTES: u64 = 12;
const SLOT_BYTES: u64 = 16;

/// What is known of a graph before its edges are read.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Outline {
    pub vertex_count: u32,
    /// With repeats.
    pub expected_arcs: u64,
    pub directed: bool,
    /// Whether each edge that is read stands for an arc each way.
    pub mirrored: bool,
}

/// This rank's part of a graph.
pub struct DistributedGraph {
    pub layout: Layout,
    pub block: Block,
    /// In all blocks.
    pub arc_count: u64,
}

impl DistributedGraph {
    /// With `reverse`, every arc is turned round.
    pub fn build(
        world: &World,
        outline: Outline,
        edges: &mut dyn EdgeShare,
        reverse: bool,
    ) -> Result<Self> {
        let layout = Layout::new(outline.vertex_count, world.size(), world.rank())?;
        let arcs = ArcSet {
            forward: outline.mirrored || !reverse,
            backward: outline.mirrored || reverse,
            loops: false,
        };
        let flip = |&[tail, head]: &[u32; 2]| [head, tail];
        let ensure_room =
            |arcs| machine::ensure_room(world, peak_bytes(&layout, outline.directed, arcs));
        // A graph that is far too large is refused before a pass over it.
        ensure_room(outline.expected_arcs / u64::from(world.size()))?;

        let counter = |side| ArcCounter::new(layout.len(side));
        let mut by_tail = counter(Side::Tails);
        let mut by_head = outline.directed.then(|| counter(Side::Heads));
        route(world, &layout, edges, arcs, |arcs| {
            by_tail.add(arcs.iter().copied());
            by_head
                .iter_mut()
                .for_each(|lists| lists.add(arcs.iter().map(flip)));
            Ok(())
        })?;
        ensure_room(by_tail.total())?;

        let mut by_tail = by_tail.into_dealer()?;
        let mut by_head = by_head.map(ArcCounter::into_dealer).transpose()?;
        route(world, &layout, edges, arcs, |arcs| {
            by_tail.add(arcs.iter().copied());
            by_head
                .iter_mut()
                .for_each(|lists| lists.add(arcs.iter().map(flip)));
            Ok(())
        })?;
        let block = Block::new(by_tail, by_head, layout.len(Side::Heads))?;
        let [arc_count] = world.sum([block.arc_count()])?;
        Ok(Self {
            layout,
            block,
            arc_count,
        })
    }

    /// For each of this rank's slots, the arcs in all blocks that have it on `side`, which is the
    /// tails or the side that pulls.
    pub fn degrees(&self, world: &World, side: Side) -> Result<Vec<u32>> {
        let (piece_len, block) = (self.layout.piece_len as usize, &self.block);
        let mut in_block: Vec<u32> = internals::zeroed(self.layout.len(side) as usize)?;
        let places = in_block.par_iter_mut().enumerate();
        places.for_each(|(index, degree)| *degree = block.degree(side, index as u32));

        let pieces: Vec<_> = in_block.chunks(piece_len).collect();
        let add = |mut sums: Vec<u32>, more: Vec<u32>| {
            zip(&mut sums, more).for_each(|(sum, more)| *sum += more);
            sums
        };
        let parts = world.exchange(Group::Sharing(side), &pieces)?;
        Ok(parts.into_iter().reduce(add).unwrap_or_default())
    }
}

fn peak_bytes(layout: &Layout, directed: bool, arcs: u64) -> u64 {
    let lists = |side| ARC_BYTES * arcs + LIST_BYTES * u64::from(layout.len(side));
    lists(Side::Tails)
        + u64::from(directed) * lists(Side::Heads)
        + SLOT_BYTES * u64::from(layout.piece_len)
}
