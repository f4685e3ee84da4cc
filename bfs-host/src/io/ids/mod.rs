//! The ids of a graph's vertices.

mod gatherer;
mod id;
mod interner;
mod numbering;
mod sparse;
mod table;

use std::fmt::{self, Display};

pub(super) use gatherer::Gatherer;
pub(super) use id::Id;
pub(super) use numbering::{BlockEdges, Chunks, Numbering, PendingEdges};
pub(super) use table::IdTable;

use super::fault::{Fault, Parsed, Quoted};
use crate::{Error, Grid, Result};

/// Translates between a file's ids and vertex numbers. Clones share the same memory.
///
/// Vertices are numbered from 0: integers first, ascending, then texts in byte order. Two
/// spellings are two ids, and only an integer's plain spelling counts as an integer.
///
/// ```
/// let dataset = bfs_host::io::Reader::new().read("70 007\n7 -1\n".as_bytes())?;
/// let ids = dataset.ids();
/// let names: Vec<_> = (0..4).map(|vertex| ids.name(vertex).to_string()).collect();
/// assert_eq!(names, ["-1", "7", "70", "007"]);
/// assert_eq!(ids.vertex("007")?, 3);
/// assert!(ids.vertex("07").is_err());
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone)]
pub struct Ids {
    pub(super) scheme: Scheme,
    /// Whether any spelling of an integer finds it.
    numeric: bool,
}

#[derive(Clone)]
pub(super) enum Scheme {
    /// The last is at most `u64::MAX`.
    Consecutive {
        first: u64,
        count: u32,
    },
    Table(IdTable),
    /// `x,y`, or `x,y,z` on a grid of several layers.
    Cells(Grid),
}

impl Ids {
    fn new(scheme: Scheme) -> Self {
        Self {
            scheme,
            numeric: false,
        }
    }

    pub(crate) fn consecutive(first: u64, count: u32) -> Self {
        Self::new(Scheme::Consecutive { first, count })
    }

    pub(super) fn from_table(table: IdTable) -> Self {
        if table.negative_count == 0
            && table.text_ends.is_empty()
            && let (Some(&first), Some(&last)) = (table.integers.first(), table.integers.last())
            && last - first == table.len() as u64 - 1
        {
            return Self::consecutive(first, table.len() as u32);
        }
        Self::new(Scheme::Table(table))
    }

    pub(super) fn cells(grid: Grid) -> Self {
        Self::new(Scheme::Cells(grid))
    }

    /// The vertex that has this id.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownId`] if there is none, or it is a blocked cell of a grid.
    pub fn vertex(&self, id: &str) -> Result<u32> {
        let number = self
            .numeric
            .then(|| Id::whole_number(id.as_bytes()))
            .flatten();
        let found = match &self.scheme {
            Scheme::Cells(grid) => cell_vertex(grid, id),
            _ => self
                .find(number.unwrap_or(Id::spelt(id.as_bytes())))
                .ok_or_else(|| self.why_absent(id)),
        };
        found.map_err(|reason| Error::UnknownId {
            id: id.to_owned(),
            reason,
        })
    }

    /// The id of `vertex`, as the file spelt it; empty if there is no such vertex. It may hold any
    /// character, so escape it before it goes to a terminal.
    pub fn name(&self, vertex: u32) -> impl Display + '_ {
        match &self.scheme {
            _ if vertex >= self.len() => Name::Id(Id::Text(b"")),
            Scheme::Consecutive { first, .. } => Name::Id(Id::Unsigned(first + u64::from(vertex))),
            Scheme::Table(table) => Name::Id(table.get(vertex as usize)),
            Scheme::Cells(grid) => {
                Name::Cell(grid.cell(vertex).unwrap_or_default(), dimensions(grid))
            }
        }
    }

    /// As [`name`](Self::name), but `None` if there is no such vertex.
    pub fn checked_name(&self, vertex: u32) -> Option<impl Display + '_> {
        (vertex < self.len()).then(|| self.name(vertex))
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

    pub(super) fn find(&self, id: Id) -> Option<u32> {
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

    /// For a caller who said that the ids are numbers.
    pub(super) fn into_numeric(self) -> Parsed<Self> {
        let last = self.len().checked_sub(1);
        let last = last.map_or("0".into(), |last| self.name(last).to_string());
        if let Id::Text(text) = Id::spelt(last.as_bytes()) {
            return Err(Fault::expected(
                "only integers for --numeric-ids",
                Some(text),
            ));
        }
        Ok(Self {
            numeric: true,
            ..self
        })
    }

    /// A warning of two ids that may be meant as one.
    pub(super) fn look_alike(&self) -> Option<String> {
        let Scheme::Table(table) = &self.scheme else {
            return None;
        };
        let spelling = |id: &[u8]| {
            // `007` is spelt with care.
            if id[0].is_ascii_digit() && !id.iter().all(u8::is_ascii_digit) {
                table.find(Id::whole_number(id)?)?;
                return Some("its spelling of the number, which --numeric-ids would ignore");
            }
            None
        };
        let spacing = |id: &[u8]| {
            let text = str::from_utf8(id).ok().filter(|id| id.contains('\u{a0}'))?;
            table.find(Id::Text(text.replace('\u{a0}', " ").as_bytes()))?;
            Some("its no-break spaces")
        };
        (table.integers.len()..table.len()).find_map(|index| {
            let Id::Text(id @ [_, ..]) = table.get(index) else {
                return None;
            };
            let how = spelling(id).or_else(|| spacing(id))?;
            let id = Quoted(id);
            Some(format!(
                "{id} and another id are two vertices, though it differs only in {how}"
            ))
        })
    }

    fn why_absent(&self, id: &str) -> String {
        match Id::whole_number(id.as_bytes()).and_then(|number| self.find(number)) {
            Some(vertex) => format!(
                "it has {}, which --numeric-ids would take for the same",
                self.name(vertex)
            ),
            None => self.describe(),
        }
    }

    fn describe(&self) -> String {
        let Some(last) = self.len().checked_sub(1) else {
            return "it has no vertices".into();
        };
        let (first, last) = (self.name(0).to_string(), self.name(last).to_string());
        match &self.scheme {
            Scheme::Consecutive { .. } => format!("its ids are {first} to {last}"),
            _ => {
                let is_respelt =
                    |id: &[u8]| Id::whole_number(id).is_some_and(|n| n != Id::spelt(id));
                let remedy = match is_respelt(last.as_bytes()) {
                    true => ", unless --numeric-ids is given",
                    false => "",
                };
                let [first, last] = [&first, &last].map(|id| Quoted(id.as_bytes()));
                format!(
                    "its {} ids, from {first} to {last}, must be spelt as in the file{remedy}",
                    self.len()
                )
            }
        }
    }
}

impl fmt::Debug for Ids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ids")
            .field("count", &self.len())
            .finish_non_exhaustive()
    }
}

fn dimensions(grid: &Grid) -> usize {
    if grid.size()[2] == 1 { 2 } else { 3 }
}

fn cell_vertex(grid: &Grid, id: &str) -> std::result::Result<u32, String> {
    let dimensions = dimensions(grid);
    let coordinates: Option<Vec<u32>> =
        id.split(',').map(|part| part.trim().parse().ok()).collect();
    let mut cell = [0; 3];
    let well_formed = coordinates.filter(|coordinates| coordinates.len() == dimensions);
    let vertex = well_formed.and_then(|coordinates| {
        cell[..dimensions].copy_from_slice(&coordinates);
        grid.vertex(cell)
    });
    match vertex {
        Some(vertex) if grid.is_open(cell) => Ok(vertex),
        Some(_) => Err("that cell is blocked".into()),
        None => Err(format!(
            "its cells are spelt {}, from {} to {}",
            &"x,y,z"[..2 * dimensions - 1],
            Name::Cell([0; 3], dimensions),
            Name::Cell(
                grid.size().map(|extent| extent.saturating_sub(1)),
                dimensions
            ),
        )),
    }
}

enum Name<'a> {
    Id(Id<'a>),
    /// Coordinates, and how many of them are shown.
    Cell([u32; 3], usize),
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Cell([x, y, _], 2) => f.pad(&format!("{x},{y}")),
            Self::Cell([x, y, z], _) => f.pad(&format!("{x},{y},{z}")),
        }
    }
}
