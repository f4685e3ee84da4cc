//! Starts searches in lanes, and says what each sweep does with a vertex's sums.

use super::real::{across, half_sum};
use super::sift::{Pass, Vertex, NOBODY};
use crate::abi::betweenness::{SeedLanes, Sweep, SweepBackward, SweepForward, Tally};
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of};
use crate::device::primitives::divide::divide;
use crate::device::primitives::{grid, warp};
use crate::{Array, NONE, WARP_SIZE};

/// The high word of 2^900. Below it, neither a sum of counts nor a reciprocal leaves a double.
const TOO_MANY: u32 = (1023 + 900) << 20;

impl SeedLanes {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let lanes = &self.lanes;
        for index in grid::indexes(lanes.sources.len) {
            let group = divide(index as u32, lanes.width);
            let search = index as u32 - group * lanes.width;
            let row = (group * lanes.vertex_count + lanes.sources.load(index) as u32) as u64;
            let (word, bit) = (word_of(search) as u64, bit_of(search));
            lanes
                .counts
                .set(row * lanes.width as u64 + search as u64, 1.0);
            lanes.unseen.cast::<u32>().store(4 * row + word, !bit);
            self.level.cast::<u32>().store(4 * row + word, bit);
            // A warp's sources share a word.
            self.running
                .cast::<u32>()
                .fetch_or(4 * group as u64 + word, bit);
        }
    }
}

impl SweepForward {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (sweep, group) = (&self.sweep, self.sweep.group());
        let mut pass = Forward {
            sweep,
            words: 0,
            highest: 0,
        };
        sweep.run(group, &mut pass);
        if !warp::any(pass.words != 0) {
            return;
        }
        let mut sources = 0;
        unroll4!(word => {
            let lanes = arch::ballot(pass.words >> word & 1 != 0);
            sources = if warp::lane() == word as u32 { lanes } else { sources };
        });
        // Every warp reports here, but after the first few none has anything new.
        let (found, word) = (self.found.cast::<u32>(), 4 * group + warp::lane());
        if sources & !found.load_relaxed_if(sources != 0, word, 0) != 0 {
            found.fetch_or(word, sources);
            self.deepest.fetch_max(0u32, sweep.depth);
        }
        if pass.highest >= TOO_MANY {
            self.deepest.fetch_max(0u32, NONE);
        }
    }
}

struct Forward<'a> {
    sweep: &'a Sweep,
    /// A bit for each of this lane's sources that has reached a vertex.
    words: u32,
    /// The high word of the greatest count so far.
    highest: u32,
}

impl Pass for Forward<'_> {
    const IS_BACKWARD: bool = false;
    const ROWS: usize = 2;

    #[inline(always)]
    unsafe fn finish(&mut self, vertex: &Vertex) {
        let (mut reached, mut unseen) = (NOBODY, vertex.wanted);
        unroll4!(word => {
            let high = (vertex.sums[word].to_bits() >> 32) as u32;
            if high != 0 {
                vertex.row.set(word, vertex.sums[word]);
                self.words |= 1 << word;
            }
            self.highest = self.highest.max(high);
            reached.0[word] = arch::ballot(high != 0);
            unseen.0[word] &= !reached.0[word];
        });
        if warp::lane() == vertex.owner {
            self.sweep.level.store(vertex.index, reached);
            self.sweep.lanes.unseen.store(vertex.index, unseen);
        }
    }
}

impl<const EDGES: bool> SweepBackward<EDGES> {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let (sweep, group) = (&self.sweep, self.sweep.group());
        let mut pass = Backward::<EDGES> {
            tally: &self.tally,
            depth: sweep.depth,
            first: group * sweep.lanes.vertex_count,
            sources: sweep.lanes.sources.cast(),
            source: group * sweep.lanes.width + warp::lane(),
        };
        sweep.run(group, &mut pass)
    }
}

struct Backward<'a, const EDGES: bool> {
    tally: &'a Tally,
    depth: u32,
    /// The index of the group's vertex 0.
    first: u32,
    /// Those of all groups, and the index of this lane's first.
    sources: Array<u32>,
    source: u32,
}

impl<const EDGES: bool> Pass for Backward<'_, EDGES> {
    const IS_BACKWARD: bool = true;
    const ROWS: usize = 4;

    #[inline(always)]
    fn arc_scores(&self) -> Array<f64> {
        if EDGES {
            self.tally.arcs
        } else {
            Array::ABSENT
        }
    }

    #[inline(always)]
    unsafe fn weight(&self, index: u32) -> u32 {
        self.tally.weight_if(true, index - self.first)
    }

    #[inline(always)]
    unsafe fn finish(&mut self, vertex: &Vertex) {
        let (mut score, mut sources) = (0.0, [0; 4]);
        unroll4!(word => {
            let index = 2 * (self.source as u64 + word as u64 * WARP_SIZE as u64) + 1;
            sources[word] = self.sources.load_if(vertex.own[word] != 0.0, index, 0);
        });
        unroll4!(word => if vertex.own[word] != 0.0 {
            let (count, children) = (vertex.own[word], vertex.sums[word]);
            score += self.tally.credit(self.depth, count * children);
            let pairs = sources[word] as u64 * vertex.weight as u64;
            vertex.row.set(word, pairs as f64 * (1.0 / count) + children);
        });
        if warp::any(score != 0.0) {
            let score = half_sum(score + across(score, WARP_SIZE / 2));
            if warp::lane() == 0 {
                self.tally
                    .vertices
                    .add((vertex.index - self.first) as u64, score);
            }
        }
    }
}
