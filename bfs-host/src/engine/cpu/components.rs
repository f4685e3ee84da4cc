//! Weak components by union-find on all cores. As in Afforest (Sutton et al., 2018), a few arcs of
//! each vertex reveal the giant component, whose other arcs are then never read.

use super::{CpuGraph, CpuLists};
use crate::engine::backend::Labelling;
use crate::graph::{Adjacency, with_adjacency};
use crate::support::host_memory;
use crate::{Direction, Grid, Result, UNREACHED};
use itertools::Itertools;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The arcs of each vertex that are read before the giant component is looked for.
const FIRST_ARCS: usize = 2;
/// The vertices that are asked which that is.
const SAMPLES: usize = 1024;
/// The fewest vertices that a thread takes.
const RUN: usize = 1024;

pub(super) fn find(graph: &CpuGraph) -> Result<Labelling> {
    let mut labels = link(graph)?;
    let sizes = number(&mut labels, graph.forward.lists.grid())?;
    Ok(Labelling {
        labels,
        count: sizes.len() as u32,
        largest: sizes.into_iter().max().unwrap_or(0),
    })
}

/// Replaces each vertex's link to a lower one by its component's number. Returns their sizes.
fn number(links: &mut [u32], grid: Option<&Grid>) -> Result<Vec<u32>> {
    let mut sizes = Vec::new();
    for vertex in 0..links.len() {
        let link = links[vertex] as usize;
        if link != vertex {
            links[vertex] = links[link];
            sizes[links[link] as usize] += 1;
        } else if grid.is_some_and(|grid| !grid.bit(vertex as u32)) {
            links[vertex] = UNREACHED;
        } else {
            links[vertex] = sizes.len() as u32;
            host_memory::reserve(&mut sizes, 1)?;
            sizes.push(1);
        }
    }
    Ok(sizes)
}

/// For each vertex, a lower one of its component, or itself if it is the lowest.
pub(super) fn link(graph: &CpuGraph) -> Result<Vec<u32>> {
    let mut links: Vec<AtomicU32> = host_memory::zeroed(graph.vertex_count() as usize)?;
    let each_link = links.par_iter_mut().enumerate().with_min_len(RUN);
    each_link.for_each(|(vertex, link)| *link.get_mut() = vertex as u32);

    let (forest, forward) = (Forest(&links), &*graph.forward);
    forest.join_along(forward, 0..FIRST_ARCS, None);
    // An arc that leaves the giant component has to be seen from its other end.
    let has_in_edges = graph.backward.is_some();
    let giant = has_in_edges
        .then(|| forest.commonest_root(forward))
        .flatten();
    forest.join_along(forward, FIRST_ARCS..usize::MAX, giant);
    if let (Direction::Directed, Some(backward)) = (forward.lists.direction(), &graph.backward) {
        forest.join_along(backward, 0..usize::MAX, giant);
    }
    Ok(links.into_iter().map(AtomicU32::into_inner).collect())
}

/// Each vertex links to a lower one of its tree, and a root to itself. A link only ever moves
/// nearer to the root, so a stale one is still right, and no ordering is needed.
#[derive(Clone, Copy)]
struct Forest<'a>(&'a [AtomicU32]);

impl Forest<'_> {
    /// Joins each vertex outside the tree of `skipped` to those at `places` in its list.
    fn join_along(self, side: &CpuLists, places: Range<usize>, skipped: Option<u32>) {
        with_adjacency!(side.lists, |lists| {
            let vertices = (0..lists.vertex_count()).into_par_iter().with_min_len(RUN);
            let linked = vertices.filter(|&vertex| side.has_list.contains(vertex));
            linked.for_each(|vertex| {
                if skipped.is_none_or(|skipped| self.root(vertex) != self.root(skipped)) {
                    let neighbors = lists.neighbors(vertex).take(places.end).skip(places.start);
                    neighbors.for_each(|neighbor| self.join(vertex, neighbor));
                }
            });
        });
    }

    fn commonest_root(self, side: &CpuLists) -> Option<u32> {
        let sampled = (0..self.0.len() as u32).step_by(self.0.len() / SAMPLES + 1);
        let linked = sampled.filter(|&vertex| side.has_list.contains(vertex));
        let roots = linked.map(|vertex| self.root(vertex)).sorted_unstable();
        roots.dedup_with_count().max().map(|(_count, root)| root)
    }

    /// Halves the way there for the next caller.
    #[inline]
    fn root(self, mut vertex: u32) -> u32 {
        loop {
            let parent = self.0[vertex as usize].load(Relaxed);
            let grandparent = self.0[parent as usize].load(Relaxed);
            if grandparent == parent {
                return parent;
            }
            self.0[vertex as usize].store(grandparent, Relaxed);
            vertex = grandparent;
        }
    }

    #[inline]
    fn join(self, mut one: u32, mut other: u32) {
        loop {
            (one, other) = (self.root(one), self.root(other));
            let (low, high) = (one.min(other), one.max(other));
            // This fails if another thread has given `high` a parent meanwhile.
            let adopt = || self.0[high as usize].compare_exchange(high, low, Relaxed, Relaxed);
            if low == high || adopt().is_ok() {
                return;
            }
        }
    }
}
