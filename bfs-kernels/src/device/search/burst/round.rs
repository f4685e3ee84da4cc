//! One round of a burst: the block follows the balls or the lists of the vertices in its queue.

use super::ledger::Ledger;
use crate::abi::index::BALL_SLOTS;
use crate::abi::search::{shared, SearchParams, MAX_BURST_DEGREE};
use crate::device::arch;
use crate::device::primitives::balls::{Balls, Hop};
use crate::device::primitives::bitmap::{bit_of, word_of};
use crate::device::primitives::csr::Span;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{chains, grid, warp};
use crate::device::search::block;
use crate::{NONE, WARP_SIZE};

/// Added to a round's size by a thread that could not follow a vertex.
const STUCK: u32 = 1 << 31;

/// In a round of this few vertices each gets a warp, which can follow it far if it is on a chain.
const FEW_CHAINS: u32 = 8;

/// A vertex, and its depth less that of the burst's seeds.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub vertex: u32,
    pub level: u32,
}

impl Entry {
    #[inline(always)]
    pub const fn new(vertex: u32, level: u32) -> Self {
        Self { vertex, level }
    }
}

/// An attempt to label a vertex.
#[derive(Clone, Copy)]
struct Offer {
    entry: Entry,
    /// Its depth until then, or 0 if nothing was tried.
    before: u32,
    /// Whether its own arcs must be followed if the offer wins.
    leads_on: bool,
}

impl Offer {
    const NONE: Self = Self {
        entry: Entry::new(NONE, 0),
        before: 0,
        leads_on: false,
    };
}

pub(super) struct Round<'a> {
    search: &'a SearchParams,
    pub ledger: Ledger,
    /// The seeds' depth, and the last level to label.
    depth: u32,
    aim: u32,
    /// The queue has two halves, of which each round reads one and fills the other.
    reads_from: u32,
    pub len: u32,
    /// The longest that it has been, should be, and may be.
    peak: u32,
    comfortable: u32,
    capacity: u32,
    /// Which of the three sizes counts the half being filled.
    counter: u32,
    /// Which warp takes the first vertex. It moves on, so that the ledgers fill evenly.
    first_warp: u32,
}

#[inline(always)]
unsafe fn queue() -> Shared<u64> {
    block::block_scratch()
}

#[inline(always)]
unsafe fn half_len() -> u32 {
    queue().len() / 2
}

/// Notes that the levels after `level` may be incomplete.
#[inline(always)]
unsafe fn stop_at(level: u32) {
    Shared::of(shared::COMPLETED).fetch_min(0, level);
}

impl<'a> Round<'a> {
    /// Queues `count` seeds, of which this thread has number `index` unless that is too high.
    #[inline(always)]
    pub unsafe fn first(
        search: &'a SearchParams,
        ledger: Ledger,
        count: u32,
        index: u32,
        seed: u32,
    ) -> Self {
        let progress = block::progress();
        if index < count {
            queue().store(index, seed as u64);
        }
        if arch::thread_index() == 0 {
            Shared::of(shared::ROUND_SIZES).store(0, count);
            Shared::of(shared::ROUND_SIZES).store(1, 0);
            Shared::of(shared::COMPLETED).store(0, progress.burst.levels);
        }
        let comfortable = 2 * count + search.rules.burst.growth;
        Self {
            search,
            ledger,
            depth: progress.depth,
            aim: progress.burst.levels,
            reads_from: half_len(),
            len: 0,
            peak: 0,
            comfortable,
            capacity: (comfortable * search.rules.burst.overflow).min(half_len()),
            counter: 0,
            first_warp: 0,
        }
    }

    /// Turns to what the last round queued, and tells whether to go on. Collective for the block.
    #[inline(always)]
    pub unsafe fn begin(&mut self) -> bool {
        let (sizes, after) = (Shared::of(shared::ROUND_SIZES), |i| {
            if i == 2 {
                0
            } else {
                i + 1
            }
        });
        arch::sync_block();
        let size = sizes.load(self.counter);
        self.counter = after(self.counter);
        if arch::thread_index() == 0 {
            sizes.store(after(self.counter), 0);
        }
        self.reads_from = half_len() - self.reads_from;
        self.len = (size & !STUCK).min(self.capacity);
        self.peak = self.peak.max(self.len);
        if size > self.capacity {
            for index in grid::block_indexes(self.len) {
                stop_at(self.entry(index).level);
            }
        }
        size != 0 && size <= self.capacity
    }

    /// Whether other blocks have probably waited for this one, or this warp came close to giving up.
    #[inline(always)]
    pub fn was_crowded(&self) -> bool {
        self.peak > self.comfortable || self.ledger.is_half_full()
    }

    #[inline(always)]
    unsafe fn entry(&self, index: u32) -> Entry {
        let both = queue().load(self.reads_from + index);
        Entry::new(both as u32, (both >> 32) as u32)
    }

    /// This warp's first of `rows` rows of work. A block is a power of two warps.
    #[inline(always)]
    pub unsafe fn first_row(&mut self, rows: u32) -> u32 {
        let row = warp::index_in_block().wrapping_sub(self.first_warp);
        self.first_warp += rows;
        row & (warp::count_in_block() - 1)
    }

    #[inline(always)]
    unsafe fn give_up(&self, entry: Entry) {
        stop_at(entry.level);
        Shared::of(shared::ROUND_SIZES).fetch_or(self.counter, STUCK);
    }

    /// Starts to lower the depth of a member of the ball around a vertex at `level`.
    #[inline(always)]
    unsafe fn offer(&self, level: u32, hop: Hop) -> Offer {
        let (entry, mut before) = (Entry::new(hop.to, level + hop.distance), 0);
        if (hop.to != NONE) & (entry.level <= self.aim) {
            let depths = self.search.labels.depths;
            before = depths.fetch_min(hop.to, self.depth + entry.level);
        }
        Offer {
            entry,
            before,
            leads_on: hop.is_on_rim,
        }
    }

    /// Records the offers that won, of which there are `rows` a lane, and queues those that lead on.
    /// Collective for the warp.
    #[inline(always)]
    unsafe fn accept(&mut self, offers: [Offer; 4], rows: u32, prefetch: impl Fn(u32)) {
        let (lower_lanes, mut queued, mut count) = (warp::lower_lanes(), [NONE; 4], 0);
        unroll4!(i => if i == 0 || (i as u32) < rows {
            let Offer { entry, before, leads_on } = offers[i];
            let won = before > self.depth + entry.level;
            // Those of the last level are the next burst's seeds.
            if won & (leads_on | (entry.level == self.aim)) {
                prefetch(entry.vertex);
            }
            if won & leads_on & (entry.level < self.aim) {
                (queued[i], count) = (entry.level, count + 1);
            }
            self.ledger.add(won, entry, lower_lanes);
        });
        if count != 0 {
            let mut index = Shared::of(shared::ROUND_SIZES).fetch_add(self.counter, count) & !STUCK;
            if index + count > self.capacity {
                stop_at(queued[0].min(queued[1]).min(queued[2]).min(queued[3]));
            }
            unroll4!(i => if (queued[i] != NONE) & (index < self.capacity) {
                let both = (queued[i] as u64) << 32 | offers[i].entry.vertex as u64;
                queue().store(half_len() - self.reads_from + index, both);
                index += 1;
            });
        }
        if self.search.start.target_count != 0 {
            unroll4!(i => self.stop_at_goal(offers[i]));
        }
    }

    #[inline(always)]
    unsafe fn stop_at_goal(&self, Offer { entry, before, .. }: Offer) {
        let (goals, won) = (
            self.search.workspace.goals(),
            before > self.depth + entry.level,
        );
        if goals.load_if(won, word_of(entry.vertex), 0) & bit_of(entry.vertex) != 0 {
            stop_at(entry.level);
        }
    }

    /// Follows the queued vertices' balls, and the lists of those that have none.
    #[inline(always)]
    pub unsafe fn follow(&mut self, graph: &impl Topology, balls: &impl Balls) {
        let lane_bits = if balls.exist() || self.len <= FEW_CHAINS {
            WARP_SIZE.trailing_zeros()
        } else {
            let longest = self.search.rules.burst.highest_degree.clamp(1, WARP_SIZE);
            ((self.len - 1).leading_zeros() - 1)
                .saturating_sub(arch::block_size().leading_zeros())
                .min(u32::BITS - (longest - 1).leading_zeros())
        };
        let rows = ((self.len << lane_bits) + WARP_SIZE - 1) / WARP_SIZE;
        let mut row = self.first_row(rows);
        if balls.exist() && self.follow_balls(balls, row) {
            return;
        }
        // Each list gets as many lanes as there are to spare.
        while row < rows {
            let place = row * WARP_SIZE + warp::lane();
            let entry = if place >> lane_bits < self.len {
                self.entry(place >> lane_bits)
            } else {
                Entry::new(NONE, 0)
            };
            let span = graph.span_if(entry.vertex != NONE, entry.vertex);
            if !balls.exist() || span.len > BALL_SLOTS {
                self.follow_list(graph, entry, span, lane_bits);
            }
            row += warp::count_in_block();
        }
    }

    /// Takes up to four balls at a time, and tells whether all the warp's vertices had one.
    #[inline(always)]
    pub unsafe fn follow_balls(&mut self, balls: &impl Balls, mut first: u32) -> bool {
        let (warps, depths) = (warp::count_in_block(), self.search.labels.depths);
        let mut missing = 0;
        let lane = warp::lane();
        while first < self.len {
            let rows = 1 + ((self.len - first - 1) >> warps.trailing_zeros());
            let exists = |i: usize| i == 0 || (i as u32) < rows;
            let (mut entries, mut words, mut labels) = ([Entry::new(NONE, 0); 4], [0; 4], [0; 4]);
            unroll4!(i => if exists(i) {
                entries[i] = self.entry(first + i as u32 * warps);
                words[i] = balls.fetch(entries[i].vertex, lane);
                labels[i] = depths.load_relaxed_if(true, entries[i].vertex, 0);
            });
            unroll4!(i => missing |= balls.is_missing(words[i]) as u32);
            if !self.ledger.has_room_for(4 * WARP_SIZE) {
                unroll4!(i => if exists(i) { self.give_up(entries[i]) });
            } else {
                let mut offers = [Offer::NONE; 4];
                // A vertex whose label has been corrected since is in some queue again. The lanes
                // vote, as each may have read the label at another moment.
                unroll4!(i => if exists(i) && warp::any(labels[i] == self.depth + entries[i].level) {
                    let hop = balls.hop(entries[i].vertex, lane, words[i]);
                    offers[i] = self.offer(entries[i].level, hop);
                });
                self.accept(offers, rows, |vertex| balls.prefetch(vertex));
            }
            first += 4 * warps;
        }
        missing == 0
    }

    /// Each of the list's 2^`lane_bits` lanes follows four arcs at a time. Collective for the warp.
    #[inline(always)]
    unsafe fn follow_list(
        &mut self,
        graph: &impl Topology,
        from: Entry,
        mut span: Span,
        lane_bits: u32,
    ) {
        let stride = 1 << lane_bits;
        let mut index = warp::lane() & (stride - 1);
        if stride == WARP_SIZE && span.len <= 2 && self.ledger.has_room_for(WARP_SIZE) {
            let mut offers = [Offer::NONE; 4];
            offers[0] = self.offer(from.level, chains::hop(graph, from.vertex, span));
            return self.accept(offers, 1, |_| {});
        }
        while warp::any(index < span.len) {
            if index < span.len
                && (span.len > MAX_BURST_DEGREE || !self.ledger.has_room_for(4 * WARP_SIZE))
            {
                self.give_up(from);
                span.len = 0;
            }
            let (mut heads, mut offers) = ([NONE; 4], [Offer::NONE; 4]);
            let is_long = warp::any(index + stride < span.len);
            unroll4!(i => if i == 0 || is_long {
                let arc = index + i as u32 * stride;
                heads[i] = graph.target_if(arc < span.len, from.vertex, span.start + arc as u64);
            });
            graph.drop_avoided([from.vertex; 4], &mut heads);
            unroll4!(i => if i == 0 || is_long {
                offers[i] = self.offer(from.level, Hop::along_arc(heads[i]))
            });
            let rows = if is_long { 4 } else { 1 };
            self.accept(offers, rows, |vertex| graph.prefetch_span(vertex));
            index += 4 * stride;
        }
    }
}
