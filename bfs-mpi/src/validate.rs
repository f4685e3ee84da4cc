//! Checks a search against the input's own edges, with no rank holding more than a block of them.
//!
//! Depths are exact if only the sources have depth 0, no arc leads more than one level down, and
//! every other reached vertex has a *witness*: an arc from one level up, from its parent if it has
//! one. On an undirected graph with parents, these imply the five rules of Graph500.

use crate::layout::Layout;
use crate::search::{Query, Tree};
use crate::world::{Group, World};
use anyhow::{Result, bail, ensure};
use bfs_host::UNREACHED;
use bfs_host::internals::partition::{Packing, packing};
use bfs_host::internals::{self, partition::Side};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Arcs that a thread takes at a time.
const CHUNK: usize = 1 << 12;

/// The result for one side of this rank's block, as its owners have it.
struct SideResult {
    side: Side,
    depths: Vec<u32>,
    /// Empty if the search kept none, or no arc arrives on this side.
    parents: Vec<u32>,
    witnessed: Vec<AtomicU32>,
}

pub struct Validator<'a> {
    layout: &'a Layout,
    query: &'a Query<'a>,
    tree: &'a Tree,
    labels: [SideResult; 2],
    /// Whether each arc also stands for its reverse.
    mirrored: bool,
    /// The depth at which the search had to stop, or `UNREACHED`.
    limit: u32,
    arcs_from_reached: u64,
}

impl<'a> Validator<'a> {
    pub fn new(
        world: &World,
        layout: &'a Layout,
        query: &'a Query<'a>,
        tree: &'a Tree,
        mirrored: bool,
    ) -> Result<Self> {
        let spread = |side, own: &[u32]| -> Result<Vec<u32>> {
            let pieces = world.share(Group::Sharing(side), own)?;
            let len = pieces.len() * own.len();
            Ok(internals::collect(len, pieces.into_iter().flatten())?)
        };
        let labels = |side, has_arrivals| -> Result<_> {
            let parents = &tree.labels.parents[..];
            Ok(SideResult {
                side,
                depths: spread(side, &tree.labels.depths)?,
                parents: spread(side, if has_arrivals { parents } else { &[] })?,
                witnessed: internals::zeroed((layout.len(side) / u32::BITS) as usize)?,
            })
        };
        let target_depth = check_target(world, layout, query, tree)?;
        Ok(Self {
            layout,
            query,
            tree,
            labels: [labels(Side::Tails, mirrored)?, labels(Side::Heads, true)?],
            mirrored,
            limit: query.max_depth.unwrap_or(UNREACHED).min(target_depth),
            arcs_from_reached: 0,
        })
    }

    /// Takes some arcs of this rank's block. All of them must come before [`Self::finish`].
    pub fn add(&mut self, arcs: &[[u32; 2]]) -> Result<()> {
        let [tails, heads] = &self.labels;
        let check_chunk = |arcs: &[[u32; 2]]| -> Result<u64> {
            // Loaded first, so that the cache misses overlap.
            let depths_at = |&[tail, head]: &[u32; 2]| {
                [tails.depths[tail as usize], heads.depths[head as usize]]
            };
            let depths: Vec<_> = arcs.iter().map(depths_at).collect();
            for (&[tail, head], &[of_tail, of_head]) in arcs.iter().zip(&depths) {
                if of_tail < of_head {
                    self.check_descent(heads, [tail, head], [of_tail, of_head])?;
                } else if of_head < of_tail && self.mirrored {
                    self.check_descent(tails, [head, tail], [of_head, of_tail])?;
                }
            }
            let from_reached = depths.iter().filter(|&&[of_tail, _]| of_tail != UNREACHED);
            Ok(from_reached.count() as u64)
        };
        let counts = arcs.par_chunks(CHUNK).map(check_chunk);
        self.arcs_from_reached += counts.try_reduce(|| 0, |a, b| Ok(a + b))?;
        Ok(())
    }

    /// Returns how many of all ranks' arcs start at a reached vertex.
    pub fn finish(self, world: &World) -> Result<u64> {
        let packing = Packing::new(self.layout.piece_len);
        let mut witnessed = vec![0; packing.words];
        for labels in &self.labels {
            let bitmap = Vec::from_iter(labels.witnessed.iter().map(|word| word.load(Relaxed)));
            let pieces = packing.pack_pieces(&bitmap);
            for message in world.exchange(Group::Sharing(labels.side), &pieces)? {
                packing.unite(&mut witnessed, &message);
            }
        }
        let mut sources = vec![0; packing.words];
        let own_slot = |&source: &u32| self.layout.own_slot(source);
        for slot in self.query.sources.iter().filter_map(own_slot) {
            packing::insert(&mut sources, slot);
        }

        let (mut reached, mut depth_sum) = (0, 0);
        for (slot, vertex) in self.layout.own_vertices() {
            let depth = self.tree.labels.depths[slot as usize];
            let [is_source, has_witness] =
                [&sources, &witnessed].map(|set| packing::contains(set, slot));
            if let Some(fault) = self.fault_of(slot, is_source, has_witness) {
                bail!("wrong result: vertex {vertex} {fault}");
            }
            if depth != UNREACHED {
                (reached, depth_sum) = (reached + 1, depth_sum + u64::from(depth));
            }
        }
        let [reached, depth_sum, arcs] = world.sum([reached, depth_sum, self.arcs_from_reached])?;
        ensure!(
            [reached, depth_sum] == [self.tree.reached_count(), self.tree.depth_sum()],
            "wrong result: the sizes of the levels do not match the depths"
        );
        Ok(arcs)
    }

    /// Checks an arc that leads to a deeper or unreached vertex, which is among `arrivals`.
    #[inline]
    fn check_descent(
        &self,
        arrivals: &SideResult,
        [from, to]: [u32; 2],
        [above, below]: [u32; 2],
    ) -> Result<()> {
        let from_vertex = || self.layout.vertex_on(arrivals.side.opposite(), from);
        if below != above + 1 {
            ensure!(
                above == self.limit,
                "wrong result: vertex {} has depth {above} and an arc to vertex {}, which {}",
                from_vertex(),
                self.layout.vertex_on(arrivals.side, to),
                match below {
                    UNREACHED => "was not reached",
                    _ => "is more than one level deeper",
                }
            );
            return Ok(());
        }
        let word = &arrivals.witnessed[(to / u32::BITS) as usize];
        let (bit, parent) = (1 << (to % u32::BITS), arrivals.parents.get(to as usize));
        if word.load(Relaxed) & bit == 0 && parent.is_none_or(|&parent| parent == from_vertex()) {
            // Other threads may be marking the word's other vertices.
            word.fetch_or(bit, Relaxed);
        }
        Ok(())
    }

    fn fault_of(&self, slot: u32, is_source: bool, has_witness: bool) -> Option<&'static str> {
        let depth = self.tree.labels.depths[slot as usize];
        let parent = self.tree.labels.parents.get(slot as usize);
        if is_source {
            let is_root =
                depth == 0 && parent.is_none_or(|&parent| parent == self.layout.own_vertex(slot));
            return (!is_root).then_some("is a source, but not a root at depth 0");
        }
        match depth {
            UNREACHED => None,
            _ if depth > self.limit => Some("lies past the depth at which the search should stop"),
            _ if has_witness => None,
            _ if parent.is_some() => Some("has a parent that is not an in-neighbour one level up"),
            _ => Some("has no in-neighbour one level up"),
        }
    }
}

/// Returns the depth of the nearest target, or `UNREACHED`.
fn check_target(world: &World, layout: &Layout, query: &Query<'_>, tree: &Tree) -> Result<u32> {
    let place = |&target: &u32| {
        let depth = tree.labels.depths[layout.own_slot(target)? as usize];
        Some(u64::from(depth) << 32 | u64::from(target))
    };
    let own = query.targets.iter().filter_map(place);
    let nearest = world.min(own.fold(u64::MAX, u64::min))?;
    let depth = (nearest >> 32) as u32;
    ensure!(
        tree.target == (depth != UNREACHED).then_some(nearest as u32),
        "wrong result: the target that was reported is not the nearest"
    );
    Ok(depth)
}
