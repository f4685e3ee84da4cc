//! The level loop. A level takes three steps:
//!
//! 1. Owners tell the blocks that have their vertices which of them were reached last.
//! 2. Each block finds vertices next to those, top-down or bottom-up.
//! 3. The blocks tell the owners, which keep the new ones as the next level.
//!
//! Parents stay in the blocks that found them until the end, so each is sent only once. Each rank's
//! processor does the work, and this module chooses the steps and carries the messages.

mod tree;

pub use tree::{Query, Tree};

use crate::engine::RankEngine;
use crate::graph::DistributedGraph;
use crate::layout::Layout;
use crate::world::{Group, World};
use anyhow::Result;
use bfs_host::Backend;
use bfs_host::internals::DirectionRule;
use bfs_host::internals::partition::{BlockSearcher, Mail, Role, Side, Topic};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// What a search took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// From before the reset until all ranks had their labels in host memory.
    pub elapsed: Duration,
    /// Until all had them on their processors.
    pub on_processors: Duration,
    pub bottom_up_levels: u32,
    /// Sent by this rank.
    pub frontier_bytes: u64,
    pub parent_bytes: u64,
}

/// Runs one search after another.
pub struct Searcher {
    pub layout: Layout,
    pub backend: Backend,
    /// The out-degree of each of this rank's slots.
    pub degrees: Arc<Vec<u32>>,
    pub tree: Tree,
    block: Box<dyn BlockSearcher>,
    pull_side: Side,
    arc_count: u64,
}

impl Searcher {
    /// On a GPU, the host's copy of the block is freed.
    pub fn new(
        world: &World,
        graph: DistributedGraph,
        engine: RankEngine<'_>,
        parents: bool,
    ) -> Result<Self> {
        let (layout, pull_side) = (graph.layout, graph.block.pull_side());
        let role = Role {
            pieces: Side::BOTH.map(|side| layout.pieces(side)),
            own: Side::BOTH.map(|side| layout.own_piece(side)),
            degrees: Arc::new(graph.degrees(world, Side::Tails)?),
            keeps_parents: parents,
        };
        let (block, backend) = engine.place(world, graph.block, &role)?;
        let searcher = Self {
            layout,
            backend,
            degrees: role.degrees,
            tree: Tree::new(layout.piece_len, parents)?,
            block,
            pull_side,
            arc_count: graph.arc_count,
        };
        world.barrier()?;
        Ok(searcher)
    }

    /// Leaves the result in `self.tree`.
    pub fn search(&mut self, world: &World, query: &Query<'_>) -> Result<Effort> {
        world.barrier()?;
        let (started, sent_before) = (Instant::now(), world.sent_bytes());
        let has_parents = self.tree.has_parents();
        self.start(query)?;
        let bottom_up_levels = self.find_levels(world, query)?;
        let sent_for_levels = world.sent_bytes();
        if has_parents {
            self.fetch_parents(world)?;
        }
        self.block.finish()?;
        world.barrier()?;
        let on_processors = started.elapsed();
        self.tree.labels = self.block.deliver()?;
        world.barrier()?;
        Ok(Effort {
            elapsed: started.elapsed(),
            on_processors,
            bottom_up_levels,
            frontier_bytes: sent_for_levels - sent_before,
            parent_bytes: world.sent_bytes() - sent_for_levels,
        })
    }

    /// Frees all but the last search's result.
    pub fn into_tree(self) -> Tree {
        self.tree
    }

    fn start(&mut self, query: &Query<'_>) -> Result<()> {
        let [sources, targets] = [query.sources, query.targets].map(|vertices| {
            Vec::from_iter(
                vertices
                    .iter()
                    .filter_map(|&vertex| self.layout.own_slot(vertex)),
            )
        });
        self.tree.level_sizes.clear();
        self.tree.target = None;
        let labels = std::mem::take(&mut self.tree.labels);
        Ok(self.block.start(&sources, &targets, labels)?)
    }

    /// Returns how many steps were bottom-up.
    fn find_levels(&mut self, world: &World, query: &Query<'_>) -> Result<u32> {
        let mut rule = DirectionRule::new(query.strategy, self.layout.vertex_count, self.arc_count);
        let (mut bottom_up_levels, mut was_bottom_up) = (0, false);
        loop {
            let own = self.block.level()?;
            let [size, arcs] = world.sum([own.size, own.arcs])?;
            if size == 0 {
                return Ok(bottom_up_levels);
            }
            self.tree.level_sizes.push(size as u32);
            if !query.targets.is_empty() {
                let lowest = own
                    .target
                    .map_or(u64::MAX, |slot| self.layout.own_vertex(slot).into());
                self.tree.target = world.min(lowest)?.try_into().ok();
            }
            if self.tree.target.is_some() || query.max_depth == Some(self.tree.max_depth()) {
                return Ok(bottom_up_levels);
            }

            let is_bottom_up = rule.next_is_bottom_up(arcs);
            // A top-down step must not find again, and give new parents to, what was found bottom-up.
            if is_bottom_up || was_bottom_up {
                self.exchange(world, Topic::News, Side::Heads)?;
            }
            self.exchange(world, Topic::News, Side::Tails)?;
            if is_bottom_up {
                self.block.pull()?;
                self.exchange(world, Topic::Finds, self.pull_side)?;
            } else {
                self.block.push()?;
                self.exchange(world, Topic::Finds, Side::Heads)?;
            }
            bottom_up_levels += u32::from(is_bottom_up);
            was_bottom_up = is_bottom_up;
        }
    }

    /// Asks each block for the parents of the vertices that it found first.
    fn fetch_parents(&mut self, world: &World) -> Result<()> {
        for topic in [Topic::Questions, Topic::Answers] {
            self.exchange(world, topic, Side::Heads)?;
            if self.pull_side == Side::Tails {
                self.exchange(world, topic, Side::Tails)?;
            }
        }
        Ok(())
    }

    fn exchange(&mut self, world: &World, topic: Topic, side: Side) -> Result<()> {
        let Mail { outgoing, room } = self.block.send(topic, side)?;
        let lens = world.exchange_into(Group::Sharing(side), &outgoing, room)?;
        Ok(self.block.receive(topic, side, &lens)?)
    }
}
