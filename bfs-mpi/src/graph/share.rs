//! Reads one rank's share of a graph's edges, a bounded batch at a time.

use super::Input;
use crate::world::World;
use anyhow::{Result, ensure};
use bfs_host::internals::{EdgeDraws, GbfsFile, arc_imbalance};
use bfs_host::{Direction, Graph};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

/// The edges of a batch: 2 MiB, of which routing makes a few copies.
const BATCH_EDGES: usize = 1 << 18;
/// The vertices whose lists a rank takes in a row.
const WINDOW_VERTICES: usize = 1 << 16;

pub type Sink<'s> = &'s mut dyn FnMut(&[[u32; 2]]) -> Result<()>;

/// Edges that can be read again and again. Each is in the share of exactly one rank.
pub trait EdgeShare {
    /// Gives `sink` this rank's batches. It is not collective.
    fn read(&mut self, world: &World, sink: Sink<'_>) -> Result<()>;

    /// Calls a collective `round` equally often on all ranks: with each batch, then with none.
    fn in_rounds(&mut self, world: &World, round: Sink<'_>) -> Result<()> {
        self.read(world, &mut |edges| {
            world.any(true).and_then(|_| round(edges))
        })?;
        while world.any(false)? {
            round(&[])?;
        }
        Ok(())
    }
}

impl EdgeShare for Vec<[u32; 2]> {
    fn read(&mut self, _: &World, sink: Sink<'_>) -> Result<()> {
        self.chunks(BATCH_EDGES).try_for_each(sink)
    }
}

impl EdgeShare for EdgeDraws {
    fn read(&mut self, world: &World, sink: Sink<'_>) -> Result<()> {
        // In a geometric graph, one draw is several edges.
        let edges_per_draw = (self.generator.expected_arcs() / 2 / self.count().max(1)).max(1);
        let most = BATCH_EDGES.div_ceil(edges_per_draw as usize);
        own_ranges(world, self.count(), most).try_for_each(|draws| sink(&self.to_vec(draws)?))
    }
}

impl EdgeShare for Input {
    fn read(&mut self, world: &World, sink: Sink<'_>) -> Result<()> {
        match self {
            Self::Generated(draws) => draws.read(world, sink),
            Self::File(file) => read_file(file, world, sink),
            Self::Grid(grid) => read_grid(grid.graph(), world, sink),
        }
    }
}

impl Input {
    /// Fails if a file says that it is undirected, and lists an edge at only one end.
    pub fn check_symmetry(&mut self, world: &World, name: &str) -> Result<()> {
        if !matches!(self, Self::File(file) if file.direction() == Direction::Undirected) {
            return Ok(());
        }
        let [key] = world.sum([RandomState::new().hash_one(0)])?;
        let mut imbalance = 0;
        self.in_rounds(world, &mut |arcs| {
            let weights = arcs.iter().map(|&[from, to]| arc_imbalance(key, from, to));
            imbalance = weights.fold(imbalance, u64::wrapping_add);
            Ok(())
        })?;
        ensure!(
            world.sum([imbalance])? == [0],
            "{name}: the .gbfs file is damaged: it is undirected, but lists an edge at only one end; \
             convert or copy it again"
        );
        Ok(())
    }
}

/// This rank's turns, as all ranks take ranges of up to `most` from `0..count`.
fn own_ranges(world: &World, count: u64, most: usize) -> impl Iterator<Item = Range<u64>> + use<> {
    let len = count.div_ceil(world.size().into()).clamp(1, most as u64);
    let starts =
        (len * u64::from(world.rank())..count).step_by(len as usize * world.size() as usize);
    starts.map(move |start| start..count.min(start + len))
}

fn own_windows(world: &World, vertex_count: u32) -> impl Iterator<Item = Range<u32>> + use<> {
    own_ranges(world, vertex_count.into(), WINDOW_VERTICES)
        .map(|range| range.start as u32..range.end as u32)
}

fn read_file(file: &mut GbfsFile, world: &World, sink: Sink<'_>) -> Result<()> {
    for window in own_windows(world, file.vertex_count()) {
        let offsets = file.offsets(window.clone())?;
        let mut first = window.start;
        while first < window.end {
            // As many lists as make a batch, and at least one.
            let ahead = &offsets[(first - window.start) as usize..];
            let fitting = ahead[1..].partition_point(|end| end - ahead[0] <= BATCH_EDGES as u64);
            let vertices = first..first + fitting.max(1) as u32;
            first = vertices.end;
            let lists = file.lists(vertices.clone())?;
            let bounds = lists.offsets.windows(2);
            let arcs = vertices.zip(bounds).flat_map(|(from, ends)| {
                let list = &lists.targets[ends[0] as usize..ends[1] as usize];
                list.iter().map(move |&to| [from, to])
            });
            in_batches(arcs, sink)?;
        }
    }
    Ok(())
}

fn read_grid(grid: &Graph<'_>, world: &World, sink: Sink<'_>) -> Result<()> {
    let cells = own_windows(world, grid.vertex_count()).flatten();
    let arcs = cells.flat_map(|from| grid.neighbors(from).map(move |to| [from, to]));
    in_batches(arcs, sink)
}

fn in_batches(mut arcs: impl Iterator<Item = [u32; 2]>, sink: Sink<'_>) -> Result<()> {
    let mut batch = Vec::new();
    loop {
        batch.extend(arcs.by_ref().take(BATCH_EDGES));
        if batch.is_empty() {
            return Ok(());
        }
        sink(&batch)?;
        batch.clear();
    }
}
