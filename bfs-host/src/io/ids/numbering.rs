//! From edges between ids to edges between vertex numbers, at 8 bytes an edge throughout.

use std::mem;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;

use crate::ids::{Column, Id, Ids, Interner, number_in_place};
use crate::io::{Load, Parsed};
use crate::support::host_memory;
use crate::support::limits::check_arc_count;

/// Edges, in the pieces in which they were parsed.
pub(in crate::io) type Chunks = Vec<Vec<[u32; 2]>>;

/// The most edges that a block of text usually has.
const BLOCK_EDGES: usize = 1 << 18;
/// The edges of a slab that has stopped growing.
const SLAB_EDGES: usize = 1 << 23;
/// The edges that a thread interns at a time.
const INTERNED_EDGES: usize = 1 << 14;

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
    /// Those whose ids are both integers that fit 32 bits, after the `earlier` ones of a slab.
    small: Vec<[u32; 2]>,
    earlier: usize,
    /// Those between provisional numbers.
    numbered: Vec<[u32; 2]>,
    others: Vec<Key>,
    text: Vec<u8>,
    keeps_order: bool,
}

impl BlockEdges {
    #[inline(always)]
    pub fn push(&mut self, from: Id, to: Id) {
        match (from, to, self.small()) {
            (Id::Unsigned(from), Id::Unsigned(to), Some(small)) if (from | to) >> 32 == 0 => {
                small.push([from as u32, to as u32]);
            }
            _ => (self.others).extend([from, to].map(|id| Key::new(id, &mut self.text))),
        }
    }

    /// Where edges between small integers go, unless that would put them out of order.
    #[inline(always)]
    pub fn small(&mut self) -> Option<&mut Vec<[u32; 2]>> {
        (!self.keeps_order || self.others.is_empty()).then_some(&mut self.small)
    }

    pub(super) fn push_numbered(&mut self, ends: [u32; 2]) {
        self.numbered.push(ends);
    }

    pub(super) fn bytes(&self) -> usize {
        let pairs = size_of_val(&self.small[self.earlier..]) + size_of_val(&self.numbered[..]);
        pairs + size_of_val(&self.others[..]) + self.text.len()
    }
}

/// Edges whose ids are waiting for their vertex numbers. Some may be in the slabs of their numbering.
#[derive(Default)]
pub(in crate::io) struct PendingEdges {
    /// Each with whether it is between ids, and not between provisional numbers.
    chunks: Vec<(Vec<[u32; 2]>, bool)>,
    /// Between integers of 64 bits, in two's complement.
    wide: Vec<Vec<u64>>,
    count: u64,
}

impl PendingEdges {
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn append(&mut self, other: Self) -> Parsed<()> {
        self.chunks.extend(other.chunks);
        self.wide.extend(other.wide);
        self.count += other.count;
        Ok(check_arc_count(self.count)?)
    }
}

/// Numbers the ids of one graph in ascending order, however its blocks were shared among threads.
#[derive(Default)]
pub(in crate::io) struct Numbering {
    interner: Interner,
    /// Large chunks of small integers, on huge pages. Each block takes one, and adds its own.
    slabs: Mutex<Chunks>,
    /// Whether the edges must come out in the order in which they went in.
    pub keeps_order: bool,
    /// Whether integers past 32 bits are kept as they are, for a GPU to number.
    keeps_wide: bool,
    /// Settled by the first of those that only one of `i64` and `u64` holds.
    are_signed: OnceLock<bool>,
}

impl Numbering {
    pub fn of_table(load: &Load) -> Self {
        Self {
            keeps_order: load.is_list(),
            keeps_wide: load.options.builder.is_some() && !load.is_list(),
            ..Self::default()
        }
    }

    /// An empty block, which must come back to [`Self::admit`].
    pub fn block(&self) -> BlockEdges {
        let small = self.slabs().pop().unwrap_or_default();
        BlockEdges {
            earlier: small.len(),
            small,
            keeps_order: self.keeps_order,
            ..BlockEdges::default()
        }
    }

    pub fn admit(&self, block: BlockEdges) -> Parsed<PendingEdges> {
        let (mut slab, mut pending) = (block.small, PendingEdges::default());
        let count = slab.len() - block.earlier + block.numbered.len() + block.others.len() / 2;
        pending.count = count as u64;
        if !slab.is_empty() && (self.keeps_order || slab.capacity() - slab.len() < BLOCK_EDGES) {
            let room = (4 * slab.len()).clamp(2 * BLOCK_EDGES, SLAB_EDGES);
            let next = host_memory::with_capacity(if self.keeps_order { 0 } else { room })?;
            slab.shrink_to_fit();
            pending.chunks.push((mem::replace(&mut slab, next), true));
        }
        self.slabs().push(slab);
        if !block.numbered.is_empty() {
            (pending.chunks).push((host_memory::copied(&block.numbered)?, false));
        }
        if let Some(wide) = self.wide(&block.others)? {
            pending.wide.push(wide);
        } else if !block.others.is_empty() {
            let id_at = |at: usize| block.others[at].id(&block.text);
            pending
                .chunks
                .push((self.intern(block.others.len(), id_at)?, false));
        }
        Ok(pending)
    }

    /// The `keys` as integers of the numbering's one wide type, if they are to be kept so.
    fn wide(&self, keys: &[Key]) -> Parsed<Option<Vec<u64>>> {
        if !self.keeps_wide || keys.is_empty() || !self.has_only_integers() {
            return Ok(None);
        }
        let allows = |signed: bool| *self.are_signed.get_or_init(|| signed) == signed;
        let mut ids = host_memory::with_capacity(keys.len())?;
        ids.extend(keys.iter().map_while(|key| match *key {
            Key::Negative(id) => allows(true).then_some(id as u64),
            Key::Unsigned(id) => (id >> 63 == 0 || allows(false)).then_some(id),
            Key::Text { .. } => None,
        }));
        Ok(Some(ids).filter(|ids| ids.len() == keys.len()))
    }

    fn slabs(&self) -> MutexGuard<'_, Chunks> {
        self.slabs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The edges between `count` ids, as provisional numbers.
    fn intern<'a>(&self, count: usize, id_at: impl Fn(usize) -> Id<'a>) -> Parsed<Vec<[u32; 2]>> {
        let mut edges: Vec<[u32; 2]> = host_memory::zeroed(count / 2)?;
        self.interner.intern(id_at, edges.as_flattened_mut())?;
        Ok(edges)
    }

    pub(super) fn number(&self, id: Id) -> Parsed<u32> {
        Ok(self.interner.intern_one(id)?)
    }

    /// Whether every id so far is an integer that has no number yet.
    pub fn has_only_integers(&self) -> bool {
        self.interner.is_empty()
    }

    /// Lends the edges as one column of one type, in which sources and targets take turns. `None`
    /// unless it [has only integers](Self::has_only_integers).
    pub fn with_integers<T>(
        &self,
        edges: &PendingEdges,
        take: impl FnOnce(Column) -> crate::Result<Option<T>>,
    ) -> Parsed<Option<T>> {
        if !self.has_only_integers() {
            return Ok(None);
        }
        let slabs = mem::take(&mut *self.slabs());
        let small = (edges.chunks.iter().map(|chunk| &chunk.0).chain(&slabs))
            .map(|chunk| chunk.as_flattened());
        let outcome =
            match edges.wide.is_empty() {
                true => take(Column::Chunks(&Vec::from_iter(small.map(Column::U32)))),
                false => {
                    let mut widened =
                        host_memory::with_capacity(small.clone().map(<[u32]>::len).sum())?;
                    small.for_each(|ids| widened.extend(ids.iter().copied().map(u64::from)));
                    let wide = edges.wide.iter().chain([&widened]).map(|ids| {
                        match self.are_signed.get() {
                            Some(true) => Column::I64(bytemuck::cast_slice(ids)),
                            _ => Column::U64(ids),
                        }
                    });
                    take(Column::Chunks(&Vec::from_iter(wide)))
                }
            };
        *self.slabs() = slabs;
        Ok(outcome?)
    }

    pub fn finish(self, edges: PendingEdges) -> Parsed<(Ids, Chunks)> {
        let mut chunks = edges.chunks;
        let are_signed = self.are_signed.get() == Some(&true);
        let id = |id: u64| {
            if are_signed {
                (id as i64).into()
            } else {
                Id::Unsigned(id)
            }
        };
        let wide = (edges.wide.into_par_iter())
            .map(|ids| Ok((self.intern(ids.len(), |at| id(ids[at]))?, false)));
        chunks.extend(wide.collect::<Parsed<Vec<_>>>()?);
        chunks.extend(self.slabs().drain(..).map(|slab| (slab, true)));
        let (mut chunks, are_ids): (Chunks, Vec<_>) = chunks.into_iter().unzip();
        if self.has_only_integers() {
            let ids = number_in_place(chunks.iter_mut().map(|chunk| chunk.as_flattened_mut()))?;
            return Ok((ids, chunks));
        }
        let small = (chunks.par_iter_mut().zip(are_ids)).filter(|(_, are_ids)| *are_ids);
        (small.flat_map(|(chunk, _)| chunk.par_chunks_mut(INTERNED_EDGES))).try_for_each(
            |edges| {
                let ids = edges.as_flattened().to_vec();
                (self.interner).intern(|at| Id::Unsigned(ids[at].into()), edges.as_flattened_mut())
            },
        )?;
        let (ids, vertices) = self.interner.into_sorted()?;
        super::renumber(&mut chunks, |_, number| vertices[number]);
        Ok((ids, chunks))
    }
}
