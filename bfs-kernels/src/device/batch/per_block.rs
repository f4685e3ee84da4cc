//! One search to a block, so that a level costs a block barrier instead of a grid barrier.

use crate::abi::batch::per_block::{GridPerBlock, ListPaths, ListsPerBlock, PerBlock, COUNTERS};
use crate::abi::batch::MET;
use crate::abi::index::Pack;
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of};
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::{self, Visitor};
use crate::device::primitives::memory::Shared;
use crate::device::primitives::targets::{Targets, Vertex};
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{grid, warp};
use crate::{Array, Quad, NONE, WARP_SIZE};

#[inline(always)]
pub(crate) unsafe fn search_lists(ListsPerBlock(params, lists): &ListsPerBlock) {
    search(params, lists)
}

#[inline(always)]
pub(crate) unsafe fn search_grid(GridPerBlock(params, grid): &GridPerBlock) {
    search(params, grid)
}

#[inline(always)]
unsafe fn search(params: &PerBlock, graph: &impl Topology) {
    let Quad([source, target, depth, mut size]) = params.searches.load(arch::block_index());
    if PerBlock::is_last(size) {
        return;
    }
    let (is_first_thread, mut expanded) = (arch::thread_index() == 0, 0);
    let mut search = BlockSearch::enter(params, source, target, depth);
    let end = depth + params.window.min(params.max_depth - depth);
    while search.depth < end && expanded < params.most_vertices && !PerBlock::is_last(size) {
        expanded += size;
        size = search.advance(graph, size);
        if is_first_thread {
            row(params.level_sizes, params.window).store(search.depth - depth - 1, size);
        }
    }
    if !PerBlock::is_last(size) {
        search.visited.save();
    }
    if is_first_thread {
        let state = Quad([source, target, search.depth, size]);
        params.searches.store(arch::block_index(), state);
    }
}

impl ListPaths {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        for index in grid::indexes(self.walks.len) {
            let Quad([search, mut vertex, start, mut end]) = self.walks.load(index);
            let row = search as u64 * self.vertex_count;
            while end > start {
                end -= 1;
                self.paths.store(end, vertex);
                vertex = self.parents.load(row + vertex as u64);
            }
        }
    }
}

/// This block's row of `rows`.
#[inline(always)]
fn row(rows: Array<u32>, len: u32) -> Array<u32> {
    rows.slice(arch::block_index() as u64 * len as u64, len as u64)
}

struct BlockSearch {
    visited: Visited,
    queue: Array<u32>,
    labels: Array<u32>,
    counters: Shared<u32>,
    /// The depth of the frontier.
    depth: u32,
    target: u32,
    /// The places in the queue for the next level. A thread that finds it full keeps zero here.
    room: u32,
    is_packed: bool,
    wants_parents: bool,
}

impl BlockSearch {
    /// Starts this block's search, or takes it up again. The whole block calls this.
    #[inline(always)]
    unsafe fn enter(params: &PerBlock, source: u32, target: u32, depth: u32) -> Self {
        let (counters, visited) = PerBlock::regions(params.shared_words);
        let search = Self {
            visited: Visited {
                global: row(params.visited, (params.vertex_count + 31) / 32),
                shared: Shared::of(visited),
                is_shared: params.shared_words > 0,
            },
            queue: row(params.queues, params.queue_len),
            labels: match params.labels.is_present() {
                true => row(params.labels, params.vertex_count),
                false => Array::ABSENT,
            },
            counters: Shared::of(counters),
            depth,
            target,
            room: 0,
            is_packed: params.is_packed != 0,
            wants_parents: params.wants_parents != 0,
        };
        for counter in grid::block_indexes(COUNTERS) {
            search.counters.store(counter, 0);
        }
        if depth > 0 {
            search.visited.restore();
        } else {
            search.visited.reset_to(source);
            if arch::thread_index() == 0 {
                search.queue.store(search.slot(0, 0), source);
                search.label(source, source, 0);
            }
        }
        arch::sync_block();
        search
    }

    /// Expands a frontier of `size`, and returns the size of the next. The whole block calls
    /// this.
    #[inline(always)]
    unsafe fn advance(&mut self, graph: &impl Topology, size: u32) -> u32 {
        if arch::thread_index() == 0 {
            self.counters.store((self.depth + 1) % COUNTERS, 0);
        }
        let mut position = arch::thread_index();
        let room = self.queue.len as u32 - size;
        self.room = room;
        while position - warp::lane() < size && !warp::any(self.room != room) {
            let slot = self.slot(self.depth, position);
            self.expand(graph, self.queue.load_if(position < size, slot, NONE));
            position += arch::block_size();
        }
        arch::sync_block();
        self.depth += 1;
        match self.counters.load((self.depth - 1) % COUNTERS) {
            size if size > room && size < MET => PerBlock::OVERFLOWED,
            size => size,
        }
    }

    /// Each lane takes the first four arcs of its own vertex, which on a deep graph are nearly
    /// all, and the warp shares the rest. The whole warp calls this.
    #[inline(always)]
    unsafe fn expand(&mut self, graph: &impl Topology, vertex: u32) {
        let Span { start, len } = graph.span_if(vertex != NONE, vertex);
        let mut to = [NONE; 4];
        unroll4!(arc => to[arc] = graph.target_if((arc as u32) < len, vertex, start + arc as u64));
        graph.drop_avoided([vertex; 4], &mut to);
        self.visit([vertex; 4], to);
        if warp::any(len > 4) {
            let rest = Span {
                start: start + 4,
                len: len.saturating_sub(4),
            };
            expand::spans(graph, vertex, rest, self);
        }
    }

    /// Queues the vertices that the entries stand for, if this thread is the first to reach them.
    #[inline(always)]
    unsafe fn reach<T: Targets>(&mut self, from: [u32; 4], entries: [u32; 4]) {
        let (mut new, mut count) = (self.visited.claim::<T>(entries), 0);
        unroll4!(i => count += new[i].count_ones());
        if count == 0 {
            return;
        }
        // Settles which places in the queue each thread gets.
        let mut position = self.counters.fetch_add(self.depth % COUNTERS, count);
        if position + count > self.room {
            self.room = 0;
        }
        unroll4!(i => while new[i] != 0 {
            let vertex = T::word(entries[i]) * WARP_SIZE + new[i].trailing_zeros();
            if self.room != 0 {
                self.queue.store(self.slot(self.depth + 1, position), vertex);
            }
            // A level that holds the target ends the search, even if it overflows.
            self.label(vertex, from[i], self.depth + 1);
            if vertex == self.target {
                self.counters.fetch_add(self.depth % COUNTERS, MET);
            }
            (new[i], position) = (new[i] & (new[i] - 1), position + 1);
        });
    }

    #[inline(always)]
    unsafe fn label(&self, vertex: u32, parent: u32, depth: u32) {
        if self.labels.is_present() {
            let label = if self.wants_parents { parent } else { depth };
            self.labels.store(vertex, label);
        }
    }

    #[inline(always)]
    fn slot(&self, depth: u32, position: u32) -> u32 {
        match depth % 2 {
            0 => position,
            _ => (self.queue.len as u32 - 1).wrapping_sub(position),
        }
    }
}

impl Visitor for BlockSearch {
    #[inline(always)]
    unsafe fn visit(&mut self, from: [u32; 4], to: [u32; 4]) {
        if self.is_packed {
            self.reach::<Pack>(from, to)
        } else {
            self.reach::<Vertex>(from, to)
        }
    }
}

/// One search's bitmap. The whole block calls each method but `claim`, between barriers.
struct Visited {
    global: Array<u32>,
    shared: Shared<u32>,
    is_shared: bool,
}

impl Visited {
    #[inline(always)]
    unsafe fn reset_to(&self, source: u32) {
        for word in grid::block_indexes(self.global.len as u32) {
            let bits = if word == word_of(source) {
                bit_of(source)
            } else {
                0
            };
            match self.is_shared {
                true => self.shared.store(word, bits),
                false => self.global.store(word, bits),
            }
        }
    }

    #[inline(always)]
    unsafe fn save(&self) {
        if self.is_shared {
            for word in grid::block_indexes(self.global.len as u32) {
                self.global.store(word, self.shared.load(word));
            }
        }
    }

    #[inline(always)]
    unsafe fn restore(&self) {
        if self.is_shared {
            for word in grid::block_indexes(self.global.len as u32) {
                self.shared.store(word, self.global.load(word));
            }
        }
    }

    /// Marks the entries' vertices. Gives the bits of those that this thread was the first to mark.
    #[inline(always)]
    unsafe fn claim<T: Targets>(&self, entries: [u32; 4]) -> [u32; 4] {
        let (word, mut bits, mut seen) = (|i: usize| T::word(entries[i]), [0; 4], [0; 4]);
        unroll4!(i => bits[i] = T::bits(entries[i]));
        if self.is_shared {
            unroll4!(i => if bits[i] != 0 { seen[i] = self.shared.fetch_or(word(i), bits[i]) });
        } else {
            unroll4!(i => seen[i] = self.global.load_relaxed_if(bits[i] != 0, word(i), 0));
            unroll4!(i => bits[i] &= !seen[i]);
            unroll4!(i => if bits[i] != 0 { seen[i] = self.global.fetch_or(word(i), bits[i]) });
        }
        unroll4!(i => bits[i] &= !seen[i]);
        bits
    }
}
