//! Sends edges from the ranks that read them to the ranks whose blocks they fall in.

use super::EdgeShare;
use crate::layout::Layout;
use crate::world::{Group, World};
use anyhow::Result;
use rayon::prelude::*;

/// The arcs that an edge `[a, b]` stands for.
#[derive(Clone, Copy, Debug)]
pub struct ArcSet {
    pub forward: bool,
    pub backward: bool,
    /// Whether there are any where `a` is `b`.
    pub loops: bool,
}

impl ArcSet {
    /// One for each edge, self-loops included.
    pub const fn each(reverse: bool) -> Self {
        Self {
            forward: !reverse,
            backward: reverse,
            loops: true,
        }
    }
}

/// Gives `sink` all the `arcs` of this rank's block, each as a tail and a head, in batches.
pub fn route(
    world: &World,
    layout: &Layout,
    edges: &mut dyn EdgeShare,
    arcs: ArcSet,
    mut sink: impl FnMut(&[[u32; 2]]) -> Result<()>,
) -> Result<()> {
    edges.in_rounds(world, &mut |edges| {
        let incoming = world.exchange(Group::All, &sort_by_holder(layout, edges, arcs))?;
        incoming.iter().try_for_each(|arcs| sink(arcs))
    })
}

fn sort_by_holder(layout: &Layout, edges: &[[u32; 2]], arcs: ArcSet) -> Vec<Vec<[u32; 2]>> {
    let ranks = layout.shape.ranks() as usize;
    let sort_part = |edges: &[[u32; 2]]| {
        let mut messages = vec![Vec::new(); ranks];
        let mut add = |arc| {
            let (holder, arc) = layout.locate(arc);
            messages[holder as usize].push(arc);
        };
        for &[a, b] in edges.iter().filter(|[a, b]| arcs.loops || a != b) {
            if arcs.forward {
                add([a, b]);
            }
            if arcs.backward {
                add([b, a]);
            }
        }
        messages
    };
    let join = |mut messages: Vec<Vec<_>>, more: Vec<Vec<_>>| {
        std::iter::zip(&mut messages, more).for_each(|(message, more)| message.extend(more));
        messages
    };
    let part_len = edges.len().div_ceil(rayon::current_num_threads()).max(1);
    let sorted = edges.par_chunks(part_len).map(sort_part).reduce_with(join);
    sorted.unwrap_or_else(|| vec![Vec::new(); ranks])
}
