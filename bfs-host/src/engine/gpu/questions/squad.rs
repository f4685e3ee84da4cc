//! As many scouts as the card holds, in memory of their own.

use super::scouts::{self, BYTES_PER_VERTEX, LoneScout};
use crate::engine::backend::Workspace;
use crate::engine::gpu::batch::{self, if_it_fits, room};
use crate::engine::gpu::runtime::device::Launch;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::search::searcher::GpuSearcher;
use crate::engine::gpu::upload::sides::Sides;
use crate::engine::scouts::{Answer, Costs, Errand, Mission, NO_TARGET, Questions, Squad, Wave};
use crate::support::host_memory::{self, reserve};
use crate::{CancelToken, Result};
use bfs_kernels::questions::{Cursors, Scouts, SendScouts};
use bfs_kernels::{Csr, Occupancy, Quad, WARP_SIZE};
use rayon::prelude::*;
use std::ops::ControlFlow;

/// Its ends and its answer.
const BYTES_PER_QUESTION: u64 = 24;
/// Keeps the output's cursor far below 2^32.
const MAX_OUTPUT_WORDS: u64 = 1 << 28;
/// No answer comes until the pairs that are finished together have ended. So they follow at most this
/// many arcs, which take some seconds, unless they would be too few to fill a round.
const MOST_FINISHED_ARCS: u64 = 1 << 37;
const LEAST_FINISHED: u64 = 1024;

/// A squad, or a lone scout if the questions are too few to be worth one, or the memory too little.
pub fn form<'a>(
    searcher: &'a mut GpuSearcher,
    mission: Mission<'a>,
) -> Result<Option<Box<dyn Squad + 'a>>> {
    Ok(match if_it_fits(Equipment::new(searcher, &mission))? {
        Some(equipment) => Some(Box::new(GpuSquad {
            searcher,
            mission,
            equipment,
        })),
        None => LoneScout::new(searcher, mission).map(|scout| Box::new(scout) as _),
    })
}

struct GpuSquad<'a> {
    searcher: &'a mut GpuSearcher,
    mission: Mission<'a>,
    equipment: Equipment,
}

struct Equipment {
    shape: Launch,
    capacity: u32,
    memory: Buffer<u32>,
    cursors: Buffer<Cursors>,
    ends: Buffer<u64>,
    answers: Buffer<Quad>,
    output: Buffer<u32>,
    host_ends: Vec<[u32; 2]>,
    /// The device memory that is left for finishing pairs together.
    spare_bytes: u64,
}

impl Equipment {
    fn new(searcher: &GpuSearcher, mission: &Mission<'_>) -> Result<Option<Self>> {
        let (stream, tuning) = (&searcher.stream, &searcher.graph.layout.tuning);
        if mission.questions < tuning.squad_questions as usize {
            return Ok(None);
        }
        let mut shape = full_shape(stream, searcher.graph.sides(false), tuning.scout_threads)?;
        let room = room(&searcher.graph, mission.scope.memory_limit)?;
        let at_once = u64::from(tuning.scout_questions.max(1))
            .min(mission.questions as u64)
            .min(room / 4 / BYTES_PER_QUESTION);
        let count = at_once.min(shape.blocks.into());
        let Some(room_each) = room.checked_div(count) else {
            return Ok(None);
        };
        let reachable = most_reached(searcher, mission);
        // Half of the room holds the output of all the questions, each at most twice what it reaches.
        let output_each = u64::from(tuning.scout_output_words)
            .min(4 * reachable * at_once.div_ceil(count))
            .min(room_each / 4 / 4)
            .min(MAX_OUTPUT_WORDS / count)
            * u64::from(mission.errand != Errand::Depth);
        let mut most = (room_each / 2 / BYTES_PER_VERTEX).min(reachable.next_power_of_two());
        if mission.errand == Errand::Levels {
            most = most.min(output_each);
        }
        let Some(capacity) = scouts::capacity(searcher, most) else {
            return Ok(None);
        };
        shape.blocks = count as u32;
        let (device, scout_bytes) = (stream.device(), u64::from(capacity) * BYTES_PER_VERTEX);
        let own_bytes =
            count * (scout_bytes + 4 * output_each) + (at_once + 1) * BYTES_PER_QUESTION;
        Ok(Some(Self {
            shape,
            capacity,
            memory: Buffer::new(device, count * scout_bytes / 4)?,
            cursors: Buffer::new(device, 1)?,
            ends: Buffer::new(device, at_once)?,
            answers: Buffer::new(device, at_once)?,
            output: Buffer::new(device, count * output_each)?,
            host_ends: host_memory::with_capacity(at_once as usize)?,
            spare_bytes: room.saturating_sub(own_bytes),
        }))
    }
}

impl Squad for GpuSquad<'_> {
    fn costs(&self) -> Costs {
        Costs {
            listed_pair: self.searcher.graph.layout.tuning.listed_pair_steps.into(),
            ..scouts::costs(self.searcher, self.equipment.shape.blocks)
        }
    }

    /// One launch.
    fn ask(&mut self, len: usize, ends: Questions<'_>, limit: u64, into: &mut Wave) -> Result<()> {
        let (searcher, mission, own) = (&*self.searcher, &self.mission, &mut self.equipment);
        let (stream, tuning, blocks) = (
            &searcher.stream,
            &searcher.graph.layout.tuning,
            own.shape.blocks,
        );
        CancelToken::check(mission.scope.cancel)?;
        // Sending far more than the last wave answered would be wasted.
        let most = match into.answers.len() {
            0 => usize::MAX,
            answered => (2 * answered).max(blocks as usize),
        };
        let len = own.ends.array().len.min(len.min(most) as u64);
        own.host_ends.clear();
        own.host_ends.extend((0..len as usize).map(ends));
        let share = (tuning.scout_steps.saturating_mul(blocks)).min(tuning.squad_steps);
        let params = Scouts {
            ends: own.ends.array(),
            answers: own.answers.array().slice(0, len),
            output: own.output.array(),
            cursors: own.cursors.array(),
            memory: own.memory.array(),
            ..scouts::params(searcher, mission, own.capacity, share, limit)
        };
        let mut cursors = [0; 2];
        // SAFETY: the squad owns the buffers, whose sizes follow from its shape and capacity.
        unsafe {
            stream.fill(params.cursors, 0)?;
            stream.write(params.ends.cast(), &own.host_ends)?;
            scouts::launch(searcher, mission.scope.reverse, params, own.shape)?;
            stream.read(&mut cursors, params.cursors.cast::<u32>())?;
        }
        let [taken, written] = cursors.map(u64::from);
        let written = written.min(params.output.len) as usize;
        into.answers
            .resize(len.min(u64::from(blocks) + taken) as usize, [0; 4]);
        let more = written.saturating_sub(into.output.len());
        reserve(&mut into.output, more)?;
        into.output.resize(written, 0);
        // SAFETY: as above.
        unsafe {
            let answers = into.answers.as_flattened_mut();
            (searcher.downloader).fetch(stream, answers, params.answers.cast())?;
            (searcher.downloader).fetch(stream, &mut into.output, params.output)?;
        }
        match mission.errand {
            Errand::Levels => sort_levels(into),
            _ => Ok(()),
        }
    }

    fn finish_together(&mut self, wave: &mut Wave) -> Result<()> {
        // A pair of one vertex may have lacked room for its path, and is no search for a batch.
        let is_overgrown = |&at: &usize| {
            let [source, target] = self.equipment.host_ends[at];
            Answer::from_words(wave.answers[at]).reached == 0 && source != target
        };
        let mut overgrown = host_memory::with_capacity(wave.answers.len())?;
        overgrown.extend((0..wave.answers.len()).filter(is_overgrown));
        let layout = &self.searcher.graph.layout;
        let most = (MOST_FINISHED_ARCS / (layout.vertices + layout.arcs)).max(LEAST_FINISHED);
        if let Some(&first_left) = overgrown.get(most as usize) {
            overgrown.truncate(most as usize);
            wave.answers.truncate(first_left);
        }
        let (own, mut places) = (&self.equipment, overgrown.iter());
        let pairs = overgrown.iter().map(|&at| own.host_ends[at]);
        let each = |depth, reached, path: &[u32]| {
            // The pairs that are left without an answer are searched one by one.
            let start = wave.output.len();
            if start as u64 > MAX_OUTPUT_WORDS || reserve(&mut wave.output, path.len()).is_err() {
                return ControlFlow::Break(());
            }
            wave.output.extend_from_slice(path);
            let words = &mut wave.answers[*places.next().expect("an answer for each pair")];
            let answer = Answer {
                depth,
                reached,
                start: start as u32,
                ..Answer::from_words(*words)
            };
            *words = answer.words().0;
            ControlFlow::Continue(())
        };
        batch::pairs(self.searcher, &self.mission, own.spare_bytes, pairs, each)
    }

    fn workspace(&mut self) -> &mut dyn Workspace {
        self.searcher
    }
}

/// The most vertices within the depth limit of one, and at least two.
fn most_reached(searcher: &GpuSearcher, Mission { scope, .. }: &Mission<'_>) -> u64 {
    let graph = &searcher.graph;
    let ways = [scope.reverse, scope.has_in_edges && !scope.reverse];
    let [ahead, behind] = ways.map(|reverse| graph.highest_degree(reverse));
    let bound = (u64::from(ahead.max(behind)) + 1).saturating_pow(scope.max_depth);
    bound.min(graph.layout.vertices).max(2)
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

/// Makes each level of each neighbourhood ascend.
fn sort_levels(wave: &mut Wave) -> Result<()> {
    let mut listed = host_memory::with_capacity(wave.answers.len())?;
    let answers = wave.answers.iter().map(|&words| Answer::from_words(words));
    listed.extend(answers.filter(|answer| answer.reached != 0));
    listed.sort_unstable_by_key(|answer| std::cmp::Reverse(answer.start));
    let (mut outputs, mut rest) = (
        host_memory::with_capacity(listed.len())?,
        &mut wave.output[..],
    );
    for answer in listed {
        let own;
        (rest, own) = rest.split_at_mut(answer.start as usize);
        let own = &mut own[..answer.output_len(NO_TARGET, false) as usize];
        outputs.push(own.split_at_mut(answer.reached as usize));
    }
    outputs.into_par_iter().for_each(|(mut vertices, sizes)| {
        let levels = sizes
            .iter()
            .map_while(|&size| vertices.split_off_mut(..size as usize));
        levels.for_each(<[u32]>::sort_unstable);
    });
    Ok(())
}
