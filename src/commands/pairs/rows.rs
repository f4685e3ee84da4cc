//! The rows of `pairs`. Those for a table are held back, so that all cores can encode them.

use crate::output::{Column, Names, RowSink, Table, Value};
use anyhow::Result;
use bfs_host::Distance;
use bfs_host::io::Ids;
use std::ops::Range;

/// The most rows and ids of paths, together, that are held back.
const MAX_HELD: usize = 1 << 20;

pub fn columns(has_paths: bool) -> &'static [Column] {
    const COLUMNS: &[Column] = &[
        Column::Id("source"),
        Column::Id("target"),
        Column::OptionalInteger("depth"),
        Column::Path("path"),
    ];
    &COLUMNS[..COLUMNS.len() - usize::from(!has_paths)]
}

/// Spells a pair's result as a row of the [`columns`].
#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub ids: &'a Ids,
    pub has_paths: bool,
}

impl Speller<'_> {
    /// `path` is empty if there is none.
    pub fn row(
        self,
        ends: [u32; 2],
        depth: Option<u32>,
        path: &[u32],
        sink: RowSink<'_>,
    ) -> Result<()> {
        let ids = self.ids;
        let [source, target] = ends.map(|end| ids.name(end));
        let row = [
            Value::Id(&source),
            Value::Id(&target),
            depth.map_or(Value::Missing, |depth| Value::Integer(depth.into())),
            match path {
                [] => Value::Missing,
                vertices => Value::Path(Names { ids, vertices }),
            },
        ];
        sink(&row[..columns(self.has_paths).len()])
    }
}

pub struct PairTable<'a> {
    table: Table,
    speller: Speller<'a>,
    /// The ends, the depth and the place in `paths`.
    held: Vec<([u32; 2], Option<u32>, Range<usize>)>,
    paths: Vec<u32>,
    written: usize,
}

impl<'a> PairTable<'a> {
    pub fn new(table: Table, speller: Speller<'a>) -> Self {
        Self {
            table,
            speller,
            held: Vec::new(),
            paths: Vec::new(),
            written: 0,
        }
    }

    pub fn add(&mut self, distance: &Distance<'_>) -> Result<()> {
        let (ends, start) = ([distance.source(), distance.target()], self.paths.len());
        self.paths.extend(distance.path().unwrap_or_default());
        (self.held).push((ends, distance.depth(), start..self.paths.len()));
        // No more is held than has been written, so the first rows reach a pipe soon.
        if self.held.len() + self.paths.len() >= self.written.min(MAX_HELD) {
            self.write_held()?;
        }
        Ok(())
    }

    /// Completes the file and puts it in place.
    pub fn finish(mut self) -> Result<()> {
        self.write_held()?;
        self.table.finish()
    }

    fn write_held(&mut self) -> Result<()> {
        let (speller, held, paths) = (self.speller, &self.held, &self.paths);
        self.table.rows(held.len(), |index, sink| {
            let (ends, depth, path) = held[index].clone();
            speller.row(ends, depth, &paths[path], sink)
        })?;
        self.written += held.len();
        self.held.clear();
        self.paths.clear();
        Ok(())
    }
}
