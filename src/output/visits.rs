//! The table of a search's result: a row for each vertex.

use super::row::{Column, Value};
use super::table::Table;
use anyhow::Result;
use bfs_host::UNREACHED;

/// The depth that Graphalytics gives to an unreached vertex.
const GRAPHALYTICS_UNREACHED: u64 = i64::MAX as u64;

/// `vertex,depth[,parent][,source]`.
pub fn visit_columns(parents: bool, nearest_sources: bool) -> Vec<Column> {
    let mut columns = vec![Column::Id("vertex"), Column::Integer("depth")];
    columns.extend(parents.then_some(Column::Id("parent")));
    columns.extend(nearest_sources.then_some(Column::Id("source")));
    columns
}

impl Table {
    /// Adds `count` rows of [`visit_columns`]. For an index, `visit` gives a vertex, its depth, and
    /// its parent and its source if they have columns. Only Graphalytics lists unreached vertices.
    pub fn visits(
        &mut self,
        count: usize,
        visit: impl Fn(usize) -> (u32, u32, Option<u32>, Option<u32>) + Sync,
    ) -> Result<()> {
        self.rows(count, |index, sink| {
            let (vertex, depth, parent, source) = visit(index);
            let depth = Value::Integer(match depth {
                UNREACHED => GRAPHALYTICS_UNREACHED,
                depth => depth.into(),
            });
            let (mut row, mut length) = ([Value::Id(vertex), depth, depth, depth], 2);
            for label in parent.into_iter().chain(source) {
                row[length] = Value::Id(label);
                length += 1;
            }
            sink(&row[..length])
        })
    }
}
