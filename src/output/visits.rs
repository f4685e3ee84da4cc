//! The table of a search's result: a row for each vertex.

use super::{Column, IdType, RowSink, Table, TableFile, TableFormat, Value};
use crate::exit::usage;
use anyhow::Result;
use bfs_host::UNREACHED;
use bfs_host::io::Ids;

/// The depth that Graphalytics gives to an unreached vertex.
const GRAPHALYTICS_UNREACHED: u64 = i64::MAX as u64;

/// A vertex, its depth, its parent and its source. The last two are present if their columns are.
pub type VisitRow = (u32, u32, Option<u32>, Option<u32>);

/// Writes `vertex,depth[,parent][,source]`.
pub struct VisitTable {
    table: Table,
    format: TableFormat,
}

impl VisitTable {
    /// Opens the table, with the optional columns that are wanted.
    pub fn create(file: TableFile<'_>, parents: bool, nearest_sources: bool) -> Result<Self> {
        let format = file.format;
        let mut columns = vec![Column::Id("vertex"), Column::Integer("depth")];
        columns.extend(parents.then_some(Column::Id("parent")));
        columns.extend(nearest_sources.then_some(Column::Id("source")));
        if format == TableFormat::Graphalytics && columns.len() > 2 {
            return Err(usage(
                "the Graphalytics format holds only depths, not --parents or --nearest-source",
            ));
        }
        let table = Table::create(file, &columns)?;
        Ok(Self { table, format })
    }

    /// As [`Table::with_ids`].
    pub fn with_ids(self, id_type: IdType) -> Self {
        let table = self.table.with_ids(id_type);
        Self { table, ..self }
    }

    /// Whether the format lists every vertex, in order, and not only the reached ones.
    pub fn lists_every_vertex(&self) -> bool {
        self.format == TableFormat::Graphalytics
    }

    /// Adds the vertices that `visit` gives for the indexes below `count`. They must have been
    /// reached, unless the format [lists every vertex](Self::lists_every_vertex).
    pub fn rows(
        &mut self,
        ids: &Ids,
        count: usize,
        visit: impl Fn(usize) -> VisitRow + Sync,
    ) -> Result<()> {
        let row = |index, sink: RowSink<'_>| {
            let (vertex, depth, parent, source) = visit(index);
            let depth = match depth {
                UNREACHED => GRAPHALYTICS_UNREACHED,
                depth => depth.into(),
            };
            let name = |vertex| ids.name(vertex);
            let (vertex, depth) = (Value::Id(&name(vertex)), Value::Integer(depth));
            match (&parent.map(name), &source.map(name)) {
                (None, None) => sink(&[vertex, depth]),
                (Some(id), None) | (None, Some(id)) => sink(&[vertex, depth, Value::Id(id)]),
                (Some(parent), Some(source)) => {
                    sink(&[vertex, depth, Value::Id(parent), Value::Id(source)])
                }
            }
        };
        self.table.rows(count, row)
    }

    pub fn is_terminal(&self) -> bool {
        self.table.is_terminal()
    }

    pub fn is_file(&self) -> bool {
        self.table.is_file()
    }

    /// Completes the file and puts it in place.
    pub fn finish(self) -> Result<()> {
        self.table.finish()
    }
}
