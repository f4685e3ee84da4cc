//! Edges in the caller's own ids, in host or device memory.

use super::device_memory::DeviceColumn;
use crate::support::limits::check_equal_ends;
use crate::{Column, Direction, IdType, Result};

/// Two columns of ids for [`Engine::build`](crate::Engine::build), with an edge from each source to
/// the target in the same row.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Edges<'a> {
    pub(crate) ends: Ends<'a>,
    pub(crate) vertices: Column<'a>,
    pub(crate) direction: Direction,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Ends<'a> {
    Host([Column<'a>; 2]),
    Device([DeviceColumn; 2]),
    /// A file's rows, in which each source is followed by its target.
    #[cfg_attr(not(feature = "formats"), allow(dead_code))]
    Rows(Column<'a>),
}

impl<'a> Edges<'a> {
    /// Columns of integers or text in host memory.
    pub fn new(
        sources: impl Into<Column<'a>>,
        targets: impl Into<Column<'a>>,
        direction: Direction,
    ) -> Self {
        Self::of(Ends::Host([sources.into(), targets.into()]), direction)
    }

    /// Columns of integers that are already on the device. They are only read.
    ///
    /// # Safety
    ///
    /// The columns must have the stated lengths, and belong to the primary context of the GPU that
    /// builds them. All writes to them must have finished, and they must stay allocated and
    /// unchanged for as long as the result is used.
    pub unsafe fn on_device(
        sources: DeviceColumn,
        targets: DeviceColumn,
        direction: Direction,
    ) -> Self {
        Self::of(Ends::Device([sources, targets]), direction)
    }

    pub(crate) fn of(ends: Ends<'a>, direction: Direction) -> Self {
        Self {
            ends,
            vertices: Column::Chunks(&[]),
            direction,
        }
    }

    /// More ids, which become vertices even if they have no edge.
    pub fn vertices(mut self, ids: impl Into<Column<'a>>) -> Self {
        self.vertices = ids.into();
        self
    }

    /// Checks the columns' shapes, and gives the type that holds all their ids.
    pub(crate) fn check(&self) -> Result<IdType> {
        let (lengths, [sources, targets]) = match self.ends {
            Ends::Host(ends) => (ends.map(|end| end.len() as u64), ends),
            Ends::Rows(rows) => ([rows.len() as u64 / 2; 2], [rows; 2]),
            Ends::Device([from, to]) => ([from.len, to.len], [from.check()?, to.check()?]),
        };
        check_equal_ends(lengths)?;
        let id_type = Column::Chunks(&[sources, targets, self.vertices]).id_type()?;
        Ok(id_type.unwrap_or(IdType::Signed(64)))
    }
}
