//! `--stats`: what a run cost in messages and memory.

use crate::layout::Shape;
use crate::machine;
use crate::search::Effort;
use crate::world::World;
use anyhow::Result;
use gpubfs::args::SummaryStyle;
use gpubfs::output::json::Merged;
use gpubfs::report::units::{Bytes, Count, counted};
use gpubfs::report::{Report, RunAnswer};
use gpubfs::terminal::{field, line};
use serde::Serialize;
use std::collections::BTreeMap;

/// The fields are the keys of the JSON. Bytes are those sent by all ranks to others.
#[derive(Debug, Serialize)]
pub struct Stats {
    rows: u32,
    columns: u32,
    bottom_up_levels: u32,
    load_bytes: u64,
    frontier_bytes: u64,
    parent_bytes: u64,
    largest_block_arcs: u64,
    largest_peak_bytes: u64,
}

impl Stats {
    /// Totals this rank's figures with those of the others.
    pub fn collect(
        world: &World,
        load_bytes: u64,
        block_arcs: u64,
        effort: Effort,
    ) -> Result<Self> {
        let Shape { rows, columns } = Shape::of(world.size());
        let [load_bytes, frontier_bytes, parent_bytes] =
            world.sum([load_bytes, effort.frontier_bytes, effort.parent_bytes])?;
        Ok(Self {
            rows,
            columns,
            bottom_up_levels: effort.bottom_up_levels,
            load_bytes,
            frontier_bytes,
            parent_bytes,
            largest_block_arcs: world.max(block_arcs)?,
            largest_peak_bytes: world.max(machine::peak_bytes())?,
        })
    }

    /// Prints the summary of a run, and these figures with it.
    pub fn print_with(&self, answer: &RunAnswer<'_>, report: &Report) -> Result<()> {
        if report.style != SummaryStyle::Text {
            let (first, second) = (answer, BTreeMap::from([("mpi", self)]));
            return report.print(Merged { first, second }, &[]);
        }
        answer.print(report)?;
        line("")?;
        let (rows, columns, arcs) = (self.rows, self.columns, Count(self.largest_block_arcs));
        let [load, frontiers, parents] =
            [self.load_bytes, self.frontier_bytes, self.parent_bytes].map(Bytes);
        let ranks = format!("{rows} x {columns}, with at most {arcs} arcs in a block");
        let levels = counted(self.bottom_up_levels, "level", "levels");
        let exchanged = format!("load {load}, frontiers {frontiers}, parents {parents}");
        let peak = Bytes(self.largest_peak_bytes);
        field("ranks", ranks)?;
        field("bottom-up", levels)?;
        field("exchanged", exchanged)?;
        field("memory", format_args!("at most {peak} on a rank"))
    }
}
