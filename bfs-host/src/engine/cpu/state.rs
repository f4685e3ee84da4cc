//! What a search knows about each vertex. Threads share it, and synchronise between levels.

use super::team::Team;
use crate::engine::backend::{Label, Request};
use crate::support::bitmap::Bitmap;
use crate::support::host_memory;
use crate::{Result, UNREACHED};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

/// Clearing one vertex through the queue costs about as much as sweeping this many.
const SWEEP_ADVANTAGE: usize = 16;
/// Vertices that one thread clears at a time.
const RESET_CHUNK: usize = 1 << 16;

pub(super) struct State {
    depths: Vec<AtomicU32>,
    /// Empty until a search needs it. Never reset: only reached vertices are read.
    parents: Vec<AtomicU32>,
    /// Empty until a search needs it. Otherwise as `offer_origin` leaves it, or `NO_ORIGIN`.
    origins: Vec<AtomicU64>,
    /// The last search kept its parents in `origins`.
    uses_origins: bool,
    /// Not kept up by a search that uses `origins`.
    pub visited: Bitmap,
    /// What a bottom-up step writes, while it reads `visited`.
    pub next_visited: Bitmap,
    /// The reached vertices, level after level.
    queue: Vec<AtomicU32>,
    queue_len: QueueLength,
}

/// Aligned so that changing it does not evict the fields that threads only read.
#[derive(Default)]
#[repr(align(128))]
struct QueueLength(AtomicUsize);

const NO_ORIGIN: u64 = u64::MAX;

impl State {
    pub fn ensure_room(vertex_count: u32) -> Result<()> {
        host_memory::ensure_free(u64::from(vertex_count) * 33 / 4)
    }

    pub fn new(vertex_count: u32) -> Result<Self> {
        let len = vertex_count as usize;
        Self::ensure_room(vertex_count)?;
        Ok(Self {
            depths: host_memory::filled_with(len, || AtomicU32::new(UNREACHED))?,
            parents: Vec::new(),
            origins: Vec::new(),
            uses_origins: false,
            visited: Bitmap::new(vertex_count)?,
            next_visited: Bitmap::new(vertex_count)?,
            queue: host_memory::zeroed(len)?,
            queue_len: QueueLength::default(),
        })
    }

    /// Forgets the last search, at a cost that follows what it reached, and gets ready for the next.
    pub fn reset(&mut self, team: &mut Team, next: &Request<'_>) -> Result<()> {
        let (vertex_count, reached) = (self.depths.len(), self.reached_count());
        let sweep = reached > vertex_count / SWEEP_ADVANTAGE;
        let len = if sweep { vertex_count } else { reached };
        team.for_each(&mut vec![(); len.div_ceil(RESET_CHUNK)], |chunk, ()| {
            let range = chunk * RESET_CHUNK..len.min((chunk + 1) * RESET_CHUNK);
            if sweep {
                return self.clear(range);
            }
            for vertex in self.queued(range) {
                let vertex = vertex.load(Relaxed) as usize;
                self.clear(vertex..vertex + 1);
            }
        });
        self.queue_len = QueueLength::default();

        if next.nearest_sources && self.origins.is_empty() {
            self.origins = host_memory::filled_with(vertex_count, || AtomicU64::new(NO_ORIGIN))?;
        } else if next.parents && !next.nearest_sources && self.parents.is_empty() {
            self.parents = host_memory::zeroed(vertex_count)?;
        }
        self.uses_origins = next.nearest_sources;
        Ok(())
    }

    /// Also unmarks the other vertices that share a bitmap word with these.
    #[inline]
    fn clear(&self, vertices: Range<usize>) {
        for word in vertices.start / 64..vertices.end.div_ceil(64) {
            self.visited.set_word(word, 0);
        }
        for depth in &self.depths[vertices.clone()] {
            depth.store(UNREACHED, Relaxed);
        }
        if self.uses_origins {
            for origin in &self.origins[vertices] {
                origin.store(NO_ORIGIN, Relaxed);
            }
        }
    }

    #[inline]
    pub fn reached_count(&self) -> usize {
        self.queue_len.0.load(Relaxed)
    }

    #[inline]
    pub fn queued(&self, places: Range<usize>) -> &[AtomicU32] {
        &self.queue[places]
    }

    /// Labels and queues claimed vertices, given with their parents. Returns their places.
    #[inline]
    pub fn record(&self, claimed: &[[u32; 2]], depth: u32, parents: bool) -> Range<usize> {
        let start = self.queue_len.0.fetch_add(claimed.len(), Relaxed);
        let places = start..start + claimed.len();
        let depths = self.depths.as_slice();
        for (place, &[vertex, _]) in self.queued(places.clone()).iter().zip(claimed) {
            place.store(vertex, Relaxed);
            depths[vertex as usize].store(depth, Relaxed);
        }
        if parents && !self.uses_origins {
            for &[vertex, parent] in claimed {
                self.parents[vertex as usize].store(parent, Relaxed);
            }
        }
        places
    }

    /// Labels `vertex` unless it has a depth. Threads may race to do so: they all write the same
    /// depth, and each writes a valid parent.
    #[inline]
    pub fn label_if_new(&self, vertex: u32, depth: u32, parent: Option<u32>) {
        if self.depth(vertex) == UNREACHED {
            self.depths[vertex as usize].store(depth, Relaxed);
            if let Some(parent) = parent {
                self.parents[vertex as usize].store(parent, Relaxed);
            }
        }
    }

    /// The vertices at `depth`, as word `index` of a bitmap.
    #[inline]
    pub fn word_at_depth(&self, index: usize, depth: u32) -> u64 {
        let depths = &self.depths[index * 64..self.depths.len().min(index * 64 + 64)];
        let is_there = depths.iter().rev().map(|at| at.load(Relaxed) == depth);
        is_there.fold(0, |bits, is_there| bits << 1 | u64::from(is_there))
    }

    /// Keeps the lowest source offered to `vertex`, and in the same word the parent that offered
    /// it, so that a race cannot part them. Returns true for the first offer.
    #[inline]
    pub fn offer_origin(&self, vertex: u32, source: u32, parent: u32) -> bool {
        let offer = u64::from(source) << 32 | u64::from(parent);
        let origin = &self.origins[vertex as usize];
        offer < origin.load(Relaxed) && origin.fetch_min(offer, Relaxed) == NO_ORIGIN
    }

    /// Offers `to` the source of `from`.
    #[inline]
    pub fn pass_origin(&self, from: u32, to: u32) -> bool {
        self.offer_origin(to, self.label(Label::NearestSource, from), from)
    }

    #[inline]
    pub fn depth(&self, vertex: u32) -> u32 {
        self.depths[vertex as usize].load(Relaxed)
    }

    /// Meaningless if the search did not record this label.
    #[inline]
    pub fn label(&self, label: Label, vertex: u32) -> u32 {
        let origin = || self.origins[vertex as usize].load(Relaxed);
        match label {
            Label::Depth => self.depth(vertex),
            Label::Parent if self.uses_origins => origin() as u32,
            Label::NearestSource if self.uses_origins => (origin() >> 32) as u32,
            Label::Parent if !self.parents.is_empty() && self.depth(vertex) != UNREACHED => {
                self.parents[vertex as usize].load(Relaxed)
            }
            Label::Parent | Label::NearestSource => UNREACHED,
        }
    }
}
