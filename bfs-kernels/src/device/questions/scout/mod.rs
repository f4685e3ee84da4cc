//! A block takes questions one after another, and answers each from one end or from both.
//!
//! Every thread of the block keeps the same state, and so takes the same branches.

mod group;
mod side;
mod table;

use crate::abi::questions::scouts::{MEETING, NEXT_QUESTION, OUTPUT_START};
use crate::abi::questions::{Answer, Scouts, SendScouts};
use crate::device::arch;
use crate::device::primitives::grid;
use crate::device::primitives::memory::Shared;
use crate::device::primitives::topology::Topology;
use crate::{Array, NONE};
use side::{End, Side, NO_MEETING};

#[inline(always)]
pub(crate) unsafe fn send(params: &SendScouts<impl Topology>) {
    let scouts = &params.scouts;
    let (mut question, mut steps) = (arch::block_index(), 0);
    while (question as u64) < scouts.answers.len {
        let only = (scouts.only_ends[1] as u64) << 32 | scouts.only_ends[0] as u64;
        let ends = scouts
            .ends
            .load_if(scouts.ends.is_present(), question, only);
        let answer = answer(params, ends as u32, (ends >> 32) as u32);
        steps += answer.steps + 1;
        if arch::thread_index() == 0 {
            scouts.answers.store(question, answer.words());
            Shared::of(NEXT_QUESTION).store(0, scouts.take_question(steps));
        }
        arch::sync_block();
        question = Shared::of(NEXT_QUESTION).load(0);
    }
}

#[inline(always)]
unsafe fn answer(params: &SendScouts<impl Topology>, source: u32, target: u32) -> Answer {
    let scouts = &params.scouts;
    let (mut near, mut far) = (Side::new(scouts, 0, source), Side::new(scouts, 1, target));
    if arch::thread_index() == 0 {
        Shared::of(MEETING).store(0, NO_MEETING);
    }
    arch::sync_block();
    if source == target {
        return scouts.stay_at(source);
    }

    let has_choice = scouts.has_backward != 0 && target != NONE;
    let (mut end, mut far_grew, mut steps) = (End::Open, false, 0);
    while end == End::Open && near.depth + far.depth != scouts.max_depth {
        far_grew = has_choice && far.arcs < near.arcs;
        end = if far_grew {
            far.take_turn(scouts, &params.backward, &near, has_choice, &mut steps)
        } else {
            near.take_turn(scouts, &params.forward, &far, has_choice, &mut steps)
        };
    }

    let mut answer = Answer {
        depth: match end {
            _ if target == NONE => near.depth,
            End::Met => near.depth + far.depth + 1,
            _ => NONE,
        },
        reached: (near.len + far.len) * (end != End::Outgrown) as u32,
        start: 0,
        steps,
    };
    let output = scouts.reserve_output(&mut answer, target);
    if output.len != 0 && target == NONE {
        near.write_levels(&far, output);
    } else if output.len != 0 {
        near.write_half_of_path(!far_grew, |depth, vertex| output.store(depth, vertex));
        let last = answer.depth;
        far.write_half_of_path(far_grew, |depth, vertex| output.store(last - depth, vertex));
    }
    answer
}

impl Scouts {
    /// The next question for a block that has done `steps`, or `NONE`.
    #[inline(always)]
    unsafe fn take_question(&self, steps: u32) -> u32 {
        if !self.cursors.is_present() || steps >= self.share {
            return NONE;
        }
        let written = field!(self.cursors, written).load_relaxed_if(true, 0u32, 0);
        if written as u64 > self.output.len / 2 {
            return NONE;
        }
        arch::block_count() + field!(self.cursors, taken).fetch_add(0u32, 1)
    }

    /// Room for the answer's output. Without enough, the question is given up. Collective for the
    /// block.
    #[inline(always)]
    unsafe fn reserve_output(&self, answer: &mut Answer, target: u32) -> Array<u32> {
        let len = answer.output_len(target, self.wants_paths != 0);
        if len != 0 && self.cursors.is_present() {
            if arch::thread_index() == 0 {
                let start = field!(self.cursors, written).fetch_add(0u32, len);
                Shared::of(OUTPUT_START).store(0, start);
            }
            arch::sync_block();
            answer.start = Shared::of(OUTPUT_START).load(0);
        }
        if answer.start as u64 + len as u64 > self.output.len {
            answer.reached = 0;
            return Array::ABSENT;
        }
        self.output.slice(answer.start as u64, len as u64)
    }

    /// The answer for a pair whose ends are the same vertex. Collective for the block.
    #[inline(always)]
    unsafe fn stay_at(&self, vertex: u32) -> Answer {
        let mut answer = Answer::from_words([0, 1, 0, 0]);
        let output = self.reserve_output(&mut answer, vertex);
        for index in grid::block_indexes(output.len as u32) {
            output.store(index, vertex);
        }
        answer
    }
}
