//! A search's question, and one rank's part of its answer.

use anyhow::Result;
use bfs_host::internals::partition::SlotLabels;
use bfs_host::{Strategy, internals};

/// The same on all ranks.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    pub sources: &'a [u32],
    /// The search stops once a level that holds one is complete.
    pub targets: &'a [u32],
    pub max_depth: Option<u32>,
    pub strategy: Strategy,
}

/// The labels of this rank's slots, and the totals of all ranks.
pub struct Tree {
    pub labels: SlotLabels,
    pub level_sizes: Vec<u32>,
    /// The lowest-numbered of the nearest targets, if one was reached.
    pub target: Option<u32>,
}

impl Tree {
    pub(super) fn new(slots: u32, parents: bool) -> Result<Self> {
        Ok(Self {
            labels: SlotLabels {
                depths: internals::paged_in(slots as usize)?,
                parents: internals::paged_in(usize::from(parents) * slots as usize)?,
            },
            level_sizes: Vec::new(),
            target: None,
        })
    }

    pub fn has_parents(&self) -> bool {
        !self.labels.parents.is_empty()
    }

    pub fn reached_count(&self) -> u64 {
        internals::reached(&self.level_sizes).into()
    }

    pub fn max_depth(&self) -> u32 {
        internals::max_depth(&self.level_sizes)
    }

    pub fn depth_sum(&self) -> u64 {
        internals::depth_sum(&self.level_sizes)
    }
}
