//! Reverses every arc, by a counting sort on the targets.

use super::{counters, shares};
use crate::abi::build::{Arcs, CountInArcs, ScatterInArcs};
use crate::NONE;

impl CountInArcs {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let Arcs { graph, first, len } = self.arcs;
        for index in shares::indexes(len) {
            let to = graph.targets.stream_if(index < len, first + index, NONE);
            counters::increment(self.degrees, to);
        }
    }
}

impl ScatterInArcs {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        self.arcs.for_each(|arc| {
            let place = counters::take_ticket(self.cursors, arc.to);
            if arc.to != NONE {
                self.sources.store(place, arc.from);
            }
        });
    }
}
