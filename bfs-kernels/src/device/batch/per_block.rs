//! One search to a block, so that a level costs a block barrier instead of a grid barrier.

use crate::abi::batch::per_block::{GridPerBlock, ListsPerBlock, PerBlock, COUNTERS};
use crate::abi::batch::MET;
use crate::device::arch;
use crate::device::primitives::bitmap::{bit_of, word_of, Bitmap};
use crate::device::primitives::csr::Span;
use crate::device::primitives::expand::{self, Visitor};
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::device::primitives::{grid, warp};
use crate::{Array, NONE};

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
    let is_first_thread = arch::thread_index() == 0;
    let level_sizes = row(params.level_sizes, params.window);
    let mut size = level_sizes.load_if(params.depth > 0, params.window - 1, 1);
    if PerBlock::is_last(size) {
        if is_first_thread {
            level_sizes.store(0u32, 0);
        }
        return;
    }

    let mut search = BlockSearch::enter(params);
    let mut level = 0;
    while level < params.levels && !PerBlock::is_last(size) {
        size = search.advance(graph, size);
        if is_first_thread {
            level_sizes.store(level, size);
        }
        level += 1;
    }
    if !PerBlock::is_last(size) {
        search.visited.save();
    } else if is_first_thread {
        level_sizes.store(params.window - 1, size);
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
    depths: Array<u32>,
    counters: Shared<u32>,
    /// The depth of the frontier.
    depth: u32,
    target: u32,
    /// The places in the queue for the next level. A thread that finds it full keeps zero here.
    room: u32,
}

impl BlockSearch {
    /// Starts this block's search, or takes it up again. The whole block calls this.
    #[inline(always)]
    unsafe fn enter(params: &PerBlock) -> Self {
        let ends = params.ends.load(arch::block_index());
        let (source, target) = (ends as u32, (ends >> 32) as u32);
        let (counters, visited) = PerBlock::regions(params.shared_words);
        let search = Self {
            visited: Visited {
                global: row(params.visited, (params.vertex_count + 31) / 32),
                shared: Shared::of(visited),
                is_shared: params.shared_words > 0,
            },
            queue: row(params.queues, params.queue_len),
            depths: match params.depths.is_present() {
                true => row(params.depths, params.vertex_count),
                false => Array::ABSENT,
            },
            counters: Shared::of(counters),
            depth: params.depth,
            target,
            room: 0,
        };
        for counter in grid::block_indexes(COUNTERS) {
            search.counters.store(counter, 0);
        }
        if params.depth > 0 {
            search.visited.restore();
        } else {
            search.visited.reset_to(source);
            if arch::thread_index() == 0 {
                search.enqueue(source, 0, 0);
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

    #[inline(always)]
    unsafe fn enqueue(&self, vertex: u32, depth: u32, position: u32) {
        self.queue.store(self.slot(depth, position), vertex);
        if self.depths.is_present() {
            self.depths.store(vertex, depth);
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
    unsafe fn visit(&mut self, _from: [u32; 4], mut to: [u32; 4]) {
        self.visited.claim(&mut to);
        let mut count = 0;
        unroll4!(i => count += (to[i] != NONE) as u32);
        if count > 0 {
            // Settles which places in the queue each thread gets.
            let mut position = self.counters.fetch_add(self.depth % COUNTERS, count);
            if position + count > self.room {
                self.room = 0;
            }
            unroll4!(i => if to[i] != NONE {
                if self.room != 0 {
                    self.enqueue(to[i], self.depth + 1, position);
                }
                if to[i] == self.target {
                    self.counters.fetch_add(self.depth % COUNTERS, MET);
                }
                position += 1;
            });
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

    /// Marks `vertices`, and keeps only those that this thread was the first to mark.
    #[inline(always)]
    unsafe fn claim(&self, vertices: &mut [u32; 4]) {
        if !self.is_shared {
            Bitmap(self.global).drop_members(vertices);
            return Bitmap(self.global).claim(vertices);
        }
        let mut before = [0; 4];
        unroll4!(i => if vertices[i] != NONE {
            before[i] = self.shared.fetch_or(word_of(vertices[i]), bit_of(vertices[i]));
        });
        unroll4!(i => if before[i] & bit_of(vertices[i]) != 0 {
            vertices[i] = NONE;
        });
    }
}
