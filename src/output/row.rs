//! What a table is made of, whatever its format.

use anyhow::Result;
use bfs_host::io::Ids;
use serde::{Serialize, Serializer};
use std::ops::Range;

/// A column's type and name.
#[derive(Clone, Copy, Debug)]
pub enum Column {
    Id(&'static str),
    Integer(&'static str),
    Real(&'static str),
    /// An integer that may be [`Value::Missing`].
    OptionalInteger(&'static str),
    /// A list of ids, which may be [`Value::Missing`].
    Path(&'static str),
}

impl Column {
    pub fn name(self) -> &'static str {
        let (Self::Id(name)
        | Self::Integer(name)
        | Self::Real(name)
        | Self::OptionalInteger(name)
        | Self::Path(name)) = self;
        name
    }
}

/// One cell of a row, of its column's type. Vertices are written as their ids.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Id(u32),
    Integer(u64),
    Real(f64),
    /// Never empty.
    Path(&'a [u32]),
    Missing,
}

/// Takes one row.
pub type RowSink<'a> = &'a mut dyn FnMut(&[Value<'_>]) -> Result<()>;

/// Gives a sink the row with some index. It may be asked for a row twice.
pub(super) type RowSource<'a> = &'a (dyn Fn(usize, RowSink<'_>) -> Result<()> + Sync);

/// What each kind of file provides.
pub(super) trait Encoder {
    fn row(&mut self, values: &[Value<'_>]) -> Result<()>;

    /// Gives the bytes and errors of [`rows_one_by_one`](Self::rows_one_by_one), on all cores.
    fn rows(&mut self, count: usize, source: RowSource<'_>) -> Result<()>;

    fn rows_one_by_one(&mut self, mut rows: Range<usize>, source: RowSource<'_>) -> Result<()> {
        rows.try_for_each(|index| source(index, &mut |values| self.row(values)))
    }

    /// Writes all that is still held back, and says how many distinct ids were defused.
    fn finish(self: Box<Self>) -> Result<u32>;
}

/// The ids of some vertices, spelt only as they are written, as there may be as many as the graph
/// has. In JSON, an array of strings.
#[derive(Clone, Copy, Debug)]
pub struct Names<'a>(pub &'a Ids, pub &'a [u32]);

impl Names<'_> {
    pub fn iter(&self) -> impl Iterator<Item = String> {
        self.1.iter().map(|&vertex| self.0.name(vertex).to_string())
    }
}

impl Serialize for Names<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
