//! Up to 1,024 searches that cross each arc together.

use super::Method;
use super::job::{Ends, Job};
use crate::Result;
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::launch::{launch, read_one};
use crate::engine::gpu::runtime::stream::Buffer;
use crate::engine::gpu::upload::sides::Sides;
use crate::support::host_memory::{reserve, zeroed};
use bfs_kernels::batch::{BitParallel as Params, CELL_BITS, ListPieces, Pieces, Rows};
use bfs_kernels::{Array, Csr, Quad};

/// Rows of 8 cells fill a cache line, so wider ones would save no memory requests.
const MAX_SHIFT: u32 = 3;
/// The kernel numbers cells and pieces in 32 bits.
const MAX_ITEMS: u64 = 1 << 30;
/// So many levels take far longer than the launch that runs them.
const MAX_WINDOW: u32 = 128;
/// The status, in as many words as keep the tallies after it aligned.
const STATUS_WORDS: u64 = 4;

pub struct BitParallel {
    /// Those of the launch in progress.
    params: Params,
    shape: Launch,
    capacity: usize,
    rows: Buffer<Quad>,
    ends: Buffer<u64>,
    counts: Buffer<u32>,
    /// The host's copy of the tallies.
    tallies: Vec<u32>,
    _depths: Option<Buffer<u32>>,
    _pieces: Vec<Buffer<u64>>,
}

impl BitParallel {
    /// How many of `searches` fit in a round. Bits cannot avoid anything, and keep no parents.
    pub fn at_once(job: &Job, searches: usize) -> u64 {
        if job.searcher.avoided.is_set() || job.wants_paths || lists(job).is_empty() {
            return 0;
        }
        let wanted = job.most_at_once(searches);
        let widths = (0..=MAX_SHIFT).map(|shift| wanted.min((CELL_BITS << shift).into()));
        let fits = |&count: &u64| {
            let items = (job.vertices << shift_for(count)).max(most_pieces(job));
            // A launch cannot end within a level.
            let is_brief = job.work() << shift_for(count) <= most_work(job);
            is_brief && items < MAX_ITEMS && bytes(job, count, 1) <= job.room
        };
        widths.rev().find(fits).unwrap_or(0)
    }

    /// [`Self::at_once`] must not be zero.
    pub fn new(job: &Job, searches: usize) -> Result<Self> {
        let (capacity, tuning) = (Self::at_once(job, searches), &job.tuning);
        let shift = shift_for(capacity);
        let tally_words = u64::from(Params::tally_words(shift));
        let fitting = (job.room - bytes(job, capacity, 0)) / (4 * tally_words);
        let window = fitting.min(tuning.batch_window.clamp(1, MAX_WINDOW).into());

        let (mut buffers, mut pieces) = (Vec::new(), Vec::new());
        for lists in lists(job) {
            let buffer = job.buffer(most_pieces(job) + 1)?;
            pieces.push(cut(job, lists, buffer.array())?);
            buffers.push(buffer);
        }
        let rows = job.buffer(row_quads(job, shift))?;
        let counts = job.buffer(STATUS_WORDS + window * tally_words)?;
        let depths = job.depth_buffer(capacity)?;
        let mut shape = job.stream().cooperative_grid::<Params>(
            job.searcher.graph.shape.threads,
            Params::shared_bytes(shift),
        )?;
        let useful = ((job.vertices + job.arcs) << shift) / u64::from(tuning.work_per_block.max(1));
        shape.blocks = (useful + 1).min(shape.blocks.into()) as u32;
        Ok(Self {
            params: Params {
                rows: carve(job, rows.array(), shift),
                forward: pieces[0],
                backward: pieces[pieces.len() - 1],
                ends: Array::ABSENT,
                status: counts.array().slice(0, STATUS_WORDS),
                tallies: counts.array().slice(STATUS_WORDS, window * tally_words),
                depths: depths.as_ref().map_or(Array::ABSENT, Buffer::array),
                most_work: most_work(job).min(u64::from(tuning.batch_launch_arcs) << MAX_SHIFT),
                depth: 0,
                max_depth: job.scope.max_depth,
                window: window as u32,
                piece_shift: piece_shift(job),
                push_tenths: tuning.batch_push_tenths * u32::from(job.scope.has_in_edges),
                padding: 0,
            },
            shape,
            capacity: capacity as usize,
            rows,
            ends: job.buffer(capacity)?,
            counts,
            tallies: zeroed((window * tally_words) as usize)?,
            _depths: depths,
            _pieces: buffers,
        })
    }

    fn launch(&self, job: &Job) -> Result<()> {
        // SAFETY: the job keeps the lists alive, and `self` owns the rest, sized as the kernel needs.
        unsafe {
            job.stream().fill(self.counts.array(), 0)?;
            job.stream().launch(&self.params, self.shape)
        }
    }
}

impl Method for BitParallel {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn start(&mut self, job: &Job, ends: &[Ends]) -> Result<()> {
        let (params, shift) = (&mut self.params, shift_for(ends.len() as u64));
        let memory = self.rows.array().slice(0, row_quads(job, shift));
        params.rows = carve(job, memory, shift);
        params.ends = self.ends.array().slice(0, ends.len() as u64);
        params.depth = 0;
        // SAFETY: `self` owns the buffers.
        unsafe {
            job.stream().write(params.ends.cast(), ends)?;
            job.stream().fill(memory, 0)?;
            if params.depths.is_present() {
                job.stream().fill(params.depths, 0xff)?;
            }
        }
        self.launch(job)
    }

    fn finish(&mut self, job: &Job, level_sizes: &mut [Vec<u32>]) -> Result<bool> {
        let words = Params::tally_words(self.params.rows.shift) as usize;
        loop {
            let mut status = [0; 3];
            // SAFETY: `self` owns the buffer.
            unsafe { job.stream().read(&mut status, self.params.status)? };
            let [_, levels, has_ended] = status;
            let tallies = &mut self.tallies[..levels as usize * words];
            // SAFETY: as above.
            unsafe { job.stream().read(tallies, self.params.tallies)? };
            for (sizes, place) in level_sizes.iter_mut().zip(Params::SUM_WORDS as usize..) {
                reserve(sizes, levels as usize)?;
                let own = tallies[place..].iter().step_by(words);
                sizes.extend(own.take_while(|&&size| size != 0));
            }
            if has_ended != 0 {
                return Ok(true);
            }
            job.check_cancelled()?;
            self.params.depth += levels;
            self.launch(job)?;
        }
    }

    fn output(&self) -> Array<u32> {
        self.params.depths
    }
}

/// The lists to push along, and then any other ones to pull along. A grid has none.
fn lists(job: &Job) -> Vec<Csr> {
    let Sides::Lists { forward, backward } = job.sides else {
        return Vec::new();
    };
    let transposed = backward.filter(|lists| lists.targets.address != forward.targets.address);
    [forward].into_iter().chain(transposed).collect()
}

/// The arcs that one launch may follow, as for a single search.
fn most_work(job: &Job) -> u64 {
    job.multiprocessors() * u64::from(job.tuning.launch_megaarcs) * 1_000_000
}

fn shift_for(searches: u64) -> u32 {
    let cells = searches.div_ceil(CELL_BITS.into());
    cells.next_power_of_two().ilog2()
}

/// Where the lists are of about one length, and that is a few pieces, none is cut.
fn piece_shift(job: &Job) -> u32 {
    let (shift, longest) = (job.tuning.batch_piece_shift.min(26), job.highest_degree);
    let usual = (job.arcs / job.vertices).clamp(1 << shift, 4 << shift);
    match u64::from(longest) <= 2 * usual {
        true => shift + 3,
        false => shift + u32::from(usual > 1 << shift),
    }
}

fn most_pieces(job: &Job) -> u64 {
    job.arcs >> piece_shift(job)
}

/// Two arrays of cells, and three bitmaps of them.
fn row_quads(job: &Job, shift: u32) -> u64 {
    let cells = job.vertices << shift;
    2 * cells + (3 * cells.div_ceil(32)).div_ceil(4)
}

fn carve(job: &Job, memory: Array<Quad>, shift: u32) -> Rows {
    let cells = job.vertices << shift;
    let (words, bitmaps) = (cells.div_ceil(32), memory.cast::<u32>());
    Rows {
        seen: memory.slice(0, cells),
        reached: memory.slice(cells, cells),
        changed: bitmaps.slice(8 * cells, 2 * words),
        closed: bitmaps.slice(8 * cells + 2 * words, words),
        shift,
    }
}

fn bytes(job: &Job, searches: u64, window: u64) -> u64 {
    let shift = shift_for(searches);
    let pieces = lists(job).len() as u64 * (most_pieces(job) + 1);
    let counts = STATUS_WORDS + window * u64::from(Params::tally_words(shift));
    16 * row_quads(job, shift)
        + 8 * pieces
        + 4 * counts
        + searches * (8 + 4 * job.depths_per_search)
}

/// `room` is for the most pieces that there can be, after one element to count them in.
fn cut(job: &Job, lists: Csr, room: Array<u64>) -> Result<Pieces> {
    let list = ListPieces {
        offsets: lists.offsets,
        pieces: room.slice(1, room.len - 1),
        piece_count: room.slice(0, 1),
        vertex_count: job.vertices as u32,
        piece_shift: piece_shift(job),
    };
    // SAFETY: the job keeps the lists alive, and the caller the room.
    let count = unsafe {
        job.stream().fill(list.piece_count, 0)?;
        launch(job.stream(), job.vertices, list)?;
        read_one(job.stream(), room, 0)?
    };
    let later = list.pieces.slice(0, count);
    Ok(Pieces { lists, later })
}
