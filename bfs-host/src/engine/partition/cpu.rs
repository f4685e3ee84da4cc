//! A rank's part of a search, on the host's cores.

use super::packing::{self, Packing};
use super::searcher::places;
use super::{Block, BlockSearcher, Level, Mail, Role, Side, SlotLabels, Topic};
use crate::support::bitmap::{Bitmap, ones};
use crate::support::host_memory;
use crate::{Result, UNREACHED};
use rayon::prelude::*;
use std::borrow::Cow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The least that is worth a thread: vertices of a frontier, arcs of a list, words of a bitmap.
const MIN_VERTICES: usize = 128;
const MIN_ARCS: usize = 1 << 14;
const MIN_WORDS: usize = 128;

/// What a rank keeps for one side of its block.
struct SideState {
    /// The vertices that their owners have announced as reached.
    visited: Vec<u32>,
    /// For each vertex that a step found, the one opposite from which it did.
    parents: Vec<AtomicU32>,
    /// How many of its own reached slots this rank has announced.
    announced: usize,
    /// If parents are kept: for each rank that shares the side, our slots that it found first.
    credited: Vec<Vec<u32>>,
    /// The finds or the answers that are to be sent.
    outgoing: Vec<Vec<u32>>,
}

pub(super) struct CpuBlock {
    block: Block,
    role: Role,
    packing: Packing,
    sides: [SideState; 2],
    /// The heads that a top-down step passes over.
    claimed: Bitmap,
    /// The last news from each piece of the tails.
    frontier: Vec<Vec<u32>>,
    room: Vec<u32>,
    labels: SlotLabels,
    /// The slots that have a depth, level by level, and where the level in the making starts.
    reached: Vec<u32>,
    level_start: usize,
    depth: u32,
    targets: Vec<u32>,
}

impl CpuBlock {
    pub fn new(block: &Block, role: &Role) -> Result<Self> {
        let (slots, parents) = (
            role.slots() as usize,
            block.parent_counts(role.keeps_parents),
        );
        let state = |side: Side| -> Result<_> {
            Ok(SideState {
                visited: host_memory::zeroed(block.len(side) as usize / 32)?,
                parents: host_memory::zeroed(parents[side as usize] as usize)?,
                announced: 0,
                outgoing: Vec::new(),
                credited: vec![Vec::new(); block.len(side) as usize / slots],
            })
        };
        let longest_side = block.len(Side::Tails).max(block.len(Side::Heads)) as usize;
        Ok(Self {
            block: block.clone(),
            role: role.clone(),
            packing: Packing::new(role.slots()),
            sides: [state(Side::Tails)?, state(Side::Heads)?],
            claimed: Bitmap::new(block.head_count)?,
            frontier: Vec::new(),
            room: host_memory::zeroed(
                (longest_side / 32).max(slots * usize::from(role.keeps_parents)),
            )?,
            labels: SlotLabels::default(),
            reached: host_memory::with_capacity(slots)?,
            level_start: 0,
            depth: 0,
            targets: Vec::new(),
        })
    }

    fn record(&self, side: Side, vertex: u32, parent: u32) {
        if let Some(slot) = self.sides[side as usize].parents.get(vertex as usize) {
            slot.store(parent, Relaxed);
        }
    }

    fn claim_heads(&self, tail: u32, heads: &[u32], found: &mut Vec<u32>) {
        if heads.len() > MIN_ARCS {
            let (mut others, (first, second)) = (Vec::new(), heads.split_at(heads.len() / 2));
            rayon::join(
                || self.claim_heads(tail, first, found),
                || self.claim_heads(tail, second, &mut others),
            );
            return found.append(&mut others);
        }
        for &head in heads.iter().filter(|&&head| self.claimed.insert(head)) {
            self.record(Side::Heads, head, tail);
            found.push(head);
        }
    }

    fn claim_visited_heads(&self) {
        let words = self.sides[Side::Heads as usize].visited.as_chunks().0;
        for (index, &[low, high]) in words.iter().enumerate() {
            self.claimed
                .set_word(index, u64::from(high) << 32 | u64::from(low));
        }
    }

    fn learn(&mut self, side: Side, lens: &[usize]) {
        let (state, packing) = (&mut self.sides[side as usize], self.packing);
        state.announced = self.reached.len();
        for (piece, place) in state.visited.chunks_mut(packing.words).zip(places(lens)) {
            packing.unite(piece, &self.room[place]);
        }
        if side == Side::Heads {
            return self.claim_visited_heads();
        }
        self.frontier = places(lens)
            .map(|place| self.room[place].to_vec())
            .collect();
    }

    fn settle(&mut self, side: Side, lens: &[usize]) {
        for (place, credited) in places(lens).zip(&mut self.sides[side as usize].credited) {
            self.packing.for_each(&self.room[place], |slot| {
                let depth = &mut self.labels.depths[slot as usize];
                if *depth == UNREACHED {
                    *depth = self.depth;
                    self.reached.push(slot);
                    if self.role.keeps_parents {
                        credited.push(slot);
                    }
                }
            });
        }
    }

    fn answer(&mut self, side: Side, lens: &[usize]) {
        let opposite = self.role.pieces[side.opposite() as usize];
        let pieces = self.sides[side as usize]
            .parents
            .chunks(opposite.slots as usize);
        let answers = places(lens).zip(pieces).map(|(place, parents)| {
            let mut answer = Vec::new();
            self.packing.for_each(&self.room[place], |slot| {
                answer.push(opposite.vertex_at(parents[slot as usize].load(Relaxed)));
            });
            answer
        });
        self.sides[side as usize].outgoing = answers.collect();
    }

    fn adopt(&mut self, side: Side, lens: &[usize]) {
        for (place, question) in places(lens).zip(&self.sides[side as usize].credited) {
            let mut answer = self.room[place].iter();
            self.packing.for_each(question, |slot| {
                self.labels.parents[slot as usize] =
                    answer.next().map_or(UNREACHED, |&parent| parent);
            });
        }
    }
}

impl BlockSearcher for CpuBlock {
    fn start(&mut self, sources: &[u32], targets: &[u32], labels: SlotLabels) -> Result<()> {
        (self.labels, self.targets) = (labels, targets.to_vec());
        (self.level_start, self.depth) = (0, 0);
        self.labels.depths.fill(UNREACHED);
        self.reached.clear();
        for side in &mut self.sides {
            side.visited.fill(0);
            side.announced = 0;
            side.credited.iter_mut().for_each(Vec::clear);
        }
        self.claim_visited_heads();
        for &slot in sources {
            if std::mem::replace(&mut self.labels.depths[slot as usize], 0) == UNREACHED {
                self.reached.push(slot);
            }
            if self.role.keeps_parents {
                self.labels.parents[slot as usize] =
                    self.role.pieces[0].vertex(self.role.own[0], slot);
            }
        }
        Ok(())
    }

    fn level(&mut self) -> Result<Level> {
        let level = &self.reached[self.level_start..];
        (self.level_start, self.depth) = (self.reached.len(), self.depth + 1);
        let is_reached = |&slot: &u32| self.labels.depths[slot as usize] != UNREACHED;
        Ok(Level {
            size: level.len() as u64,
            arcs: level
                .iter()
                .map(|&slot| u64::from(self.role.degrees[slot as usize]))
                .sum(),
            target: self.targets.iter().copied().filter(is_reached).min(),
        })
    }

    fn push(&mut self) -> Result<()> {
        let (slots, mut tails) = (self.role.slots(), Vec::new());
        for (piece, news) in (0..).zip(&self.frontier) {
            self.packing
                .for_each(news, |slot| tails.push(piece * slots + slot));
        }
        let found_from = |tails: &[u32]| {
            let mut found = Vec::new();
            for &tail in tails {
                self.claim_heads(tail, self.block.by_tail.list(tail), &mut found);
            }
            found
        };
        let parts: Vec<_> = tails.par_chunks(MIN_VERTICES).map(found_from).collect();
        let mut found = vec![Vec::new(); (self.block.head_count / slots) as usize];
        for head in parts.into_iter().flatten() {
            found[(head / slots) as usize].push(head % slots);
        }
        let packed = found
            .iter()
            .map(|slots| self.packing.pack_list(slots).into_owned());
        self.sides[Side::Heads as usize].outgoing = packed.collect();
        Ok(())
    }

    fn pull(&mut self) -> Result<()> {
        let side = self.block.pull_side();
        let lists = self.block.lists(side);
        let [visited, opposite] =
            [side, side.opposite()].map(|side| &self.sides[side as usize].visited);
        // Any visited vertex that leads to an unvisited one is in the frontier.
        let in_frontier = |&&entry: &&u32| packing::contains(opposite, entry);
        let mut found = host_memory::zeroed::<u32>(visited.len())?;
        let words = found.par_iter_mut().enumerate().with_min_len(MIN_WORDS);
        words.for_each(|(index, word)| {
            for bit in ones(0, (!visited[index]).into()) {
                let vertex = index as u32 * 32 + bit;
                if let Some(&parent) = lists.list(vertex).iter().find(in_frontier) {
                    self.record(side, vertex, parent);
                    *word |= 1 << bit;
                }
            }
        });
        let packed = self.packing.pack_pieces(&found).into_iter();
        self.sides[side as usize].outgoing = packed.map(Cow::into_owned).collect();
        Ok(())
    }

    fn send(&mut self, topic: Topic, side: Side) -> Result<Mail<'_>> {
        let (state, packing) = (&mut self.sides[side as usize], self.packing);
        let outgoing = match topic {
            Topic::News => {
                vec![packing.pack_list(&self.reached[state.announced..]); state.credited.len()]
            }
            Topic::Finds | Topic::Answers => state.outgoing.drain(..).map(Cow::from).collect(),
            Topic::Questions => {
                // They stay packed, for `adopt` to read in the order of the answers.
                for slots in &mut state.credited {
                    *slots = packing.pack_list(slots).into_owned();
                    if slots.len() < packing.words {
                        slots.sort_unstable();
                    }
                }
                state.credited.iter().map(Cow::from).collect()
            }
        };
        let room = &mut self.room;
        Ok(Mail { outgoing, room })
    }

    fn receive(&mut self, topic: Topic, side: Side, lens: &[usize]) -> Result<()> {
        match topic {
            Topic::News => self.learn(side, lens),
            Topic::Finds => self.settle(side, lens),
            Topic::Questions => self.answer(side, lens),
            Topic::Answers => self.adopt(side, lens),
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    fn deliver(&mut self) -> Result<SlotLabels> {
        Ok(std::mem::take(&mut self.labels))
    }
}
