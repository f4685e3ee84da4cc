//! From edges between ids to edges between vertex numbers, at 8 bytes an edge throughout.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::super::fault::Parsed;
use super::interner::{Interner, Key};
use super::{Id, IdTable, Ids, sparse};
use crate::MAX_VERTICES;
use crate::support::host_memory;
use crate::support::limits::check_arc_count;

/// Small ids are numbered through a bitmap while their span is at most this many times the number
/// of edges, where it takes 3 bytes an edge. Sparser ones are hashed.
const MAX_SPAN_PER_EDGE: u64 = 16;

/// Edges, in the pieces in which they were parsed.
pub(crate) type Chunks = Vec<Vec<[u32; 2]>>;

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
            _ => self.push_in_order(from, to),
        }
    }

    /// Slower for small integers, which are not set apart from the other edges.
    #[inline(always)]
    pub fn push_in_order(&mut self, from: Id, to: Id) {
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
    /// Between ids.
    small: Chunks,
    /// Between provisional numbers.
    interned: Chunks,
    count: u64,
}

impl PendingEdges {
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn append(&mut self, other: Self) -> Parsed<()> {
        self.small.extend(other.small);
        self.interned.extend(other.interned);
        self.count += other.count;
        Ok(check_arc_count(self.count)?)
    }

    /// The ends of the edges whose ids are both integers that fit 32 bits.
    pub fn small_ids(&self) -> impl Iterator<Item = u32> {
        self.small
            .iter()
            .flat_map(|chunk| chunk.as_flattened())
            .copied()
    }

    pub fn are_all_small(&self) -> bool {
        self.interned.is_empty()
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
        let mut pending = PendingEdges {
            count: (block.small.len() + block.numbered.len() + block.others.len() / 2) as u64,
            ..PendingEdges::default()
        };
        if !block.small.is_empty() {
            pending.small.push(host_memory::copied(&block.small)?);
        }
        if !block.numbered.is_empty() {
            pending.interned.push(host_memory::copied(&block.numbered)?);
        }
        if !block.others.is_empty() {
            let mut edges = host_memory::zeroed(block.others.len() / 2)?;
            self.interner
                .intern(&block.others, &block.text, edges.as_flattened_mut())?;
            pending.interned.push(edges);
        }
        Ok(pending)
    }

    pub(super) fn number(&self, id: Id) -> Parsed<u32> {
        self.interner.intern_one(id)
    }

    pub fn finish(self, edges: PendingEdges) -> Parsed<(Ids, Chunks)> {
        let PendingEdges {
            mut small,
            mut interned,
            count,
        } = edges;
        if self.interner.is_empty() {
            let [lowest, highest] = bounds(&small);
            let span = u64::from(highest.saturating_sub(lowest)) + 1;
            let ids = if span <= (count * MAX_SPAN_PER_EDGE).min(MAX_VERTICES.into()) {
                number_by_bitmap(&mut small, lowest, span as u32)?
            } else {
                sparse::number(&mut small)?
            };
            return Ok((ids, small));
        }
        small.par_iter_mut().try_for_each(|chunk| {
            let ids = chunk.as_flattened_mut();
            let key = |&id: &u32| Key::new(Id::Unsigned(id.into()), &mut Vec::new());
            self.interner
                .intern(&ids.iter().map(key).collect::<Vec<_>>(), &[], ids)
        })?;
        interned.append(&mut small);
        let (table, vertices) = self.interner.into_sorted()?;
        replace_ends(&mut interned, |number| vertices[number as usize]);
        Ok((Ids::from_table(table), interned))
    }
}

fn bounds(chunks: &Chunks) -> [u32; 2] {
    const NONE: [u32; 2] = [u32::MAX, 0];
    let widen = |a: [u32; 2], b: [u32; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    (chunks.par_iter())
        .map(|chunk| {
            chunk
                .as_flattened()
                .iter()
                .map(|&id| [id; 2])
                .fold(NONE, widen)
        })
        .reduce(|| NONE, widen)
}

fn replace_ends(chunks: &mut Chunks, replace: impl Fn(u32) -> u32 + Sync) {
    chunks.par_iter_mut().for_each(|chunk| {
        chunk
            .as_flattened_mut()
            .iter_mut()
            .for_each(|end| *end = replace(*end));
    });
}

/// An id's vertex number is the count of set bits before its own.
fn number_by_bitmap(chunks: &mut Chunks, lowest: u32, span: u32) -> Parsed<Ids> {
    let place = |id: u32| ((id - lowest) as usize / 64, 1_u64 << ((id - lowest) % 64));
    let word_count = span.div_ceil(64) as usize;
    let words: Vec<AtomicU64> = host_memory::zeroed(word_count)?;
    chunks.par_iter().for_each(|chunk| {
        for (word, bit) in chunk.as_flattened().iter().map(|&id| place(id)) {
            // Most ids are repeats, and a load leaves the cache line shared.
            if words[word].load(Ordering::Relaxed) & bit == 0 {
                words[word].fetch_or(bit, Ordering::Relaxed);
            }
        }
    });
    let words: Vec<u64> = words.into_iter().map(AtomicU64::into_inner).collect();

    let mut before = Vec::new();
    host_memory::reserve(&mut before, word_count)?;
    let mut vertex_count = 0;
    for word in &words {
        before.push(vertex_count);
        vertex_count += word.count_ones();
    }
    if vertex_count == span {
        if lowest != 0 {
            replace_ends(chunks, |id| id - lowest);
        }
        return Ok(Ids::consecutive(lowest.into(), span));
    }
    replace_ends(chunks, |id| {
        let (word, bit) = place(id);
        before[word] + (words[word] & (bit - 1)).count_ones()
    });

    let mut integers = Vec::new();
    host_memory::reserve(&mut integers, vertex_count as usize)?;
    for (first, mut word) in (u64::from(lowest)..).step_by(64).zip(words) {
        while word != 0 {
            integers.push(first + u64::from(word.trailing_zeros()));
            word &= word - 1;
        }
    }
    Ok(Ids::from_table(IdTable::from_unsigned(integers)))
}
