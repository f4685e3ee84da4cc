//! A block's steps on the host's cores.

use super::{Block, BlockSearcher, Side};
use crate::Result;
use crate::support::bitmap::{Bitmap, ones};
use crate::support::host_memory;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The least that is worth a thread: vertices of a frontier, arcs of a list, words of a bitmap.
const MIN_VERTICES: usize = 128;
const MIN_ARCS: usize = 1 << 14;
const MIN_WORDS: usize = 128;

pub(super) struct CpuBlock {
    block: Block,
    claimed: Bitmap,
    parents: [Vec<AtomicU32>; 2],
}

impl CpuBlock {
    pub fn new(block: &Block, parents: bool) -> Result<Self> {
        let [tails, heads] = block.parent_counts(parents).map(|count| count as usize);
        Ok(Self {
            block: block.clone(),
            claimed: Bitmap::new(block.head_count)?,
            parents: [host_memory::zeroed(tails)?, host_memory::zeroed(heads)?],
        })
    }

    fn record(&self, side: Side, vertex: u32, parent: u32) {
        if let Some(slot) = self.parents[side as usize].get(vertex as usize) {
            slot.store(parent, Relaxed);
        }
    }

    fn claim(&self, tail: u32, heads: &[u32], found: &mut Vec<u32>) {
        if heads.len() > MIN_ARCS {
            let (mut others, (first, second)) = (Vec::new(), heads.split_at(heads.len() / 2));
            rayon::join(
                || self.claim(tail, first, found),
                || self.claim(tail, second, &mut others),
            );
            return found.append(&mut others);
        }
        for &head in heads.iter().filter(|&&head| self.claimed.insert(head)) {
            self.record(Side::Heads, head, tail);
            found.push(head);
        }
    }
}

impl BlockSearcher for CpuBlock {
    fn set_claimed(&mut self, heads: &[u32]) -> Result<()> {
        for (index, &[low, high]) in heads.as_chunks().0.iter().enumerate() {
            let word = u64::from(high) << 32 | u64::from(low);
            self.claimed.set_word(index, word);
        }
        Ok(())
    }

    fn push(&mut self, tails: &[u32]) -> Result<Vec<u32>> {
        let found_from = |tails: &[u32]| {
            let mut found = Vec::new();
            for &tail in tails {
                self.claim(tail, self.block.by_tail.list(tail), &mut found);
            }
            found
        };
        let parts: Vec<_> = tails.par_chunks(MIN_VERTICES).map(found_from).collect();
        Ok(parts.concat())
    }

    fn pull(&mut self, frontier: &[u32], visited: &[u32]) -> Result<Vec<u32>> {
        let side = self.block.pull_side();
        let lists = self.block.lists(side);
        let in_frontier = |&&entry: &&u32| frontier[entry as usize / 32] >> (entry % 32) & 1 != 0;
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
        Ok(found)
    }

    fn parents(&mut self, side: Side) -> Result<&[u32]> {
        let parents = self.parents[side as usize].as_slice();
        // SAFETY: an `AtomicU32` is laid out as a `u32`, and `self` stays borrowed exclusively.
        Ok(unsafe { std::slice::from_raw_parts(parents.as_ptr().cast(), parents.len()) })
    }
}
