//! Launches scouts: one in a searcher's own memory, or a squad that fills the card.

use crate::engine::gpu::batch::{if_it_fits, room};
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::gpu::upload::sides::{Sides, with_sides};
use crate::support::host_memory::{self, reserve};
use crate::{CancelToken, Result};
use bfs_kernels::questions::{Answer, Cursors, Scouts, SendScouts};
use bfs_kernels::{Array, Csr, Gated, Occupancy, Quad, WARP_SIZE};
use std::time::Duration;

const BYTES_PER_VERTEX: u64 = 4 * Scouts::WORDS_PER_VERTEX as u64;
/// Its ends and its answer.
const BYTES_PER_QUESTION: u64 = 24;
const MAX_CAPACITY: u64 = 1 << 24;
/// Keeps the output's cursor far below 2^32.
const MAX_OUTPUT_WORDS: u64 = 1 << 28;

/// What all the questions of one call share.
#[derive(Clone, Copy)]
pub struct Errand<'a> {
    pub wants_paths: bool,
    pub max_depth: u32,
    pub reverse: bool,
    pub cancel: Option<&'a CancelToken>,
    pub memory_limit: u64,
}

impl Errand<'_> {
    /// The most vertices within the depth limit of one, and at least two.
    fn most_reached(&self, searcher: &GpuSearcher) -> u64 {
        let graph = &searcher.graph;
        let ways = [self.reverse, graph.has_in_edges() && !self.reverse];
        let degree = graph
            .highest_degree(ways[0])
            .max(graph.highest_degree(ways[1]));
        let bound = (u64::from(degree) + 1).saturating_pow(self.max_depth);
        bound.min(graph.layout.vertices).max(2)
    }

    /// A launch with no question and no output yet.
    fn params(&self, searcher: &GpuSearcher, memory: Array<u32>, capacity: u64) -> Scouts {
        Scouts {
            ends: Array::ABSENT,
            answers: Array::ABSENT,
            output: Array::ABSENT,
            cursors: Array::ABSENT,
            memory,
            only_ends: [0; 2],
            capacity: capacity as u32,
            share: searcher
                .graph
                .layout
                .tuning
                .scout_steps
                .min(Scouts::MAX_SHARE),
            vertex_count: searcher.graph.layout.vertices as u32,
            max_depth: self.max_depth,
            wants_paths: self.wants_paths.into(),
            has_backward: searcher.graph.has_in_edges().into(),
        }
    }

    /// # Safety
    ///
    /// `scouts` must be as the kernel documents, with arrays that are live until the work is done.
    unsafe fn launch(&self, searcher: &GpuSearcher, scouts: Scouts, shape: Launch) -> Result<()> {
        let gate = searcher.closures.gate(self.reverse);
        with_sides!(searcher.graph.sides(self.reverse), |graph, backward| {
            let params = SendScouts {
                scouts,
                forward: Gated { graph, gate },
                backward: Gated {
                    graph: backward.unwrap_or(graph),
                    gate: gate.reversed(),
                },
            };
            // SAFETY: the searcher keeps its graph and closures, and the caller vouches for the rest.
            unsafe { searcher.stream.launch(&params, shape) }
        })
    }
}

/// The largest capacity within `most` that the graph could use, unless that is too little.
fn capacity(searcher: &GpuSearcher, most: u64) -> Option<u64> {
    let layout = &searcher.graph.layout;
    let useful = layout.vertices.next_power_of_two().clamp(2, MAX_CAPACITY);
    let most = most.min(useful).min(layout.tuning.scout_vertices.into());
    (most >= 2).then(|| 1 << most.ilog2())
}

/// One question, in the searcher's queues. Also gives its output, and the device's time.
pub fn send_one<'a>(
    searcher: &'a mut GpuSearcher,
    errand: &Errand<'_>,
    ends: [u32; 2],
) -> Result<Option<(Answer, &'a [u32], Duration)>> {
    let queues = searcher.workspace.queues;
    let Some(capacity) = capacity(searcher, 4 * queues.len / BYTES_PER_VERTEX) else {
        return Ok(None);
    };
    let mailbox = searcher.mailbox.array().cast::<Quad>();
    let scouts = Scouts {
        answers: mailbox.slice(0, 1),
        output: mailbox.slice(1, mailbox.len - 1).cast(),
        only_ends: ends,
        ..errand.params(searcher, queues, capacity)
    };
    let threads = searcher.graph.shape.threads;
    let shape = Launch {
        blocks: 1,
        threads,
        shared_bytes: Scouts::shared_bytes(threads),
        cooperative: false,
    };
    searcher.stopwatch.start(&searcher.stream)?;
    // SAFETY: the arrays are the searcher's, and no slice of the mailbox is held meanwhile.
    unsafe { errand.launch(searcher, scouts, shape)? };
    searcher.stopwatch.wait(&searcher.stream)?;
    let sent = searcher.mailbox.as_slice();
    let answer = Answer::from_words(sent[0]);
    let len = answer.output_len(ends[1], errand.wants_paths) as usize;
    let output = &sent[1..].as_flattened()[..len];
    Ok(Some((answer, output, searcher.stopwatch.elapsed()?)))
}

/// As many scouts as the card holds, and the last answers that they gave.
pub struct Squad<'a> {
    errand: Errand<'a>,
    shape: Launch,
    capacity: u64,
    /// The steps that a question may take.
    pub share: u32,
    memory: Buffer<u32>,
    cursors: Buffer<Cursors>,
    device_ends: Buffer<u64>,
    device_answers: Buffer<Quad>,
    device_output: Buffer<u32>,
    ends: Vec<[u32; 2]>,
    answers: Vec<[u32; 4]>,
    output: Vec<u32>,
}

impl<'a> Squad<'a> {
    /// `None` if the questions are too few to be worth it, or the memory too little. They are
    /// neighbourhoods if `lists_all`.
    pub fn new(
        searcher: &GpuSearcher,
        errand: Errand<'a>,
        questions: usize,
        lists_all: bool,
    ) -> Result<Option<Self>> {
        let (stream, tuning) = (&searcher.stream, &searcher.graph.layout.tuning);
        if questions < tuning.batch_min_sources.max(1) as usize {
            return Ok(None);
        }
        let mut shape = full_shape(stream, searcher.graph.sides(false), tuning.scout_threads)?;
        let room = room(&searcher.graph, errand.memory_limit)?;
        let at_once = u64::from(tuning.scout_questions.max(1))
            .min(questions as u64)
            .min(room / 4 / BYTES_PER_QUESTION);
        let scouts = at_once.min(shape.blocks.into());
        let Some(room_each) = room.checked_div(scouts) else {
            return Ok(None);
        };
        let reachable = errand.most_reached(searcher);
        // Half of the room holds the output of all the questions, each at most twice what it reaches.
        let output_each = u64::from(tuning.scout_output_words)
            .min(4 * reachable * at_once.div_ceil(scouts))
            .min(room_each / 4 / 4)
            .min(MAX_OUTPUT_WORDS / scouts)
            * u64::from(lists_all || errand.wants_paths);
        let fitting = (room_each / 2 / BYTES_PER_VERTEX).min(reachable.next_power_of_two());
        let most = fitting.min(if lists_all { output_each } else { u64::MAX });
        let Some(capacity) = capacity(searcher, most) else {
            return Ok(None);
        };
        shape.blocks = scouts as u32;
        let device = stream.device();
        let allocate = || {
            Ok(Some(Self {
                errand,
                shape,
                capacity,
                share: (tuning.steps_per_scout.saturating_mul(shape.blocks))
                    .min(tuning.squad_steps),
                memory: Buffer::new(device, scouts * capacity * BYTES_PER_VERTEX / 4)?,
                cursors: Buffer::new(device, 1)?,
                device_ends: Buffer::new(device, at_once)?,
                device_answers: Buffer::new(device, at_once)?,
                device_output: Buffer::new(device, scouts * output_each)?,
                ends: host_memory::with_capacity(at_once as usize)?,
                answers: host_memory::with_capacity(at_once as usize)?,
                output: Vec::new(),
            }))
        };
        if_it_fits(allocate())
    }

    pub fn size(&self) -> u32 {
        self.shape.blocks
    }

    /// Answers as many of the first `questions` as one launch does, and tells how many.
    pub fn ask(
        &mut self,
        searcher: &GpuSearcher,
        questions: impl Iterator<Item = [u32; 2]>,
    ) -> Result<usize> {
        CancelToken::check(self.errand.cancel)?;
        let most = match self.answers.len() {
            0 => usize::MAX,
            answered => (2 * answered).max(self.shape.blocks as usize),
        };
        self.ends.clear();
        (self.ends).extend(questions.take(most.min(self.device_ends.array().len as usize)));
        let (stream, len) = (&searcher.stream, self.ends.len() as u64);
        let scouts = Scouts {
            ends: self.device_ends.array(),
            answers: self.device_answers.array().slice(0, len),
            output: self.device_output.array(),
            cursors: self.cursors.array(),
            share: self.share.min(Scouts::MAX_SHARE),
            ..(self.errand).params(searcher, self.memory.array(), self.capacity)
        };
        let mut cursors = [0; 2];
        // SAFETY: the squad owns the buffers, whose sizes follow from its shape and capacity.
        unsafe {
            stream.fill(scouts.cursors, 0)?;
            stream.write(scouts.ends.cast(), &self.ends)?;
            self.errand.launch(searcher, scouts, self.shape)?;
            stream.read(&mut cursors, scouts.cursors.cast::<u32>())?;
        }
        let [taken, written] = cursors.map(u64::from);
        let answered = len.min(u64::from(self.shape.blocks) + taken) as usize;
        let written = written.min(scouts.output.len) as usize;
        self.answers.resize(answered, [0; 4]);
        self.output.truncate(written);
        let more = written - self.output.len();
        reserve(&mut self.output, more)?;
        self.output.resize(written, 0);
        // SAFETY: as above.
        unsafe {
            let answers = self.answers.as_flattened_mut();
            (searcher.downloader).fetch(stream, answers, scouts.answers.cast())?;
            (searcher.downloader).fetch(stream, &mut self.output, scouts.output)?;
        }
        Ok(answered)
    }

    /// The last launch's questions in order, each with its answer and its output.
    pub fn answers(&self) -> impl Iterator<Item = ([u32; 2], Answer, &[u32])> {
        self.ends.iter().zip(&self.answers).map(|(&ends, &words)| {
            let answer = Answer::from_words(words);
            let output = match answer.output_len(ends[1], self.errand.wants_paths) {
                0 => &[][..],
                len => &self.output[answer.start as usize..][..len as usize],
            };
            (ends, answer, output)
        })
    }

    /// The outputs that are not empty, in any order.
    pub fn outputs_mut(&mut self) -> Result<Vec<(Answer, &mut [u32])>> {
        let mut places = host_memory::with_capacity(self.answers.len())?;
        let lens = self.answers().map(|(_, answer, all)| (answer, all.len()));
        places.extend(lens.filter(|&(_, len)| len != 0));
        places.sort_unstable_by_key(|(answer, _)| std::cmp::Reverse(answer.start));
        let mut outputs = host_memory::with_capacity(places.len())?;
        let mut rest = &mut self.output[..];
        for (answer, len) in places {
            let own;
            (rest, own) = rest.split_at_mut(answer.start as usize);
            outputs.push((answer, &mut own[..len]));
        }
        Ok(outputs)
    }
}

fn full_shape(stream: &Stream, sides: Sides, threads: u32) -> Result<Launch> {
    let most = stream.device().limits().block_threads;
    let threads = 1 << threads.clamp(WARP_SIZE, most).ilog2();
    let shared_bytes = Scouts::shared_bytes(threads);
    match sides {
        Sides::Lists { .. } => stream.full_grid::<SendScouts<Csr>>(threads, shared_bytes),
        Sides::Grid(_) => stream.full_grid::<SendScouts<Occupancy>>(threads, shared_bytes),
    }
}
