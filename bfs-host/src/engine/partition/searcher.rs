//! What a rank's processor does in a search. The caller carries its messages, and chooses the steps.

use super::Side;
use crate::Result;
use bfs_kernels::partition::Pieces;
use std::borrow::Cow;
use std::sync::Arc;

/// A rank's place among the others.
#[derive(Clone, Debug)]
pub struct Role {
    /// For each side of its block.
    pub pieces: [Pieces; 2],
    /// Which of those it owns.
    pub own: [u32; 2],
    /// The out-degree of each of its slots, in the whole graph.
    pub degrees: Arc<Vec<u32>>,
    pub keeps_parents: bool,
}

impl Role {
    pub(super) fn slots(&self) -> u32 {
        self.pieces[0].slots
    }
}

/// A rank's part of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub size: u64,
    pub arcs: u64,
    /// The lowest slot in it that is a target.
    pub target: Option<u32>,
}

/// The labels of a rank's slots.
#[derive(Debug, Default)]
pub struct SlotLabels {
    pub depths: Vec<u32>,
    /// Vertices, which count only where there is a depth. Empty unless parents are kept.
    pub parents: Vec<u32>,
}

/// What the ranks that share a side tell each other. All but answers are [sets](super::Packing).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// From owners: the slots that they have reached since they last said.
    News,
    /// To owners: what the last step found.
    Finds,
    /// From owners, at the end: the slots that the block was the first to find.
    Questions,
    /// Their parents, in the order of the slots.
    Answers,
}

/// One exchange, as a rank sees it.
pub struct Mail<'a> {
    /// A message for each rank that shares the side. A rank may leave its own empty.
    pub outgoing: Vec<Cow<'a, [u32]>>,
    /// For the messages that come in, end to end.
    pub room: &'a mut [u32],
}

/// A search is `start` and then, for each level, `level`, news, a step, and its finds. News goes to
/// the tails every time, and to the heads before a bottom-up step and after the last of a run.
/// For parents, questions and answers follow, on each side where steps find vertices.
pub trait BlockSearcher {
    /// Takes this rank's slots among the sources and targets, and labels as long as its piece.
    fn start(&mut self, sources: &[u32], targets: &[u32], labels: SlotLabels) -> Result<()>;

    /// Ends the level that the sources or the last finds made.
    fn level(&mut self) -> Result<Level>;

    /// Top-down: finds the heads next to the tails' last news, but none that it has found or heard of.
    fn push(&mut self) -> Result<()>;

    /// Bottom-up: finds the unvisited vertices of [the side that pulls](super::Block::pull_side)
    /// that are next to visited ones.
    fn pull(&mut self) -> Result<()>;

    fn send(&mut self, topic: Topic, side: Side) -> Result<Mail<'_>>;

    /// Takes in the messages, of these lengths, that were put in the room of the last mail.
    fn receive(&mut self, topic: Topic, side: Side, lens: &[usize]) -> Result<()>;

    /// Waits until the labels are complete, wherever they are.
    fn finish(&mut self) -> Result<()>;

    /// Gives back the labels that `start` took, filled in.
    fn deliver(&mut self) -> Result<SlotLabels>;
}

/// Where each of the messages of these lengths lies in their room.
pub(super) fn places(lens: &[usize]) -> impl Iterator<Item = std::ops::Range<usize>> {
    lens.iter().scan(0, |end, len| {
        *end += len;
        Some(*end - len..*end)
    })
}
