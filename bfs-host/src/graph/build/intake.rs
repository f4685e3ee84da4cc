//! Builds CSR from arcs that go by twice and are never all in memory at once.

use super::Plan;
use super::buckets::exclusive_sum;
use crate::graph::Csr;
use crate::support::host_memory;
use crate::{Error, Result};

/// The first pass, which only counts. An arc is the owner of a list, then any number as its entry.
pub struct ArcCounter(Plan);

impl ArcCounter {
    /// Every owner must be below `list_count`.
    pub fn new(list_count: u32) -> Self {
        Self(Plan::empty(list_count))
    }

    pub fn add(&mut self, arcs: impl Iterator<Item = [u32; 2]>) {
        for [owner, _] in arcs {
            self.0.sizes[(owner >> self.0.bucket_bits) as usize] += 1;
        }
    }

    /// The arcs so far, with repeats.
    pub fn total(&self) -> u64 {
        self.0.sizes.iter().sum::<usize>() as u64
    }

    /// Makes room for the second pass, in 6 bytes an arc.
    pub fn into_dealer(self) -> Result<ArcDealer> {
        let (arcs, plan) = (self.total() as usize, self.0);
        host_memory::ensure_free(6 * arcs as u64)?;
        let mut starts = plan.sizes.clone();
        exclusive_sum(&mut starts);
        let slots = starts.iter().zip(&plan.sizes);
        Ok(ArcDealer {
            free_slots: slots.map(|(&start, size)| start..start + size).collect(),
            targets: host_memory::zeroed(arcs)?,
            owners: host_memory::zeroed(arcs)?,
            overflowed: false,
            plan,
        })
    }
}

/// The second pass, which takes the same arcs in any order.
pub struct ArcDealer {
    plan: Plan,
    free_slots: Vec<std::ops::Range<usize>>,
    targets: Vec<u32>,
    owners: Vec<u16>,
    overflowed: bool,
}

impl ArcDealer {
    pub fn add(&mut self, arcs: impl Iterator<Item = [u32; 2]>) {
        let bits = self.plan.bucket_bits;
        for [owner, entry] in arcs {
            let Some(slot) = self.free_slots[(owner >> bits) as usize].next() else {
                self.overflowed = true;
                return;
            };
            host_memory::prefetch(self.targets.as_ptr().wrapping_add(slot + 16));
            host_memory::prefetch(self.owners.as_ptr().wrapping_add(slot + 32));
            (self.targets[slot], self.owners[slot]) = (entry, (owner & ((1 << bits) - 1)) as u16);
        }
    }

    /// Sorted lists with no repeats.
    pub(crate) fn finish(self) -> Result<Csr<'static>> {
        if self.overflowed || self.free_slots.iter().any(|slots| !slots.is_empty()) {
            return Err(Error::invalid_graph("it changed while it was being read"));
        }
        self.plan.finish(self.targets, self.owners)
    }
}
