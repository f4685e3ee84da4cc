//! From edges between ids to edges between vertex numbers, at 8 bytes an edge throughout.

use rayon::prelude::*;

use super::super::fault::Parsed;
use crate::ids::{Id, Ids, Interner, number_in_place};
use crate::support::host_memory;
use crate::support::limits::check_arc_count;

/// Edges, in the pieces in which they were parsed.
pub(in crate::io) type Chunks = Vec<Vec<[u32; 2]>>;

/// An [`Id`] whose text lies in a buffer kept beside it.
#[derive(Clone, Copy)]
enum Key {
    Negative(i64),
    Unsigned(u64),
    /// Ids are shorter than a line or a Parquet value, so the length fits.
    Text {
        start: usize,
        length: u32,
    },
}

impl Key {
    #[inline]
    fn new(id: Id, buffer: &mut Vec<u8>) -> Self {
        match id {
            Id::Negative(value) => Self::Negative(value),
            Id::Unsigned(value) => Self::Unsigned(value),
            Id::Text(text) => {
                let (start, length) = (buffer.len(), text.len() as u32);
                buffer.extend_from_slice(text);
                Self::Text { start, length }
            }
        }
    }

    #[inline]
    fn id(self, buffer: &[u8]) -> Id<'_> {
        match self {
            Self::Negative(value) => Id::Negative(value),
            Self::Unsigned(value) => Id::Unsigned(value),
            Self::Text { start, length } => Id::Text(&buffer[start..][..length as usize]),
        }
    }
}

/// The edges of one block of a file, while it is parsed.
#[derive(Default)]
pub(in crate::io) struct BlockEdges {
    /// Those whose ids are both integers that fit 32 bits.
    small: Vec<[u32; 2]>,
    /// Those between provisional numbers.
    numbered: Vec<[u32; 2]>,
    others: Vec<Key>,
    text: Vec<u8>,
}

impl BlockEdges {
    #[inline(always)]
    pub fn push(&mut self, from: Id, to: Id) {
        match (from, to) {
            (Id::Unsigned(from), Id::Unsigned(to)) if (from | to) >> 32 == 0 => {
                self.small.push([from as u32, to as u32]);
            }
            _ => self.push_other(from, to),
        }
    }

    /// As [`Self::push`], but small integers are set apart only until there is another edge.
    #[inline(always)]
    pub fn push_in_order(&mut self, from: Id, to: Id) {
        match self.others.is_empty() {
            true => self.push(from, to),
            false => self.push_other(from, to),
        }
    }

    #[inline(always)]
    fn push_other(&mut self, from: Id, to: Id) {
        (self.others).extend([from, to].map(|id| Key::new(id, &mut self.text)));
    }

    pub(super) fn push_numbered(&mut self, ends: [u32; 2]) {
        self.numbered.push(ends);
    }

    pub(super) fn bytes(&self) -> usize {
        let pairs = size_of_val(&self.small[..]) + size_of_val(&self.numbered[..]);
        pairs + size_of_val(&self.others[..]) + self.text.len()
    }
}

/// Edges whose ids are waiting for their vertex numbers.
#[derive(Default)]
pub(in crate::io) struct PendingEdges {
    chunks: Chunks,
    /// For each chunk, whether it is between ids, and not between provisional numbers.
    are_ids: Vec<bool>,
    count: u64,
}

impl PendingEdges {
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn append(&mut self, other: Self) -> Parsed<()> {
        self.chunks.extend(other.chunks);
        self.are_ids.extend(other.are_ids);
        self.count += other.count;
        Ok(check_arc_count(self.count)?)
    }
}

/// Numbers the ids of one graph in ascending order, however its blocks were shared among threads.
#[derive(Default)]
pub(in crate::io) struct Numbering {
    interner: Interner,
    /// Whether the edges must come out in the order in which they went in.
    pub keeps_order: bool,
}

impl Numbering {
    pub fn new(keeps_order: bool) -> Self {
        Self {
            keeps_order,
            ..Self::default()
        }
    }

    pub fn admit(&self, block: BlockEdges) -> Parsed<PendingEdges> {
        let mut others = host_memory::zeroed(block.others.len() / 2)?;
        if !others.is_empty() {
            let id_at = |at: usize| block.others[at].id(&block.text);
            self.interner.intern(id_at, others.as_flattened_mut())?;
        }
        let mut pending = PendingEdges::default();
        let small = host_memory::copied(&block.small)?;
        let numbered = host_memory::copied(&block.numbered)?;
        for (chunk, are_ids) in [(small, true), (numbered, false), (others, false)] {
            if !chunk.is_empty() {
                pending.count += chunk.len() as u64;
                pending.chunks.push(chunk);
                pending.are_ids.push(are_ids);
            }
        }
        Ok(pending)
    }

    pub(super) fn number(&self, id: Id) -> Parsed<u32> {
        Ok(self.interner.intern_one(id)?)
    }

    pub fn finish(self, edges: PendingEdges) -> Parsed<(Ids, Chunks)> {
        let mut chunks = edges.chunks;
        if self.interner.is_empty() {
            let ids = number_in_place(chunks.iter_mut().map(|chunk| chunk.as_flattened_mut()))?;
            return Ok((ids, chunks));
        }
        let small = (chunks.par_iter_mut().zip(edges.are_ids)).filter(|(_, are_ids)| *are_ids);
        small.try_for_each(|(chunk, _)| {
            let ids = chunk.as_flattened().to_vec();
            (self.interner).intern(|at| Id::Unsigned(ids[at].into()), chunk.as_flattened_mut())
        })?;
        let (ids, vertices) = self.interner.into_sorted()?;
        chunks.par_iter_mut().for_each(|chunk| {
            for end in chunk.as_flattened_mut() {
                *end = vertices[*end as usize];
            }
        });
        Ok((ids, chunks))
    }
}
