//! The level loop. A level takes three steps:
//!
//! 1. Owners tell the blocks that have their vertices which of them were reached last.
//! 2. Each block finds vertices next to those, top-down or bottom-up.
//! 3. The blocks tell the owners, which keep the new ones as the next level.
//!
//! Parents stay in the blocks that found them until the end, so each is sent only once.

pub mod packing;
mod tree;

pub use tree::{Query, Tree};

use crate::engine::RankEngine;
use crate::graph::DistributedGraph;
use crate::layout::Layout;
use crate::world::{Group, World};
use anyhow::Result;
use bfs_host::Backend;
use bfs_host::internals::partition::{BlockSearcher, Side};
use bfs_host::internals::{self, DirectionRule};
use packing::Packing;
use std::time::{Duration, Instant};

/// What a search took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// From before the reset until all ranks had their labels.
    pub elapsed: Duration,
    pub bottom_up_levels: u32,
    /// Sent by this rank.
    pub frontier_bytes: u64,
    pub parent_bytes: u64,
}

/// What a rank keeps for one side of its block.
struct SideState {
    /// The side's vertices that their owners have announced as reached.
    visited: Vec<u32>,
    /// How many of its own reached slots this rank has announced.
    announced: usize,
    /// If parents are kept: for each rank that shares the side, our slots that it found first.
    credited: Vec<Vec<u32>>,
}

/// Runs one search after another.
pub struct Searcher {
    pub layout: Layout,
    pub backend: Backend,
    /// The out-degree of each of this rank's slots.
    pub degrees: Vec<u32>,
    pub tree: Tree,
    block: Box<dyn BlockSearcher>,
    pull_side: Side,
    arc_count: u64,
    packing: Packing,
    sides: [SideState; 2],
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
        let degrees = graph.degrees(world, Side::Tails)?;
        let (block, backend) = engine.place(world, graph.block, parents)?;
        let state = |side| -> Result<_> {
            Ok(SideState {
                visited: internals::zeroed((layout.len(side) / u32::BITS) as usize)?,
                announced: 0,
                credited: vec![Vec::new(); layout.shape.pieces(side) as usize],
            })
        };
        let searcher = Self {
            layout,
            backend,
            degrees,
            tree: Tree::new(layout.piece_len, parents)?,
            block,
            pull_side,
            arc_count: graph.arc_count,
            packing: Packing::new(&layout),
            sides: [state(Side::Tails)?, state(Side::Heads)?],
        };
        world.barrier()?;
        Ok(searcher)
    }

    /// Leaves the result in `self.tree`.
    pub fn search(&mut self, world: &World, query: &Query<'_>) -> Result<Effort> {
        world.barrier()?;
        let (started, sent_before) = (Instant::now(), world.sent_bytes());
        self.start(query.sources)?;
        let bottom_up_levels = self.find_levels(world, query)?;
        let sent_for_levels = world.sent_bytes();
        if self.tree.has_parents() {
            self.fetch_parents(world, Side::Heads)?;
            if self.pull_side == Side::Tails {
                self.fetch_parents(world, Side::Tails)?;
            }
        }
        world.barrier()?;
        Ok(Effort {
            elapsed: started.elapsed(),
            bottom_up_levels,
            frontier_bytes: sent_for_levels - sent_before,
            parent_bytes: world.sent_bytes() - sent_for_levels,
        })
    }

    /// Frees all but the last search's result.
    pub fn into_tree(self) -> Tree {
        self.tree
    }

    fn start(&mut self, sources: &[u32]) -> Result<()> {
        self.tree.clear();
        for side in &mut self.sides {
            side.visited.fill(0);
            side.announced = 0;
            side.credited.iter_mut().for_each(Vec::clear);
        }
        for &source in sources {
            if let Some(slot) = self.layout.own_slot(source)
                && self.tree.claim(slot)
                && self.tree.has_parents()
            {
                self.tree.parents[slot as usize] = source;
            }
        }
        Ok(self
            .block
            .set_claimed(&self.sides[Side::Heads as usize].visited)?)
    }

    /// Returns how many steps were bottom-up.
    fn find_levels(&mut self, world: &World, query: &Query<'_>) -> Result<u32> {
        let mut rule = DirectionRule::new(query.strategy, self.layout.vertex_count, self.arc_count);
        let mut level_start = 0;
        let (mut bottom_up_levels, mut was_bottom_up) = (0, false);
        loop {
            let frontier = &self.tree.reached[level_start..];
            level_start = self.tree.reached.len();
            let degrees = frontier
                .iter()
                .map(|&slot| u64::from(self.degrees[slot as usize]));
            let [size, arcs] = world.sum([frontier.len() as u64, degrees.sum()])?;
            if size == 0 {
                return Ok(bottom_up_levels);
            }
            self.tree.level_sizes.push(size as u32);
            self.tree.target = self.reached_target(world, query.targets)?;
            if self.tree.target.is_some() || query.max_depth == Some(self.tree.max_depth()) {
                return Ok(bottom_up_levels);
            }

            let is_bottom_up = rule.next_is_bottom_up(arcs);
            if is_bottom_up {
                self.bottom_up(world)?;
            } else {
                self.top_down(world, was_bottom_up)?;
            }
            bottom_up_levels += u32::from(is_bottom_up);
            was_bottom_up = is_bottom_up;
        }
    }

    fn reached_target(&self, world: &World, targets: &[u32]) -> Result<Option<u32>> {
        if targets.is_empty() {
            return Ok(None);
        }
        let is_reached = |&target: &u32| {
            self.layout
                .own_slot(target)
                .is_some_and(|slot| self.tree.has_reached(slot))
        };
        let lowest = targets.iter().copied().filter(is_reached).min();
        Ok(world
            .min(lowest.map_or(u64::MAX, u64::from))?
            .try_into()
            .ok())
    }

    fn top_down(&mut self, world: &World, was_bottom_up: bool) -> Result<()> {
        if was_bottom_up {
            // The block must not find again, and give new parents to, what it found bottom-up.
            self.announce(world, Side::Heads)?;
            self.block
                .set_claimed(&self.sides[Side::Heads as usize].visited)?;
        }
        // Every step announces to the tails, so their news is exactly the frontier.
        let (piece_len, mut frontier) = (self.layout.piece_len, Vec::new());
        for (piece, news) in (0..).zip(self.announce(world, Side::Tails)?) {
            self.packing
                .for_each(&news, |slot| frontier.push(piece * piece_len + slot));
        }
        let mut found = vec![Vec::new(); self.layout.shape.pieces(Side::Heads) as usize];
        for head in self.block.push(&frontier)? {
            found[(head / piece_len) as usize].push(head % piece_len);
        }
        let found: Vec<_> = found
            .iter()
            .map(|slots| self.packing.pack_list(slots))
            .collect();
        self.settle(world, Side::Heads, &found)
    }

    fn bottom_up(&mut self, world: &World) -> Result<()> {
        self.announce(world, Side::Tails)?;
        self.announce(world, Side::Heads)?;
        // Any visited vertex that leads to an unvisited one is in the frontier.
        let visited = |side: Side| &self.sides[side as usize].visited;
        let found = self
            .block
            .pull(visited(self.pull_side.opposite()), visited(self.pull_side))?;
        self.settle(world, self.pull_side, &self.packing.pack_pieces(&found))
    }

    /// Brings a side's `visited` up to date, and gives the news from each of its pieces.
    fn announce(&mut self, world: &World, side: Side) -> Result<Vec<Vec<u32>>> {
        let (state, packing) = (&mut self.sides[side as usize], self.packing);
        let own_news = packing.pack_list(&self.tree.reached[state.announced..]);
        state.announced = self.tree.reached.len();
        let news = world.share(Group::Sharing(side), &own_news)?;
        for (piece, news) in state.visited.chunks_mut(packing.words).zip(&news) {
            packing.unite(piece, news);
        }
        Ok(news)
    }

    /// Sends what the block `found` in each piece of `side` to its owner, and takes in our own.
    fn settle(&mut self, world: &World, side: Side, found: &[impl AsRef<[u32]>]) -> Result<()> {
        let offers = world.exchange(Group::Sharing(side), found)?;
        for (offer, credited) in offers.iter().zip(&mut self.sides[side as usize].credited) {
            self.packing.for_each(offer, |slot| {
                if self.tree.claim(slot) && self.tree.has_parents() {
                    credited.push(slot);
                }
            });
        }
        Ok(())
    }

    /// Asks each block that shares `side` for the parents of the vertices that it found first.
    fn fetch_parents(&mut self, world: &World, side: Side) -> Result<()> {
        let (layout, packing, group) = (self.layout, self.packing, Group::Sharing(side));
        let credited = self.sides[side as usize].credited.iter();
        let questions: Vec<_> = credited.map(|slots| packing.pack_list(slots)).collect();
        let asked = world.exchange(group, &questions)?;

        let answer = |(question, parents): (&Vec<u32>, &[u32])| {
            let mut answer = Vec::new();
            packing.for_each(question, |slot| {
                answer.push(layout.vertex_on(side.opposite(), parents[slot as usize]))
            });
            answer
        };
        let pieces = self.block.parents(side)?.chunks(layout.piece_len as usize);
        let answers: Vec<_> = asked.iter().zip(pieces).map(answer).collect();

        for (question, answer) in questions.iter().zip(world.exchange(group, &answers)?) {
            let mut next = 0;
            packing.for_each(question, |slot| {
                self.tree.parents[slot as usize] = answer[next];
                next += 1;
            });
        }
        Ok(())
    }
}
