//! The reached vertices, each with its labels.

use crate::Result;
use crate::engine::backend::{Label, LabelColumn};
use crate::support::host_memory;
use rayon::prelude::*;

/// How many visits a thread makes at a time: enough to be worth waking it, and at most a few huge
/// pages.
const PIECE_LEN: (usize, usize) = (1 << 15, 1 << 18);

/// A reached vertex.
///
/// ```
/// use bfs_host::{Engine, Graph, Query, Searcher};
///
/// let chain = Graph::generate("chain:1000".parse()?, 1)?;
/// let mut searcher = Searcher::new(&Engine::auto(0).upload(&chain)?)?;
/// let visits = searcher.search(&Query::new(&[500]).max_depth(1))?.visits()?;
/// let nearby = visits.iter().map(|visit| (visit.vertex, visit.depth));
/// assert!(nearby.eq([(500, 0), (499, 1), (501, 1)]));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// Its number.
    pub vertex: u32,
    /// The number of edges from the nearest source.
    pub depth: u32,
    /// Its parent, if the query asked for parents.
    pub parent: Option<u32>,
    /// The source that it belongs to, if the query asked for nearest sources.
    pub nearest_source: Option<u32>,
}

/// Joins `vertices`, which are listed level after level, with the columns of their `labels`.
pub(super) fn from_columns(
    level_sizes: &[u32],
    vertices: &[u32],
    labels: &[LabelColumn],
) -> Result<Vec<Visit>> {
    let column = |wanted| labels.iter().find(|(label, _)| *label == wanted);
    let [parents, sources] =
        [Label::Parent, Label::NearestSource].map(|label| column(label).map(|(_, all)| &all[..]));
    let ends = level_sizes.iter().scan(0, |end, &size| {
        *end += size as usize;
        Some(*end)
    });
    let level_ends = host_memory::collect(level_sizes.len(), ends)?;

    let len = vertices.len();
    let mut visits = host_memory::with_capacity(len)?;
    let piece_len = (len / rayon::current_num_threads()).clamp(PIECE_LEN.0, PIECE_LEN.1);
    let pieces = visits.spare_capacity_mut()[..len].par_chunks_mut(piece_len);
    pieces.enumerate().for_each(|(number, piece)| {
        let first = number * piece_len;
        let mut depth = level_ends.partition_point(|&end| end <= first);
        for (visit, index) in piece.iter_mut().zip(first..) {
            // No level is empty.
            if index == level_ends[depth] {
                depth += 1;
            }
            visit.write(Visit {
                vertex: vertices[index],
                depth: depth as u32,
                parent: parents.map(|parents| parents[index]),
                nearest_source: sources.map(|sources| sources[index]),
            });
        }
    });
    // SAFETY: the pieces cover the first `len` elements, and each has been written whole.
    unsafe { visits.set_len(len) };
    Ok(visits)
}
