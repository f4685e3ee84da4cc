//! Pairs from both ends: by a [`Scout`] on each thread, or by the whole team.

pub mod both_ends;
pub mod scout;
#[cfg(test)]
mod tests;
pub mod trace;

use super::CpuWorkspace;
use crate::engine::backend::{Resident, Workspace};
use crate::engine::scouts::{Answer, Costs, Mission, Questions, Squad, Wave};
use crate::support::host_memory::reserve;
use crate::{CancelToken, Result};
use scout::Scout;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

// Work is counted in arcs read.
/// A scout's share while other threads are idle: about half a millisecond.
const LONE_SHARE: u64 = 1 << 18;
/// Its share while they are not, which bounds its memory. It is also what each scout does in a wave.
const SHARE: u64 = 1 << 24;
/// The work of a pair besides its arcs.
const WORK_PER_PAIR: u64 = 256;
const TRIED_PAIRS: usize = 8;

pub(super) struct CpuSquad<'a> {
    pub workspace: &'a mut CpuWorkspace,
    pub mission: Mission<'a>,
}

impl Squad for CpuSquad<'_> {
    fn costs(&self) -> Costs {
        let graph = &self.workspace.graph;
        Costs {
            // Bottom-up steps spare a whole search most of its arcs.
            search: 2 * u64::from(graph.vertex_count()) + graph.arc_count() / 8,
            walk: 0,
            question: WORK_PER_PAIR,
            trials: TRIED_PAIRS.min(self.mission.questions),
            listed_pair: u64::MAX,
        }
    }

    /// Each scout takes the next pair until it has done its share.
    fn ask(&mut self, len: usize, ends: Questions<'_>, limit: u64, into: &mut Wave) -> Result<()> {
        let (mission, threads) = (&self.mission, rayon::current_num_threads());
        let has_idle_threads = mission.questions < threads;
        let share = limit.min(if has_idle_threads { LONE_SHARE } else { SHARE });
        let (count, next) = (threads.min(len), AtomicUsize::new(0));
        self.workspace.with_team(|own| {
            while own.scouts.len() < count {
                own.scouts.push(Scout::new(own.graph.vertex_count())?);
            }
            (own.traversal.team).for_each(&mut own.scouts[..count], |_, scout| {
                let mut work = 0;
                scout.forget_answers();
                while work < limit.min(SHARE)
                    && scout.failure.is_none()
                    && CancelToken::check(mission.scope.cancel).is_ok()
                    && let number = next.fetch_add(1, Relaxed)
                    && number < len
                {
                    match scout.search(&own.graph, mission, ends(number), share) {
                        Ok(answer) => scout.answers.push((number, answer)),
                        Err(error) => scout.failure = Some(error),
                    }
                    work += scout.work + WORK_PER_PAIR;
                }
            });
            CancelToken::check(mission.scope.cancel)
        })?;

        into.answers.resize(next.into_inner().min(len), [0; 4]);
        into.output.clear();
        for scout in &mut self.workspace.scouts[..count] {
            scout.failure.take().map_or(Ok(()), Err)?;
            for &(number, answer) in &scout.answers {
                let start = into.output.len() as u32 + answer.start;
                into.answers[number] = Answer { start, ..answer }.words().0;
            }
            reserve(&mut into.output, scout.output.len())?;
            into.output.extend(&scout.output);
        }
        Ok(())
    }

    fn workspace(&mut self) -> &mut dyn Workspace {
        self.workspace
    }
}
