//! Up to 1,024 searches that cross each arc together, one level at a time.

use super::{Job, Round, Sources};
use crate::Result;
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::stream::Buffer;
use crate::engine::gpu::upload::sides::Sides;
use bfs_kernels::batch::{CELL_BITS, Commit, ListPieces, Rows, Seed, Spread};
use bfs_kernels::{Array, Csr, Kernel, Quad};

/// Rows of 8 cells fill a cache line, so wider ones would save no memory requests.
const MAX_SHIFT: u32 = 3;
/// A level's tally is its frontier's arcs, in two words, and then its size in each search.
const ARC_WORDS: usize = 2;

pub struct BitParallel<'a> {
    job: &'a Job<'a>,
    /// The most searches in one group.
    group_size: usize,
    shift: u32,
    seen: Buffer<Quad>,
    arriving: Buffer<Quad>,
    frontier: Buffer<u32>,
    sources: Buffer<u32>,
    running: Buffer<Quad>,
    tally: Buffer<u32>,
    depths: Option<Buffer<u32>>,
    forward: Pieces,
    can_pull: bool,
    /// Only on a directed graph that has its in-edges.
    backward: Option<Pieces>,
    results: Round,
}

impl<'a> BitParallel<'a> {
    /// The widest rows that `sources` searches need and that fit, if any do.
    pub fn new(job: &'a Job<'a>, sources: usize) -> Result<Option<Self>> {
        let (graph, device) = (&job.graph, job.stream.device());
        let Sides::Lists { forward, backward } = graph.arcs else {
            return Ok(None);
        };
        let wanted = job.most_at_once(sources);
        if wanted < job.tuning.batch_min_sources.max(1).into() || job.tuning.batch_levels == 0 {
            return Ok(None);
        }
        let transposed = backward.filter(|lists| lists.targets.address != forward.targets.address);
        let piece_bytes = 8 * (1 + u64::from(transposed.is_some())) * Pieces::capacity(job);
        let cells = |shift: u32| u64::from(graph.vertex_count) << shift;
        let group_size = |shift: u32| wanted.min(u64::from(CELL_BITS << shift));
        let bytes = |shift: u32| {
            let per_search = 4 * job.depths_per_search() + 9;
            let rows = 32 * cells(shift) + 4 * cells(shift).div_ceil(32);
            rows + piece_bytes + per_search * u64::from(CELL_BITS << shift).min(wanted) + 1024
        };
        let enough = wanted.div_ceil(CELL_BITS.into()).next_power_of_two();
        let mut shifts = 0..=enough.ilog2().min(MAX_SHIFT);
        let Some(shift) = shifts.rfind(|&shift| bytes(shift) <= job.room) else {
            return Ok(None);
        };

        let group_size = group_size(shift);
        Ok(Some(Self {
            job,
            group_size: group_size as usize,
            shift,
            seen: Buffer::new(device, cells(shift))?,
            arriving: Buffer::new(device, cells(shift))?,
            frontier: Buffer::new(device, cells(shift).div_ceil(32))?,
            sources: Buffer::new(device, group_size)?,
            running: Buffer::new(device, 1 << shift)?,
            tally: Buffer::new(device, ARC_WORDS as u64 + group_size)?,
            depths: job.depth_buffer(group_size)?,
            forward: Pieces::new(job, forward)?,
            can_pull: backward.is_some(),
            backward: transposed
                .map(|lists| Pieces::new(job, lists))
                .transpose()?,
            results: Round::new(job, group_size)?,
        }))
    }

    /// Reports groups of sources until one is too deep, or too few are left to be worth it.
    pub fn run(&mut self, left: &mut Sources) -> Result<()> {
        // SAFETY: `self` owns the buffer.
        unsafe { self.job.stream.fill(self.arriving.array(), 0)? };
        while left.waiting.len() >= self.job.tuning.batch_min_sources.max(1) as usize {
            let group = &left.waiting[..self.group_size.min(left.waiting.len())];
            if !self.search(group)? {
                break;
            }
            self.results.download_depths(self.job, self.depths())?;
            self.results.report(self.job, left)?;
        }
        Ok(())
    }

    /// Returns false if it gave up, because some search was too deep.
    fn search(&mut self, group: &[u32]) -> Result<bool> {
        let job = self.job;
        self.results.restart(group.len());
        self.seed(group)?;
        let mut tally = vec![0; ARC_WORDS + group.len()];
        self.commit(0, &mut tally)?;

        for depth in 1..=job.request.scope.max_depth {
            job.check_cancelled()?;
            let frontier_arcs = u64::from(tally[1]) << 32 | u64::from(tally[0]);
            if frontier_arcs == 0 {
                break;
            }
            if depth > job.tuning.batch_levels {
                return Ok(false);
            }
            self.spread(frontier_arcs, &tally[ARC_WORDS..])?;
            self.commit(depth, &mut tally)?;
            let searches = self.results.level_sizes.iter_mut().zip(&tally[ARC_WORDS..]);
            for (level_sizes, &size) in searches.filter(|(_, size)| **size > 0) {
                level_sizes.push(size);
            }
        }
        Ok(true)
    }

    fn seed(&self, group: &[u32]) -> Result<()> {
        let stream = self.job.stream;
        let seed = Seed {
            rows: self.rows(),
            sources: self.sources.array().slice(0, group.len() as u64),
        };
        let shape = grid_for::<Seed>(self.job, group.len() as u64, 0)?;
        // SAFETY: `self` owns the buffers, and the sources are vertices of the graph.
        unsafe {
            stream.write(seed.sources, group)?;
            stream.fill(self.seen.array(), 0)?;
            if self.depths.is_some() {
                stream.fill(self.depths(), 0xff)?;
            }
            stream.launch(&seed, shape)
        }
    }

    /// Pushes from a small frontier, and pulls otherwise.
    fn spread(&self, frontier_arcs: u64, last_sizes: &[u32]) -> Result<()> {
        let Job {
            stream,
            graph,
            tuning,
            ..
        } = self.job;
        let pull_cost = graph.arc_count << self.shift;
        let push_cost = frontier_arcs.saturating_mul(tuning.batch_push_cost.into());
        let (pieces, running) = if self.can_pull && pull_cost < push_cost {
            let mut running = vec![0u32; 4 << self.shift];
            for (search, &size) in last_sizes.iter().enumerate() {
                running[search / 32] |= u32::from(size > 0) << (search % 32);
            }
            // SAFETY: `self` owns the buffer, which holds one row.
            unsafe { stream.write(self.running.array().cast(), &running)? };
            let pieces = self.backward.as_ref().unwrap_or(&self.forward);
            (pieces, self.running.array())
        } else {
            (&self.forward, Array::ABSENT)
        };

        // First pieces go first: they often bring a vertex all that it lacks.
        let per_launch =
            (u64::from(tuning.batch_launch_arcs) >> tuning.batch_piece_shift.min(31)).max(1);
        for (listed, count) in [
            (Array::ABSENT, graph.vertex_count.into()),
            (pieces.later.array(), pieces.later_count),
        ] {
            for start in (0..count).step_by(per_launch as usize) {
                let spread = Spread {
                    rows: self.rows(),
                    lists: pieces.lists,
                    pieces: listed,
                    running,
                    start,
                    end: count.min(start + per_launch),
                    piece_shift: tuning.batch_piece_shift.min(31),
                };
                let shape = grid_for::<Spread>(self.job, (spread.end - start) << self.shift, 0)?;
                // SAFETY: the job keeps the lists alive, and the pieces were made from them.
                unsafe { stream.launch(&spread, shape)? };
            }
        }
        Ok(())
    }

    fn commit(&self, depth: u32, tally: &mut [u32]) -> Result<()> {
        let (stream, counters) = (self.job.stream, self.tally.array());
        let commit = Commit {
            rows: self.rows(),
            offsets: self.forward.lists.offsets,
            frontier_arcs: counters.slice(0, ARC_WORDS as u64).cast(),
            level_sizes: counters.slice(ARC_WORDS as u64, self.group_size as u64),
            depths: self.depths(),
            depth,
        };
        let shared_bytes = 4 * (CELL_BITS << self.shift);
        let shape = grid_for::<Commit>(self.job, self.seen.array().len, shared_bytes)?;
        // SAFETY: `self` owns the buffers, which have room for every search that was seeded.
        unsafe {
            stream.fill(counters, 0)?;
            stream.launch(&commit, shape)?;
            stream.read(tally, counters)
        }
    }

    fn rows(&self) -> Rows {
        Rows {
            seen: self.seen.array(),
            arriving: self.arriving.array(),
            frontier: self.frontier.array(),
            shift: self.shift,
        }
    }

    fn depths(&self) -> Array<u32> {
        self.depths.as_ref().map_or(Array::ABSENT, Buffer::array)
    }
}

/// The lists of one direction, with every piece but the first of each.
struct Pieces {
    lists: Csr,
    later: Buffer<u64>,
    later_count: u64,
}

impl Pieces {
    /// The most later pieces that there can be, and one element to count them in.
    fn capacity(job: &Job) -> u64 {
        (job.graph.arc_count >> job.tuning.batch_piece_shift.min(31)) + 1
    }

    fn new(job: &Job, lists: Csr) -> Result<Self> {
        let later = Buffer::new(job.stream.device(), Self::capacity(job))?;
        let last = later.array().len - 1;
        let list = ListPieces {
            offsets: lists.offsets,
            pieces: later.array().slice(0, last),
            piece_count: later.array().slice(last, 1),
            vertex_count: job.graph.vertex_count,
            piece_shift: job.tuning.batch_piece_shift.min(31),
        };
        let shape = grid_for::<ListPieces>(job, list.vertex_count.into(), 0)?;
        let mut count = [0];
        // SAFETY: the job keeps the lists alive, and `later` has room for their pieces.
        unsafe {
            job.stream.fill(list.piece_count, 0)?;
            job.stream.launch(&list, shape)?;
            job.stream.read(&mut count, list.piece_count)?;
        }
        Ok(Self {
            lists,
            later,
            later_count: count[0],
        })
    }
}

/// A grid with a thread for each of `items`, unless fewer fill the card.
fn grid_for<K: Kernel>(job: &Job, items: u64, shared_bytes: u32) -> Result<Launch> {
    let mut shape = job.stream.full_grid::<K>(256, shared_bytes)?;
    let needed = items.div_ceil(shape.threads.into());
    shape.blocks = needed.min(shape.blocks.into()) as u32;
    Ok(shape)
}
