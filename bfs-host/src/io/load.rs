//! One read of one file: what a parser is told, and how it turns its edges into a dataset.

use std::fs::File;
use std::path::Path;

use super::fault::Parsed;
use super::ids::{Chunks, Numbering, PendingEdges};
use super::mapped::Mapped;
use super::options::Options;
use super::source::Source;
use super::{Dataset, Format, Ids};
use crate::{Connectivity, Direction, Graph};

/// Where content on disk came from.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub path: &'a Path,
    /// The file, if its bytes are the content and can be read in any order.
    pub file: Option<&'a File>,
}

/// The state of one read.
pub(super) struct Load<'a> {
    pub options: &'a Options,
    pub origin: Option<Origin<'a>>,
    pub format: Format,
    /// The format that the file's name suggests.
    pub suggested: Option<Format>,
    pub warnings: Vec<String>,
}

impl Load<'_> {
    fn file(&self) -> Option<&File> {
        self.origin?.file
    }

    /// The whole content, mapped from the file where it can be.
    pub fn map(&self, source: Source) -> Parsed<Mapped> {
        super::mapped::require_little_endian()?;
        match self.file() {
            Some(file) => Mapped::file(file),
            None => Mapped::copy_of(&source.into_bytes()?),
        }
    }

    pub fn connectivity(&self) -> Connectivity {
        self.options.connectivity.unwrap_or(Connectivity::Faces)
    }

    /// Builds the graph, undirected if the file or the caller says so.
    pub fn build(&self, ids: Ids, edges: Chunks, direction: Direction) -> Parsed<Dataset> {
        let direction = if self.options.undirected {
            Direction::Undirected
        } else {
            direction
        };
        Ok(Dataset::new(
            Graph::from_source(ids.count(), edges, direction)?,
            ids,
        ))
    }

    pub fn build_numbered(
        &self,
        numbering: Numbering,
        edges: PendingEdges,
        direction: Direction,
    ) -> Parsed<Dataset> {
        let (ids, edges) = numbering.finish(edges)?;
        self.build(ids, edges, direction)
    }
}
