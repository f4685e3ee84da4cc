//! The ids of a graph's vertices: numbering them, and translating both ways.

mod column;
mod id;
mod id_type;
mod integers;
mod interner;
mod numbering;
mod sparse;
mod spelling;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt;

use rayon::prelude::*;

pub use column::Column;
pub(crate) use id::{Id, canonical};
pub use id_type::IdType;
#[cfg(feature = "formats")]
pub(crate) use integers::number_in_place;
pub(crate) use interner::Interner;
pub(crate) use numbering::NumberedEdges;
pub(crate) use table::IdTable;

use crate::support::host_memory;
use crate::support::limits::check_vertices;
use crate::{Error, Grid, Result, UNREACHED};

/// The least look-ups that are worth a thread.
const LOOKUPS: usize = 1 << 10;

/// Translates between ids and vertex numbers. Clones share the same memory.
///
/// Vertices are numbered from 0 in the ascending order of their ids, and text is in byte order. In
/// a file, the ids that are an integer's plain spelling come first, in the order of their values.
///
/// ```
/// use bfs_host::{IdType, Ids, UNREACHED};
///
/// let (ids, _) = Ids::number(&[(&["70", "007", "8"]).into()])?;
/// assert_eq!(ids.id_type(), IdType::Text);
/// assert_eq!(ids.vertex("007")?, 0);
/// assert_eq!(ids.name(2).to_string(), "8");
/// assert_eq!(ids.vertices(&["70", "7"])?, [1, UNREACHED]);
/// assert_eq!(ids.vertex_of_integer(70), None);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone)]
pub struct Ids {
    pub(crate) scheme: Scheme,
    declared: Option<IdType>,
    /// Whether any spelling of an integer finds it.
    pub(crate) numeric: bool,
}

#[derive(Clone)]
pub(crate) enum Scheme {
    /// The last is at most `u64::MAX`.
    Consecutive {
        first: u64,
        count: u32,
    },
    Table(IdTable),
    /// `x,y`, or `x,y,z` on a grid of several layers.
    #[cfg_attr(not(feature = "formats"), allow(dead_code))]
    Cells(Grid),
}

impl Ids {
    pub(crate) fn new(scheme: Scheme) -> Self {
        Self {
            scheme,
            declared: None,
            numeric: false,
        }
    }

    /// The numbers from 0, for a graph whose vertices have no other ids.
    pub fn range(count: u32) -> Self {
        Self::consecutive(0, count)
    }

    pub(crate) fn consecutive(first: u64, count: u32) -> Self {
        Self::new(Scheme::Consecutive { first, count })
    }

    /// Distinct integers in ascending order, in two's complement if they are signed.
    pub(crate) fn from_ascending(integers: Vec<u64>, are_signed: bool) -> Self {
        let negative_count = integers.partition_point(|&id| are_signed && (id as i64) < 0);
        Self::from_table(IdTable::of_integers(integers, negative_count))
    }

    pub(crate) fn from_table(table: IdTable) -> Self {
        if table.negative_count == 0
            && table.text_ends.is_empty()
            && let (Some(&first), Some(&last)) = (table.integers.first(), table.integers.last())
            && last - first == table.len() as u64 - 1
        {
            return Self::consecutive(first, table.len() as u32);
        }
        Self::new(Scheme::Table(table))
    }

    #[cfg(feature = "formats")]
    pub(crate) fn cells(grid: Grid) -> Self {
        Self::new(Scheme::Cells(grid))
    }

    /// With the type that their columns had, which holds them all. 128 bits are kept only if needed.
    pub(crate) fn declared(self, id_type: IdType) -> Self {
        let declared = Some(match id_type {
            IdType::Signed(128) => self.apparent_type(),
            _ => id_type,
        });
        Self { declared, ..self }
    }

    /// Whether the graph has no vertices.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of ids, which is the graph's number of vertices.
    pub fn len(&self) -> u32 {
        match &self.scheme {
            Scheme::Consecutive { count, .. } => *count,
            Scheme::Table(table) => table.len() as u32,
            Scheme::Cells(grid) => grid.cell_count(),
        }
    }

    /// The type that was stated for the ids, by their columns, by a Parquet file, or by a caller
    /// who said that they are numbers. Text files and `.gbfs` state none.
    pub fn declared_type(&self) -> Option<IdType> {
        (self.declared).or_else(|| self.numeric.then(|| self.apparent_type()))
    }

    /// The declared type. Without one, the ids are integers of 64 bits if all are plainly spelt so.
    pub fn id_type(&self) -> IdType {
        self.declared.unwrap_or_else(|| self.apparent_type())
    }

    fn apparent_type(&self) -> IdType {
        let last = match self.len().checked_sub(1) {
            _ if matches!(self.scheme, Scheme::Cells(_)) => return IdType::Cell,
            None => return IdType::Signed(64),
            Some(last) => last,
        };
        // Integers come first and ascend, so the two ends tell what lies between.
        match (self.get(0), self.get(last)) {
            (_, Id::Text(_)) => IdType::Text,
            (Id::Negative(_), Id::Unsigned(highest)) if highest >> 63 != 0 => IdType::Signed(128),
            (_, Id::Unsigned(highest)) if highest >> 63 != 0 => IdType::Unsigned(64),
            _ => IdType::Signed(64),
        }
    }

    /// The id of `vertex`. `None` if there is no such vertex, or the ids are not integers.
    pub fn integer(&self, vertex: u32) -> Option<i128> {
        (vertex < self.len() && self.id_type().is_integer()).then(|| self.get(vertex).integer())?
    }

    /// The id of `vertex`, as the bytes that were given. `None` if there is no such vertex, or the
    /// ids are not text.
    pub fn text(&self, vertex: u32) -> Option<Cow<'_, [u8]>> {
        (vertex < self.len() && self.id_type() == IdType::Text).then(|| match self.get(vertex) {
            Id::Text(text) => text.into(),
            integer => integer.to_string().into_bytes().into(),
        })
    }

    /// The id of each of the `vertices`, on all cores.
    ///
    /// # Errors
    ///
    /// If a vertex is out of range, `T` cannot hold an id, or memory runs out.
    pub fn integers<T>(&self, vertices: &[u32]) -> Result<Vec<T>>
    where
        T: TryFrom<i128> + Default + Send,
    {
        let id_type = self.id_type();
        let integer = |vertex| {
            check_vertices(&[vertex], self.len())?;
            let id = id_type.is_integer().then(|| self.get(vertex).integer());
            (id.flatten().and_then(|id| id.try_into().ok())).ok_or_else(|| {
                let wanted = std::any::type_name::<T>();
                Error::invalid_argument(format!("ids of type {id_type} do not fit {wanted}"))
            })
        };
        let mut ids = host_memory::with_capacity(vertices.len())?;
        ids.par_extend((vertices.par_iter().with_min_len(LOOKUPS)).map(|_| T::default()));
        (ids.par_iter_mut().zip(vertices).with_min_len(LOOKUPS))
            .try_for_each(|(id, &vertex)| integer(vertex).map(|found| *id = found))?;
        Ok(ids)
    }

    /// The vertex that has this integer for its id. Text is never an integer.
    pub fn vertex_of_integer(&self, id: impl Into<i128>) -> Option<u32> {
        self.find_typed(Id::of_integer(id.into())?, self.id_type())
    }

    /// The vertex of each row, or [`UNREACHED`] where there is none, on all cores. Text must be
    /// exactly an id, and is never an integer.
    ///
    /// # Errors
    ///
    /// If the column's offsets are out of order or range, or memory runs out.
    pub fn vertices<'a>(&self, ids: impl Into<Column<'a>>) -> Result<Vec<u32>> {
        let (column, id_type) = (ids.into(), self.id_type());
        let mut vertices = host_memory::zeroed(column.len())?;
        (column.pieces(LOOKUPS, &mut vertices)?.into_par_iter()).for_each(|(piece, vertices)| {
            for (row, vertex) in vertices.iter_mut().enumerate() {
                *vertex = (self.find_typed(piece.get(row), id_type)).unwrap_or(UNREACHED);
            }
        });
        Ok(vertices)
    }

    /// The id of a vertex, as it is stored: a file's text that spells an integer is that integer.
    /// A cell's is its vertex number.
    #[inline]
    pub(crate) fn get(&self, vertex: u32) -> Id<'_> {
        match &self.scheme {
            Scheme::Consecutive { first, .. } => Id::Unsigned(first + u64::from(vertex)),
            Scheme::Table(table) => table.get(vertex as usize),
            Scheme::Cells(_) => Id::Unsigned(vertex.into()),
        }
    }

    /// The inverse of [`get`](Self::get), but that it finds no cell.
    pub(crate) fn find(&self, id: Id) -> Option<u32> {
        match (&self.scheme, id) {
            (&Scheme::Consecutive { first, count }, Id::Unsigned(value)) => {
                u32::try_from(value.checked_sub(first)?)
                    .ok()
                    .filter(|&vertex| vertex < count)
            }
            (Scheme::Table(table), _) => table.find(id).map(|index| index as u32),
            _ => None,
        }
    }

    fn find_typed(&self, id: Id, id_type: IdType) -> Option<u32> {
        match id {
            Id::Text(text) => (id_type == IdType::Text).then(|| self.find_text(text))?,
            _ => id_type.is_integer().then(|| self.find(id))?,
        }
    }

    /// A file stores `7` as an integer, and a column of text as text.
    fn find_text(&self, text: &[u8]) -> Option<u32> {
        let integer = Some(Id::spelt(text)).filter(|id| id.integer().is_some());
        (integer.and_then(|id| self.find(id))).or_else(|| self.find(Id::Text(text)))
    }
}

impl fmt::Debug for Ids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ids")
            .field("count", &self.len())
            .field("type", &self.id_type())
            .finish_non_exhaustive()
    }
}
