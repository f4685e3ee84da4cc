//! One block's sweeps from one source after another.

use super::teams::{Four, Visitor};
use crate::abi::betweenness::{PathCount, SweepInBlocks};
use crate::device::arch;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::{grid, warp};
use crate::{Array, Quad, NONE};

/// The stamp of a vertex between its claim and its place in the queue.
const CLAIMED: u32 = NONE;
/// A *link* says where a vertex's children are: a bit for each entry of its head that is one, and
/// above those the place of the first in the next level. This one means that their stamps must.
const UNLINKED: u32 = NONE;
/// The counter that holds the index of the block's source.
const TICKET: u32 = 3;
/// Two more spare a register each: how many sources that stands for, and how many vertices it has
/// reached once the forward sweep is over.
const SOURCES: u32 = 4;
const REACHED: u32 = 5;

const IDLE: u32 = 0;
const FORWARD: u32 = 1;
const BACKWARD: u32 = 2;

#[inline(always)]
fn record(count: PathCount, link: u32) -> Quad {
    let bits = count.digits.to_bits();
    Quad([bits as u32, (bits >> 32) as u32, count.scale as u32, link])
}

#[inline(always)]
fn count_in(Quad([low, high, scale, _]): Quad) -> PathCount {
    PathCount {
        digits: f64::from_bits((high as u64) << 32 | low as u64),
        scale: scale as i32,
    }
}

impl SweepInBlocks {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let mut block = Block::resume(self);
        let mut budget = self.budget;
        while budget > 0 && (block.phase != IDLE || block.take_source()) {
            while budget > 0 && block.phase == FORWARD {
                budget = budget.saturating_sub(block.cost());
                block.count_level();
            }
            while budget > 0 && block.phase == BACKWARD {
                budget = budget.saturating_sub(block.cost());
                block.share_level();
            }
        }
        block.pause();
    }
}

/// The whole block calls each method that changes this.
struct Block<'a> {
    params: &'a SweepInBlocks,
    counters: Shared<u32>,
    phase: u32,
    base: u32,
    /// The level in hand, and its positions in the queue.
    depth: u32,
    low: u32,
    high: u32,
}

impl<'a> Block<'a> {
    #[inline(always)]
    unsafe fn resume(params: &'a SweepInBlocks) -> Self {
        let Quad([phase, base, reached, sources]) = params.cursors.load(2 * arch::block_index());
        let Quad([depth, low, high, _]) = params.cursors.load(2 * arch::block_index() + 1);
        let (counters, base) = (Shared::of(SweepInBlocks::COUNTERS), base.max(1));
        if arch::thread_index() == 0 {
            unroll4!(i => counters.store(i as u32, 0));
            counters.store(SOURCES, sources);
            counters.store(REACHED, reached);
        }
        arch::sync_block();
        Self {
            params,
            counters,
            phase,
            base,
            depth,
            low,
            high,
        }
    }

    #[inline(always)]
    unsafe fn pause(&self) {
        if arch::thread_index() == 0 {
            let (cursors, first) = (self.params.cursors, 2 * arch::block_index());
            let (reached, sources) = (self.counters.load(REACHED), self.counters.load(SOURCES));
            cursors.store(first, Quad([self.phase, self.base, reached, sources]));
            cursors.store(first + 1, Quad([self.depth, self.low, self.high, 0]));
        }
    }

    /// This block's row of `rows`.
    #[inline(always)]
    fn row<T>(&self, rows: Array<T>) -> Array<T> {
        let len = self.params.vertex_count as u64;
        rows.slice(arch::block_index() as u64 * len, len)
    }

    #[inline(always)]
    fn cost(&self) -> u32 {
        (self.high - self.low).max(1024)
    }

    /// Returns false if none is left.
    #[inline(always)]
    unsafe fn take_source(&mut self) -> bool {
        let params = self.params;
        if self.base > params.last_base {
            for vertex in grid::block_indexes(params.vertex_count) {
                self.row(params.stamps).store(vertex, 0);
            }
            self.base = 1;
        }
        arch::sync_block();
        if arch::thread_index() == 0 {
            // Settles which block gets each source.
            let ticket = params.progress.fetch_add(0u32, 1);
            unroll4!(i => self.counters.store(i as u32, if i as u32 == TICKET { ticket } else { 0 }));
            if (ticket as u64) < params.sources.len {
                let source = params.sources.load(ticket);
                self.enqueue(source as u32, 0);
                self.counters.store(SOURCES, (source >> 32) as u32);
            }
        }
        arch::sync_block();
        if self.counters.load(TICKET) as u64 >= params.sources.len {
            return false;
        }
        (self.phase, self.depth, self.low, self.high) = (FORWARD, 0, 0, 1);
        true
    }

    #[inline(always)]
    unsafe fn enqueue(&self, vertex: u32, position: u32) {
        self.row(self.params.queues).store(position, vertex);
        self.row(self.params.stamps)
            .store_relaxed(vertex, self.base + position);
    }

    /// Calls `each` with this thread's positions of the level, their vertices, and whether it is the
    /// first lane of that vertex's team. Whole warps go round together, with `NONE` for no vertex.
    #[inline(always)]
    unsafe fn for_each_vertex(&self, mut each: impl FnMut(u32, u32, bool)) {
        let shift = self.params.forward.team_shift;
        let mut position = self.low + (arch::thread_index() >> shift);
        while position - (warp::lane() >> shift) < self.high {
            let exists = position < self.high;
            let vertex = self.row(self.params.queues).load_if(exists, position, NONE);
            each(
                position,
                vertex,
                exists && warp::lane() & ((1 << shift) - 1) == 0,
            );
            position = position.saturating_add(arch::block_size() >> shift);
        }
        arch::sync_block();
    }

    /// Counts the paths to each vertex of a level, and queues the next.
    #[inline(always)]
    unsafe fn count_level(&mut self) {
        let params = self.params;
        if arch::thread_index() == 0 {
            self.row(params.starts).store(self.depth, self.low);
            self.counters.store((self.depth + 1) % TICKET, 0);
        }
        let is_directed = params.is_directed != 0;
        let inward = Counting {
            block: self,
            counts: true,
            claims: false,
        };
        let outward = Counting {
            block: self,
            counts: !is_directed,
            claims: self.depth < params.max_depth,
        };
        self.for_each_vertex(
            #[inline(always)]
            |position, vertex, is_first| {
                let tail = (vertex, PathCount::ZERO);
                let (head, has_more) = params.forward.head(vertex);
                let (mut count, link) = outward.count_and_claim(head);
                count = params.forward.visit_rest(has_more, tail, count, &outward);
                if is_directed {
                    let (head, has_more) = params.backward.head(vertex);
                    count = inward.count_and_claim(head).0;
                    count = params.backward.visit_rest(has_more, tail, count, &inward);
                }
                if is_first {
                    let count = if position == 0 {
                        PathCount::ONE
                    } else {
                        count.carried()
                    };
                    let link = if has_more { UNLINKED } else { link };
                    self.row(params.records)
                        .store(position, record(count, link));
                }
            },
        );
        match self.counters.load(self.depth % TICKET) {
            0 => {
                self.phase = BACKWARD;
                if arch::thread_index() == 0 {
                    self.counters.store(REACHED, self.high);
                }
            }
            size => {
                (self.depth, self.low, self.high) = (self.depth + 1, self.high, self.high + size)
            }
        }
    }

    /// Finds the dependencies of a level, and adds them to the scores.
    #[inline(always)]
    unsafe fn share_level(&mut self) {
        let params = self.params;
        let (tally, records) = (&params.tally, self.row(params.records));
        let start = self.row(params.starts).load(self.depth.saturating_sub(1));
        self.for_each_vertex(
            #[inline(always)]
            |position, vertex, is_first| {
                let own =
                    records.load_if(position < self.high, position, record(PathCount::ONE, 0));
                let weight = tally.weight_if(is_first, vertex);
                let (count, link) = (count_in(own), own.0[3]);
                let (head, has_more) =
                    params
                        .forward
                        .head(if link == UNLINKED { vertex } else { NONE });
                let first = match tally.arcs.is_present() {
                    true => {
                        params
                            .forward
                            .lists
                            .offsets
                            .span_if(vertex != NONE, vertex)
                            .start
                    }
                    false => 0,
                };
                let mut children = self.children_among(head);
                let mut next = self.high.wrapping_add(link >> 4);
                unroll4!(i => if link != UNLINKED && link >> i & 1 != 0 {
                    children[i] = next;
                    next += 1;
                });
                let sum = self.share(
                    children,
                    Four {
                        to: head,
                        first,
                        step: 1,
                        count,
                    },
                );
                let sum = (params.forward).visit_rest(has_more, (vertex, count), sum, self);
                if is_first {
                    let dependency = count.times(sum);
                    let pairs = self.counters.load(SOURCES) as u64 * weight as u64;
                    records.store(
                        position,
                        record(count.per_path(pairs as f64 + dependency), link),
                    );
                    // Every block adds to the same scores.
                    tally
                        .vertices
                        .add(vertex as u64, tally.credit(self.depth, dependency));
                }
            },
        );
        if self.depth > tally.last_depth() {
            (self.depth, self.low, self.high) = (self.depth - 1, start, self.low);
            return;
        }
        (self.phase, self.base) = (IDLE, self.base + self.counters.load(REACHED));
        if arch::thread_index() == 0 {
            params.progress.fetch_add(1u32, 1);
        }
    }

    /// The stamps of four vertices. `NONE` passes for a vertex of this level.
    #[inline(always)]
    unsafe fn stamps_of(&self, vertices: [u32; 4]) -> [u32; 4] {
        let (row, mut stamps) = (self.row(self.params.stamps), [self.base + self.low; 4]);
        unroll4!(i => stamps[i] = row.load_stale_if(vertices[i] != NONE, vertices[i], stamps[i]));
        stamps
    }

    /// The positions of those of `vertices` that are in the next level, and `NONE` for the others.
    #[inline(always)]
    unsafe fn children_among(&self, vertices: [u32; 4]) -> [u32; 4] {
        let mut found = self.stamps_of(vertices);
        unroll4!(i => found[i] = if found[i] >= self.base + self.high { found[i] - self.base } else { NONE });
        found
    }

    /// The counts at four positions, and zero for `NONE`.
    #[inline(always)]
    unsafe fn counts_at(&self, positions: [u32; 4]) -> [PathCount; 4] {
        let (records, zero) = (self.row(self.params.records), record(PathCount::ZERO, 0));
        let mut counts = [PathCount::ZERO; 4];
        unroll4!(i => counts[i] = count_in(records.load_if(positions[i] != NONE, positions[i], zero)));
        counts
    }

    /// Sums what the `children` along some arcs hold, and scores those arcs.
    #[inline(always)]
    unsafe fn share(&self, children: [u32; 4], arcs: Four) -> PathCount {
        let (held, scores) = (self.counts_at(children), self.params.tally.arcs);
        if scores.is_present() {
            unroll4!(i => scores.add(arcs.first + (i as u32 * arcs.step) as u64, arcs.count.times(held[i])));
        }
        PathCount::sum(held)
    }
}

impl Visitor for Block<'_> {
    #[inline(always)]
    unsafe fn visit(&self, arcs: Four) -> PathCount {
        self.share(self.children_among(arcs.to), arcs)
    }
}

/// What the forward sweep does along one direction's lists. An undirected graph's serve for both.
struct Counting<'a> {
    block: &'a Block<'a>,
    /// Whether to sum the counts of the neighbours in the level before.
    counts: bool,
    /// Whether to queue those that have not been reached.
    claims: bool,
}

impl Counting<'_> {
    /// Gives that sum, and the link of a vertex that has just these neighbours. Collective for the
    /// warp.
    #[inline(always)]
    unsafe fn count_and_claim(&self, to: [u32; 4]) -> (PathCount, u32) {
        let (block, base) = (self.block, self.block.base);
        let (mut stamps, mut parents) = (block.stamps_of(to), [NONE; 4]);
        unroll4!(i => if self.counts && stamps[i].wrapping_sub(base) < block.low {
            parents[i] = stamps[i] - base
        });
        let counts = block.counts_at(parents);
        if !self.claims {
            return (PathCount::sum(counts), 0);
        }

        // Settles which parent queues each child.
        unroll4!(i => if stamps[i] < base {
            stamps[i] = block.row(block.params.stamps).compare_exchange(to[i], stamps[i], CLAIMED)
        });
        let (mut won, mut has_lost) = (0u32, false);
        unroll4!(i => {
            won |= ((stamps[i] < base) as u32) << i;
            has_lost |= stamps[i] >= base + block.high;
        });
        let (mut first, mut total) = (0, 0);
        unroll4!(bit => if bit < 3 {
            let lanes = arch::ballot(won.count_ones() >> bit & 1 != 0);
            first += warp::rank_among(lanes) << bit;
            total += lanes.count_ones() << bit;
        });
        let mut taken = 0;
        if warp::lane() == 0 {
            // Settles which places in the queue each warp gets.
            taken = block.counters.fetch_add(block.depth % TICKET, total);
        }
        first += arch::shuffle(taken, 0);
        let mut position = block.high + first;
        unroll4!(i => if won >> i & 1 != 0 {
            block.enqueue(to[i], position);
            position += 1;
        });
        let is_linked = !has_lost && first < UNLINKED >> 4;
        (
            PathCount::sum(counts),
            if is_linked {
                first << 4 | won
            } else {
                UNLINKED
            },
        )
    }
}

impl Visitor for Counting<'_> {
    #[inline(always)]
    unsafe fn visit(&self, arcs: Four) -> PathCount {
        self.count_and_claim(arcs.to).0
    }
}
