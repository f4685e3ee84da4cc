//! What both sweeps in lanes share: a warp sifts a chunk's arcs by their masks, and sums the rows
//! of those that are left for each of its vertices.

use super::real::{across, half_sum};
use crate::abi::betweenness::lanes::SIFTED;
use crate::abi::betweenness::{Lanes, Sweep};
use crate::abi::region::Region;
use crate::device::arch::{self, Word};
use crate::device::primitives::divide::divide;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::warp;
use crate::{Array, Quad, NONE, WARP_SIZE};

/// A lane's four values of a row.
type Values = [f64; 4];

pub(super) const NOBODY: Quad = Quad([0; 4]);

/// One of the two sweeps. The whole warp calls each method.
pub(super) trait Pass {
    /// The backward sweep needs each vertex's own row, and finishes one that has no arcs left.
    const IS_BACKWARD: bool;
    /// The rows whose loads are in flight together: two or four.
    const ROWS: usize;

    /// Where the arcs' scores go, if anywhere.
    #[inline(always)]
    fn arc_scores(&self) -> Array<f64> {
        Array::ABSENT
    }

    /// Asked before a vertex's rows are read, so that the loads overlap.
    #[inline(always)]
    unsafe fn weight(&self, _index: u32) -> u32 {
        0
    }

    /// Takes the sums over all arcs of a vertex.
    unsafe fn finish(&mut self, vertex: &Vertex);
}

pub(super) struct Vertex {
    /// Its index among the masks and the rows of all groups.
    pub index: u32,
    /// The one lane that may write its masks.
    pub owner: u32,
    /// The sources for which it pulled.
    pub wanted: Quad,
    pub weight: u32,
    pub row: Row,
    pub own: Values,
    pub sums: Values,
}

/// A row of counts, from this lane's first value on.
#[derive(Clone, Copy)]
pub(super) struct Row(Array<f64>);

impl Row {
    /// The first of `rows`.
    #[inline(always)]
    fn first(rows: Array<f64>, lanes: &Lanes) -> Self {
        let skipped = warp::lane().min(lanes.width);
        Self(rows.slice(skipped as u64, (lanes.width - skipped) as u64))
    }

    /// The row that is `count` further on. Its address takes a single instruction.
    #[inline(always)]
    fn after(self, count: u32, lanes: &Lanes) -> Self {
        let bytes = count as u64 * lanes.row_bytes as u64;
        Self(Array::new(self.0.address + bytes, self.0.len))
    }

    /// Zero where a word of `mask` lacks `bit`.
    #[inline(always)]
    unsafe fn read(self, Quad(mask): Quad, bit: u32) -> Values {
        let mut values = [0.0; 4];
        unroll4!(word => values[word] = self.0.get_if(mask[word] & bit != 0, Self::place(word)));
        values
    }

    #[inline(always)]
    pub unsafe fn set(self, word: usize, value: f64) {
        self.0.set(Self::place(word), value)
    }

    #[inline(always)]
    fn place(word: usize) -> u64 {
        word as u64 * WARP_SIZE as u64
    }
}

#[inline(always)]
fn common(Quad(mut mask): Quad, Quad(other): Quad) -> Quad {
    unroll4!(word => mask[word] &= other[word]);
    Quad(mask)
}

#[inline(always)]
fn is_anybody(Quad(mask): Quad) -> bool {
    mask[0] | mask[1] | mask[2] | mask[3] != 0
}

/// This warp's part of shared memory.
#[inline(always)]
unsafe fn room<T: Word>(region: Region<T>) -> Shared<T> {
    let before = warp::index_in_block() * Sweep::WARP_BYTES;
    Shared::at(before + region.offset, region.len)
}

impl Sweep {
    /// Consecutive blocks serve one group, whose rows then stay in the cache.
    #[inline(always)]
    pub(super) unsafe fn group(&self) -> u32 {
        divide(arch::block_index(), self.group_blocks)
    }

    /// Gives this warp one chunk or one hub of its `group`.
    #[inline(always)]
    pub(super) unsafe fn run<P: Pass>(&self, group: u32, pass: &mut P) {
        let block = arch::block_index() - group * self.group_blocks;
        let item = self.start + block * warp::count_in_block() + warp::index_in_block();
        let running = self.running.load(group);
        if item >= self.end || !is_anybody(running) {
            return;
        }
        if self.is_at_hubs != 0 {
            self.finish_hub(pass, group, running, item);
        } else if let Some(chunk) = Chunk::open::<P>(self, group, running, item) {
            chunk.pull(self, pass);
        }
    }

    /// The sources for which a vertex pulls, if it `exists`.
    #[inline(always)]
    unsafe fn wanted<P: Pass>(&self, exists: bool, index: u32, running: Quad) -> Quad {
        let masks = match P::IS_BACKWARD {
            true => self.level,
            false => self.lanes.unseen,
        };
        common(masks.load_if(exists, index, NOBODY), running)
    }

    #[inline(always)]
    fn hub_row(&self, group: u32, slot: u32) -> Row {
        let index = group * self.chunks.hubs.len as u32 + slot;
        Row::first(self.lanes.hub_sums, &self.lanes).after(index, &self.lanes)
    }

    #[inline(always)]
    unsafe fn finish_hub<P: Pass>(&self, pass: &mut P, group: u32, running: Quad, slot: u32) {
        let (lanes, bit) = (&self.lanes, 1 << warp::lane());
        let index = group * lanes.vertex_count + self.chunks.hubs.load(slot);
        let row = Row::first(lanes.counts, lanes).after(index, lanes);
        let (wanted, pieces) = (
            self.wanted::<P>(true, index, running),
            self.hub_row(group, slot),
        );
        let hub = Vertex {
            index,
            owner: 0,
            wanted,
            weight: pass.weight(index),
            row,
            own: row.read(wanted, if P::IS_BACKWARD { bit } else { 0 }),
            sums: pieces.read(wanted, bit),
        };
        unroll4!(word => if hub.sums[word] != 0.0 {
            pieces.set(word, 0.0)
        });
        arch::sync_warp();
        pass.finish(&hub);
    }
}

/// A warp's work on one chunk. Each lane stands for a vertex, and the arcs of the vertices that want
/// anything have *positions* in one sequence.
struct Chunk {
    group: u32,
    /// The index of lane 0's vertex, and its first arc.
    first: u32,
    first_arc: u64,
    /// One bit for each lane whose vertex wants anything.
    pulling: u32,
    /// The positions of this lane's arcs, and how far after `first_arc` position 0 would lie.
    start: u32,
    end: u32,
    skipped: u32,
    /// `NONE` unless this lane's vertex is a hub.
    slot: u32,
}

impl Chunk {
    /// `None` if no vertex wants anything.
    #[inline(always)]
    unsafe fn open<P: Pass>(sweep: &Sweep, group: u32, running: Quad, chunk: u32) -> Option<Self> {
        let (chunks, lane) = (&sweep.chunks, warp::lane());
        let (low, high) = (chunks.firsts.load(chunk), chunks.firsts.load(chunk + 1));
        // Lane 0 has the vertex that started before, in case it is a hub.
        let vertex = low.wrapping_add(lane).wrapping_sub(1);
        let index = vertex.wrapping_add(group * sweep.lanes.vertex_count);
        let exists = vertex < high && lane <= high - low;
        let mut list = chunks.lists.offsets.span_if(exists, vertex);
        let wanted = sweep.wanted::<P>(exists, index, running);
        let is_hub = chunks.is_hub(list);
        if !P::IS_BACKWARD && exists && lane > 0 && !is_hub {
            sweep.level.store(index, NOBODY);
        }
        let pulls = is_anybody(wanted) && (lane > 0 || is_hub) && (P::IS_BACKWARD || list.len > 0);
        let pulling = arch::ballot(pulls);
        if pulling == 0 {
            return None;
        }

        let mut slot = NONE;
        if is_hub {
            (slot, list) = chunks.piece(chunk, vertex, list);
        }
        room(Sweep::WANTED).store(lane, wanted);
        let len = list.len * (pulls && sweep.beside.is_present()) as u32;
        let (end, first_arc) = (warp::inclusive_sum(len), warp::shuffle_wide(list.start, 0));
        Some(Self {
            group,
            first: index.wrapping_sub(lane),
            first_arc,
            pulling,
            start: end - len,
            end,
            skipped: (list.start.wrapping_sub(first_arc) as u32).wrapping_sub(end - len),
            slot,
        })
    }

    /// Of the arcs from position `done` on, puts those that serve some source in shared memory.
    /// Gives a bit for each, which says whether it was kept.
    #[inline(always)]
    unsafe fn sift(&self, sweep: &Sweep, done: u32, keeps_arcs: bool) -> u64 {
        let (count, lane) = (arch::shuffle(self.end, WARP_SIZE - 1), warp::lane());
        let (mut owners, mut arcs, mut ends, mut masks) = ([0; 4], [0; 4], [0; 4], [NOBODY; 4]);
        let (targets, base) = (
            sweep.chunks.lists.targets,
            self.group * sweep.lanes.vertex_count,
        );
        unroll4!(i => if i < 2 {
            let position = done + i as u32 * WARP_SIZE + lane;
            owners[i] = warp::owner_of(position, self.start);
            arcs[i] = position.wrapping_add(arch::shuffle(self.skipped, owners[i]));
            ends[i] = targets.load_if(position < count, self.first_arc + arcs[i] as u64, NONE);
        });
        unroll4!(i => if i < 2 {
            masks[i] = sweep.beside.load_if(ends[i] != NONE, ends[i].wrapping_add(base), NOBODY);
        });
        arch::sync_warp();
        let mut kept = 0u64;
        unroll4!(i => if i < 2 {
            let mask = common(masks[i], room(Sweep::WANTED).load(owners[i]));
            let keepers = arch::ballot(is_anybody(mask));
            let place = kept.count_ones() + warp::rank_among(keepers);
            if is_anybody(mask) {
                room(Sweep::MASKS).store(place, mask);
                room(Sweep::ROWS).store(place, ends[i] + base);
                if keeps_arcs {
                    room(Sweep::ARCS).store(place, arcs[i]);
                }
            }
            kept |= (keepers as u64) << (i as u32 % 2 * WARP_SIZE);
        });
        arch::sync_warp();
        kept
    }

    /// Takes the vertices in turn. The sums of one whose arcs go on are carried to the next sifting.
    #[inline(always)]
    unsafe fn pull<P: Pass>(&self, sweep: &Sweep, pass: &mut P) {
        let (lanes, scores) = (&sweep.lanes, pass.arc_scores());
        let (counts, bit) = (Row::first(lanes.counts, lanes), 1 << warp::lane());
        let (wanted, masks, rows) = (room(Sweep::WANTED), room(Sweep::MASKS), room(Sweep::ROWS));
        let (mut left, mut begun, mut done, mut sums) = (self.pulling, 0, 0, [0.0; 4]);
        while left != 0 {
            let kept = self.sift(sweep, done, scores.is_present());
            let kept_before = |position: u32| {
                let later = u64::MAX.checked_shl(position.saturating_sub(done));
                (kept & !later.unwrap_or(0)).count_ones()
            };
            let (start, end) = (kept_before(self.start), kept_before(self.end));
            done += SIFTED;
            let whole = arch::ballot(self.end <= done) & left;
            let mut busy = arch::ballot(start < end) | if P::IS_BACKWARD { whole } else { begun };
            left &= !whole;
            begun = busy & left;

            while busy != 0 {
                let owner = busy.trailing_zeros();
                busy &= busy - 1;
                let (mut next, end) = (arch::shuffle(start, owner), arch::shuffle(end, owner));
                let index = self.first.wrapping_add(owner);
                let weight = pass.weight(index);
                let own = match P::IS_BACKWARD {
                    true => counts.after(index, lanes).read(wanted.load(owner), bit),
                    false => [0.0; 4],
                };
                while next < end {
                    let (mut read, mut shares) = ([[0.0; 4]; 4], [0.0; 4]);
                    unroll4!(i => if i < P::ROWS {
                        let place = next + i as u32;
                        let bit = if i == 0 || place < end { bit } else { 0 };
                        read[i] = counts.after(rows.load(place), lanes).read(masks.load(place), bit);
                    });
                    unroll4!(i => if i < P::ROWS {
                        unroll4!(word => sums[word] += read[i][word]);
                    });
                    if scores.is_present() {
                        unroll4!(i => if i < P::ROWS {
                            unroll4!(word => shares[i] += own[word] * read[i][word]);
                        });
                        unroll4!(i => if i < P::ROWS && i % 2 == 0 && next + (i as u32) < end {
                            self.score(scores, next + i as u32, [shares[i], shares[i | 1]]);
                        });
                    }
                    next += P::ROWS as u32;
                }
                if left >> owner & 1 != 0 {
                    break;
                }
                match arch::shuffle(self.slot, owner) {
                    NONE => pass.finish(&Vertex {
                        index,
                        owner,
                        wanted: if P::IS_BACKWARD {
                            NOBODY
                        } else {
                            wanted.load(owner)
                        },
                        weight,
                        row: counts.after(index, lanes),
                        own,
                        sums,
                    }),
                    // A hub waits for its other pieces.
                    slot => {
                        let Row(pieces) = sweep.hub_row(self.group, slot);
                        unroll4!(word => pieces.add(Row::place(word), sums[word]));
                    }
                }
                sums = [0.0; 4];
            }
        }
    }

    /// Adds up the lanes' shares of the two arcs from `place` on, one in each half of the warp.
    #[inline(always)]
    unsafe fn score(&self, scores: Array<f64>, place: u32, [first, second]: [f64; 2]) {
        let half = warp::lane() / 16;
        let (kept, sent) = if half == 0 {
            (first, second)
        } else {
            (second, first)
        };
        let sum = half_sum(kept + across(sent, 16));
        if warp::lane() % 16 == 0 {
            let arc = room(Sweep::ARCS).load(place + half);
            scores.add(self.first_arc + arc as u64, sum);
        }
    }
}
