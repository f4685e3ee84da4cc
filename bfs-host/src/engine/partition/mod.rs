//! One process's block of a graph that is spread over several, and a search's steps on it.
//!
//! The arcs of a block lead from its *tails* to its *heads*, two sets of vertices that are each
//! numbered from 0. Either is a row of equal *pieces*, of which the process owns one: it labels
//! the *slots* of that piece. A bitmap here is a slice of `u32` words.

mod cpu;
mod gpu;
pub mod packing;
mod searcher;
#[cfg(all(test, feature = "emulator"))]
mod tests;

pub use packing::Packing;
pub use searcher::{BlockSearcher, Level, Mail, Role, SlotLabels, Topic};

use super::gpu::Gpu;
use crate::graph::Csr;
use crate::graph::build::intake::ArcDealer;
use crate::support::limits::check_vertices;
use crate::{Error, Result};

/// The slots of a piece are a multiple of this.
pub const SIDE_MULTIPLE: u32 = 64;

/// One end of a block's arcs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Tails,
    Heads,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Tails, Self::Heads];

    pub fn opposite(self) -> Self {
        match self {
            Self::Tails => Self::Heads,
            Self::Heads => Self::Tails,
        }
    }
}

/// A block in host memory. Clones share it.
#[derive(Clone)]
pub struct Block {
    by_tail: Csr<'static>,
    /// Absent if the whole graph is undirected.
    by_head: Option<Csr<'static>>,
    head_count: u32,
}

impl Block {
    /// `by_tail` was given each arc as `[tail, head]`, and `by_head` as `[head, tail]`.
    pub fn new(by_tail: ArcDealer, by_head: Option<ArcDealer>, head_count: u32) -> Result<Self> {
        let block = Self {
            by_tail: by_tail.finish()?,
            by_head: by_head.map(ArcDealer::finish).transpose()?,
            head_count,
        };
        let lens = Side::BOTH.map(|side| block.len(side));
        let pull_side = block.pull_side();
        if lens.iter().any(|len| len % SIDE_MULTIPLE != 0)
            || block.lists(pull_side).vertex_count() != block.len(pull_side)
        {
            return Err(Error::invalid_argument("a block's sides have wrong sizes"));
        }
        check_vertices(&block.by_tail.targets, head_count)?;
        if let Some(by_head) = &block.by_head {
            check_vertices(&by_head.targets, block.len(Side::Tails))?;
        }
        Ok(block)
    }

    pub fn arc_count(&self) -> u64 {
        self.by_tail.targets.len() as u64
    }

    /// The side on which bottom-up steps find vertices. In an undirected graph a tail's list also
    /// names its possible parents, so the block needs no second copy.
    pub fn pull_side(&self) -> Side {
        match self.by_head {
            Some(_) => Side::Heads,
            None => Side::Tails,
        }
    }

    /// The arcs at a vertex of the tails, or of [`Self::pull_side`].
    pub fn degree(&self, side: Side, vertex: u32) -> u32 {
        self.lists(side).list(vertex).len() as u32
    }

    /// Takes the block to the GPU, or to the CPU if there is none.
    pub(crate) fn searcher_on(
        &self,
        device: Option<&Gpu>,
        role: &Role,
        memory_limit: u64,
    ) -> Result<Box<dyn BlockSearcher>> {
        let slots = role.slots();
        let fits = |side: Side| {
            role.pieces[side as usize].slots == slots
                && self.len(side).is_multiple_of(slots)
                && role.own[side as usize] < self.len(side) / slots
        };
        let is_whole = slots != 0 && slots.is_multiple_of(SIDE_MULTIPLE);
        if !is_whole || role.degrees.len() != slots as usize || !Side::BOTH.into_iter().all(fits) {
            return Err(Error::invalid_argument(
                "a rank's pieces do not fit its block",
            ));
        }
        Ok(match device {
            Some(device) => Box::new(gpu::GpuBlock::new(device, self, role, memory_limit)?),
            None => Box::new(cpu::CpuBlock::new(self, role)?),
        })
    }

    fn len(&self, side: Side) -> u32 {
        match side {
            Side::Tails => self.by_tail.vertex_count(),
            Side::Heads => self.head_count,
        }
    }

    fn lists(&self, side: Side) -> &Csr<'static> {
        match (side, &self.by_head) {
            (Side::Heads, Some(by_head)) => by_head,
            _ => &self.by_tail,
        }
    }

    /// How many parents to keep on each side.
    fn parent_counts(&self, parents: bool) -> [u32; 2] {
        Side::BOTH.map(|side| {
            let finds_there = side == Side::Heads || side == self.pull_side();
            u32::from(parents && finds_there) * self.len(side)
        })
    }
}
