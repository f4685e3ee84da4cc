//! The order in which a search must list its vertices, worked out from checked depths.

use bfs_host::{UNREACHED, Visit};
use rayon::prelude::*;

pub struct Answer {
    pub source: u32,
    /// The depth and number of each reached vertex, ascending.
    rows: Vec<(u32, u32)>,
}

impl Answer {
    pub fn new(source: u32, depths: &[u32]) -> Self {
        let rows = depths.par_iter().copied().zip(0..depths.len() as u32);
        let mut rows: Vec<_> = rows.filter(|&(depth, _)| depth != UNREACHED).collect();
        rows.par_sort_unstable();
        Self { source, rows }
    }

    pub fn reached(&self) -> usize {
        self.rows.len()
    }

    pub fn has_levels(&self, levels: &[&[u32]]) -> bool {
        let mut rest = &self.rows[..];
        let all_match = (0..).zip(levels).all(|(depth, level)| {
            let rows = rest.split_off(..level.len());
            rows.is_some_and(|rows| matches(rows, level, |&vertex| (depth, vertex)))
        });
        all_match && rest.is_empty()
    }

    pub fn has_visits(&self, visits: &[Visit]) -> bool {
        matches(&self.rows, visits, |visit| (visit.depth, visit.vertex))
    }
}

/// On all cores, since a card that has idled for long is slow to start the next search.
fn matches<T: Sync>(
    rows: &[(u32, u32)],
    found: &[T],
    row_of: impl Fn(&T) -> (u32, u32) + Sync,
) -> bool {
    let pieces = rows.par_chunks(1 << 16).zip(found.par_chunks(1 << 16));
    rows.len() == found.len()
        && pieces.all(|(rows, found)| found.iter().map(&row_of).eq(rows.iter().copied()))
}
