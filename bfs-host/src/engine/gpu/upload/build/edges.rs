//! Adjacency lists from an edge list in host memory.
//!
//! The edges are never stored on the device. They cross the bus twice, read by the kernels
//! straight from the staging buffers, so each pass overlaps its transfer.

use super::steps::{empty_tables, with_width};
use crate::engine::gpu::runtime::launch::{filled, launch, launch_on_tiles, read_one};
use crate::engine::gpu::runtime::scan::scan;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::runtime::transfer::{Chunk, Staging};
use crate::engine::gpu::upload::lists::{Lists, needs_wide_offsets};
use crate::support::limits::{check_arc_count, check_vertex_count, check_vertices};
use crate::{Direction, Result};
use bfs_kernels::build::{CountEdges, CountKeys, Edges, InsertEdges, PackKeys, TILE};
use bfs_kernels::{Array, Offsets};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

type Edge = [u32; 2];

/// The lists of `Graph::from_edges`, each in no particular order. The offsets are wide if
/// `force_wide`, or if they must be.
pub fn from_edges(
    stream: &Stream,
    vertex_count: u32,
    edges: &[Edge],
    direction: Direction,
    force_wide: bool,
) -> Result<Lists> {
    check_vertex_count(vertex_count.into())?;
    let mut passes = Passes {
        stream,
        staging: Staging::new(stream, edges.len())?,
        vertex_count,
        edges,
        direction,
    };
    let degrees = passes.count()?;
    let slots = passes.insert(&degrees)?;
    let arc_count = into_offsets(stream, &degrees)?;
    check_arc_count(arc_count)?;
    let offsets = with_width(stream, degrees, force_wide || needs_wide_offsets(arc_count))?;
    Ok(Lists::new(offsets, pack(stream, &slots, arc_count)?))
}

struct Passes<'a> {
    stream: &'a Stream,
    staging: Staging<'a, Edge>,
    vertex_count: u32,
    edges: &'a [Edge],
    direction: Direction,
}

impl Passes<'_> {
    /// Checks the ids, and gives the degree of each vertex with repeats, and then a zero.
    fn count(&mut self) -> Result<Buffer<u64>> {
        let (stream, vertex_count, direction) = (self.stream, self.vertex_count, self.direction);
        let buffer = filled(stream, vertex_count as u64 + 1, 0)?;
        let degrees = buffer.array();
        let saw_bad_id = AtomicBool::new(false);
        let copy_and_check = |to: &mut [Edge], from: &[Edge]| {
            let mut bad = false;
            for (to, &id) in to.as_flattened_mut().iter_mut().zip(from.as_flattened()) {
                *to = id;
                bad |= id >= vertex_count;
            }
            saw_bad_id.fetch_or(bad, Relaxed);
        };
        self.staging.feed(self.edges, copy_and_check, |chunk| {
            if saw_bad_id.load(Relaxed) {
                check_vertices(chunk.on_host.as_flattened(), vertex_count)?;
            }
            let edges = on_device(&chunk, direction);
            // SAFETY: the chunk's ids have been checked, and there is a degree for each.
            unsafe { launch(stream, edges.pairs.len, CountEdges { edges, degrees }) }
        })?;
        Ok(buffer)
    }

    /// Gives the slots of a set of neighbours for each vertex, and takes repeats off `degrees`.
    fn insert(&mut self, degrees: &Buffer<u64>) -> Result<Buffer<u32>> {
        let (stream, direction, degrees) = (self.stream, self.direction, degrees.array());
        let starts = Buffer::new(stream.device(), degrees.len)?;
        // SAFETY: the buffers are equally long, and dropping either waits for the copy.
        unsafe { stream.copy(starts.array(), degrees)? };
        let insertions = Offsets {
            narrow: Array::ABSENT,
            wide: starts.array(),
        };
        let (tables, slots) = empty_tables(stream, insertions, into_offsets(stream, &starts)?)?;
        self.staging
            .feed(self.edges, <[Edge]>::copy_from_slice, |chunk| {
                let edges = on_device(&chunk, direction);
                let params = InsertEdges {
                    edges,
                    tables,
                    degrees,
                };
                // SAFETY: these are the edges that were checked, and that sized the sets.
                unsafe { launch(stream, edges.pairs.len, params) }
            })?;
        Ok(slots)
    }
}

fn on_device(chunk: &Chunk<'_, Edge>, direction: Direction) -> Edges {
    Edges {
        pairs: chunk.on_device.cast(),
        undirected: (direction == Direction::Undirected).into(),
    }
}

/// Turns counts, followed by one spare element, into offsets. Gives their total.
fn into_offsets(stream: &Stream, counts: &Buffer<u64>) -> Result<u64> {
    let counts = counts.array();
    // SAFETY: the buffer is borrowed until the read has finished.
    unsafe {
        scan(stream, counts)?;
        read_one(stream, counts, counts.len - 1)
    }
}

/// The keys in `slots`, of which there are `key_count`.
fn pack(stream: &Stream, slots: &Buffer<u32>, key_count: u64) -> Result<Buffer<u32>> {
    let slots = slots.array();
    let keys = Buffer::new(stream.device(), key_count)?;
    let per_tile = Buffer::new(stream.device(), slots.len.div_ceil(TILE))?;
    let counts = per_tile.array();
    let pack_keys = PackKeys {
        slots,
        starts: counts,
        keys: keys.array(),
    };
    // SAFETY: there is a count for each tile, and room for every key.
    unsafe {
        launch_on_tiles(stream, slots.len, CountKeys { slots, counts })?;
        scan(stream, counts)?;
        launch_on_tiles(stream, slots.len, pack_keys)?;
    }
    stream.synchronize()?;
    Ok(keys)
}
