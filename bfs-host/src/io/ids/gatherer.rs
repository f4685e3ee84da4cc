//! Takes edges one at a time, for parsers whose input does not come in blocks of lines.

use std::mem;

use super::{BlockEdges, Id, Numbering, PendingEdges};
use crate::io::Parsed;

/// How much is gathered before it is numbered.
const BLOCK_BYTES: usize = 1 << 20;

pub(in crate::io) struct Gatherer<'a> {
    numbering: &'a Numbering,
    block: BlockEdges,
    edges: PendingEdges,
}

impl<'a> Gatherer<'a> {
    pub fn new(numbering: &'a Numbering) -> Self {
        Self {
            numbering,
            block: numbering.block(),
            edges: PendingEdges::default(),
        }
    }

    #[inline]
    pub fn push(&mut self, from: Id, to: Id) -> Parsed<()> {
        if self.numbering.keeps_order {
            return self.push_numbered([self.number(from)?, self.number(to)?]);
        }
        self.block.push(from, to);
        self.admit_if_full()
    }

    /// The provisional number of an id, which is then a vertex. It saves copying one that recurs.
    pub fn number(&self, id: Id) -> Parsed<u32> {
        self.numbering.number(id)
    }

    #[inline]
    pub fn push_numbered(&mut self, ends: [u32; 2]) -> Parsed<()> {
        self.block.push_numbered(ends);
        self.admit_if_full()
    }

    pub fn finish(mut self) -> Parsed<PendingEdges> {
        self.edges.append(self.numbering.admit(self.block)?)?;
        Ok(self.edges)
    }

    #[inline]
    fn admit_if_full(&mut self) -> Parsed<()> {
        if self.block.bytes() >= BLOCK_BYTES {
            (self.edges).append(self.numbering.admit(mem::take(&mut self.block))?)?;
            self.block = self.numbering.block();
        }
        Ok(())
    }
}
