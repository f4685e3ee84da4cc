//! The size limits of a graph, and checks against them.

use crate::{Error, Result};

/// The depth, parent and nearest source of a vertex that the search did not reach.
pub const UNREACHED: u32 = u32::MAX;
/// The most vertices that a graph can have.
pub const MAX_VERTICES: u32 = u32::MAX - 1024;
/// The most arcs that a graph can store. One vertex can have up to `u32::MAX` of them.
pub const MAX_ARCS: u64 = 1 << 36;

fn check(what: &'static str, count: u64, limit: u64) -> Result<()> {
    if count > limit {
        return Err(Error::TooLarge { what, count, limit });
    }
    Ok(())
}

pub(crate) fn check_vertex_count(count: u64) -> Result<u32> {
    check("vertices", count, MAX_VERTICES.into())?;
    Ok(count as u32)
}

pub(crate) fn check_arc_count(count: u64) -> Result<()> {
    check("arcs", count, MAX_ARCS)
}

pub(crate) fn check_degree(count: u64) -> Result<()> {
    check("arcs at one vertex", count, u32::MAX.into())
}

/// Refuses the first of `vertices` that is not below `vertex_count`.
pub(crate) fn check_vertices(vertices: &[u32], vertex_count: u32) -> Result<()> {
    // The maximum vectorises; the search is left for when there is something to find.
    if vertices.iter().fold(0, |max, &vertex| vertex.max(max)) < vertex_count {
        return Ok(());
    }
    let outside = vertices.iter().find(|&&vertex| vertex >= vertex_count);
    outside.map_or(Ok(()), |&vertex| {
        Err(Error::VertexOutOfRange {
            vertex,
            vertex_count,
        })
    })
}

/// Takes the lengths of two columns that are to hold edges.
pub(crate) fn check_equal_ends([sources, targets]: [u64; 2]) -> Result<()> {
    if sources != targets {
        return Err(Error::invalid_argument(format!(
            "edges need as many sources as targets, and there are {sources} and {targets}"
        )));
    }
    Ok(())
}
