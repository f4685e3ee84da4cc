//! Scouts: small searches that each take one thread or one block, and give up past a share of work.

use super::backend::{Scope, Workspace};
use crate::{Result, UNREACHED};
pub(crate) use bfs_kernels::questions::Answer;
use std::time::Duration;

/// What is wanted of each question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Errand {
    /// A pair's depth, searched from both ends.
    Depth,
    /// Its path too.
    Path,
    /// The neighbourhood of a source, whose target is [`NO_TARGET`].
    Levels,
}

pub(crate) const NO_TARGET: u32 = UNREACHED;

/// Gives the `[source, target]` of each question, by its number.
pub(crate) type Questions<'a> = &'a (dyn Fn(usize) -> [u32; 2] + Sync);

/// An engine's scouts, with their memory, for the questions of one call.
pub(crate) trait Squad {
    fn costs(&self) -> Costs;
    /// Answers or gives up the first of `len` questions, at least one, and as many as suit one
    /// wave. None takes much more than `limit`, or than a scout's share.
    fn ask(&mut self, len: usize, ends: Questions<'_>, limit: u64, into: &mut Wave) -> Result<()>;
    /// Answers the pairs that the last wave gave up, if the engine can search many at once. It may
    /// shorten the wave, and leave some unanswered.
    fn finish_together(&mut self, _: &mut Wave) -> Result<()> {
        Ok(())
    }
    /// For ordinary searches between the waves.
    fn workspace(&mut self) -> &mut dyn Workspace;
}

/// What makes a squad, besides its workspace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mission<'a> {
    pub errand: Errand,
    pub scope: Scope<'a>,
    /// In all its waves. At least one.
    pub questions: usize,
}

/// The work that each scout of a squad does in the time that something else takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Costs {
    /// An ordinary search of the whole graph.
    pub search: u64,
    /// Fetching one of its paths.
    pub walk: u64,
    /// What a scout's question takes besides its own work.
    pub question: u64,
    /// The pairs of a matrix to try. With none, all are too few to be worth a trial.
    pub trials: usize,
    /// The work that is worth spending on a pair before [`Squad::finish_together`] finds its depth.
    pub listed_pair: u64,
}

/// The answers of one wave, in the order asked.
#[derive(Debug, Default)]
pub(crate) struct Wave {
    /// The words of an [`Answer`] for each, whose `steps` are its work.
    pub answers: Vec<[u32; 4]>,
    /// The paths. A neighbourhood has its ascending levels, and then their sizes.
    pub output: Vec<u32>,
    /// A device's time, where one scout had it alone.
    pub elapsed: Duration,
}
