//! Ids as people type and read them.

use std::fmt::{self, Display};

use unicode_normalization::UnicodeNormalization;

use super::{Id, Ids, Scheme, canonical};
use crate::{Error, Grid, Result};

impl Ids {
    /// The vertex whose id is spelt so.
    ///
    /// The exact spelling comes first. Failing that, zero-width spaces at the ends and Unicode's
    /// two forms of a name make no difference, and among integers `7.0` and `7e0` find `7`.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownId`] if there is none, or it is a blocked cell of a grid.
    pub fn vertex(&self, id: &str) -> Result<u32> {
        let found = match &self.scheme {
            Scheme::Cells(grid) => cell_vertex(grid, &canonical(id)),
            _ => (self.find_text(id.as_bytes()))
                .or_else(|| self.find_respelt(&canonical(id)))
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
        fmt::from_fn(move |f| match &self.scheme {
            _ if vertex >= self.len() => f.pad(""),
            Scheme::Cells(grid) => f.pad(&cell_name(grid, grid.cell(vertex).unwrap_or_default())),
            _ => self.get(vertex).fmt(f),
        })
    }

    /// As [`name`](Self::name), but `None` if there is no such vertex.
    pub fn checked_name(&self, vertex: u32) -> Option<impl Display + '_> {
        (vertex < self.len()).then(|| self.name(vertex))
    }

    fn find_respelt(&self, id: &str) -> Option<u32> {
        if !self.id_type().is_integer() {
            let decomposed = || self.find_text(String::from_iter(id.nfd()).as_bytes());
            return self.find_text(id.as_bytes()).or_else(decomposed);
        }
        // `007` is spelt with care.
        let digits = id.trim_start_matches(['+', '-']).as_bytes();
        let is_padded = matches!(digits, [b'0', b'0'..=b'9', ..]);
        self.find(Id::whole_number(id.as_bytes()).filter(|_| self.numeric || !is_padded)?)
    }

    fn why_absent(&self, id: &str) -> String {
        let Some(last) = self.len().checked_sub(1) else {
            return "it has no vertices".into();
        };
        let number = Id::whole_number(id.as_bytes());
        if let Some(alike) = number.and_then(|number| self.find_text(number.to_string().as_bytes()))
        {
            return format!("it has {}, which is spelt otherwise", self.name(alike));
        }
        let (count, ends) = (self.len(), [0, last].map(|vertex| self.name(vertex)));
        let [first, last] = &ends;
        match &self.scheme {
            Scheme::Consecutive { .. } => format!("its ids are {first} to {last}"),
            _ if self.id_type().is_integer() => {
                format!("its {count} ids run from {first} to {last}")
            }
            _ => {
                let [first, last] = ends.map(|name| format!("{name:.80}"));
                format!(
                    "its {count} ids, from {first:?} to {last:?}, must be spelt as they were given"
                )
            }
        }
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
            cell_name(grid, [0; 3]),
            cell_name(grid, grid.size().map(|extent| extent.saturating_sub(1))),
        )),
    }
}

/// `x,y`, or `x,y,z` on a grid of several layers.
fn cell_name(grid: &Grid, [x, y, z]: [u32; 3]) -> String {
    match dimensions(grid) {
        2 => format!("{x},{y}"),
        _ => format!("{x},{y},{z}"),
    }
}
