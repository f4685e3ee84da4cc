//! Checks a caller's CSR where it lies, with the rules and the errors of the host's check.

use crate::engine::gpu::runtime::launch::{filled, launch, launch_on_arcs, read_one};
use crate::engine::gpu::runtime::stream::Stream;
use crate::engine::gpu::upload::lists::Lists;
use crate::graph::check::{check_list, check_offset_ends};
use crate::support::limits::{check_arc_count, check_vertex_count, check_vertices};
use crate::{Direction, Graph, Result};
use bfs_kernels::Array;
use bfs_kernels::build::{CheckOffsets, CheckTargets, SumAsymmetry};
use std::hash::{BuildHasher, RandomState};

/// Refuses `lists` unless they are a graph. Whatever they hold, nothing is read outside them:
/// each step relies only on what those before it have checked.
pub fn validate(stream: &Stream, lists: &Lists, direction: Direction) -> Result<()> {
    check_vertex_count(lists.vertex_count().into())?;
    check_arc_count(lists.arc_count())?;
    check_offsets(stream, lists)?;
    check_targets(stream, lists)?;
    if direction == Direction::Undirected && !arcs_cancel_out(stream, lists)? {
        // The host names an arc with no reverse. There is none if the sides only differ in their repeats.
        let csr = lists.download(stream)?;
        Graph::from_storage(csr.offsets, csr.targets, direction)?;
    }
    Ok(())
}

/// What the kernels that `start` launches leave in a word that began with every byte `byte`.
fn reduce(stream: &Stream, byte: u8, start: impl FnOnce(Array<u64>) -> Result<()>) -> Result<u64> {
    let word = filled(stream, 1, byte)?;
    start(word.array())?;
    // SAFETY: the buffer outlives the read.
    unsafe { read_one(stream, word.array(), 0) }
}

pub(super) fn check_offsets(stream: &Stream, lists: &Lists) -> Result<()> {
    let (offsets, arcs) = (lists.csr().offsets, lists.arc_count());
    let vertex_count = lists.vertex_count().into();
    let offset = |index| lists.offset(stream, index);
    check_offset_ends(offset(0)?, offset(vertex_count)?, arcs)?;
    let vertex = reduce(stream, 0xff, |first_fault| {
        let params = CheckOffsets {
            offsets,
            vertex_count,
            first_fault,
        };
        // SAFETY: there is one more offset than there are vertices.
        unsafe { launch(stream, vertex_count, params) }
    })?;
    match vertex {
        u64::MAX => Ok(()),
        _ => check_list(vertex, offset(vertex)?, offset(vertex + 1)?, arcs),
    }
}

fn check_targets(stream: &Stream, lists: &Lists) -> Result<()> {
    let fault = reduce(stream, 0, |highest_fault| {
        let params = CheckTargets {
            targets: lists.csr().targets,
            vertex_count: lists.vertex_count().into(),
            highest_fault,
        };
        // SAFETY: `lists` keeps its targets alive.
        unsafe { launch(stream, lists.arc_count(), params) }
    })?;
    let highest = fault.checked_sub(1).map(|target| target as u32);
    check_vertices(highest.as_slice(), lists.vertex_count())
}

/// Whether each arc is listed as often as its reverse, but for a chance of about 2^-64.
fn arcs_cancel_out(stream: &Stream, lists: &Lists) -> Result<bool> {
    let salt = RandomState::new().hash_one(());
    // SAFETY: the offsets have been checked.
    let sum = reduce(stream, 0, |sum| unsafe {
        launch_on_arcs(stream, lists.csr(), |arcs| SumAsymmetry { arcs, salt, sum })
    })?;
    Ok(sum == 0)
}
