//! A graph together with the ids of its vertices.

use super::warning::Warnings;
use super::{Format, Ids, WarningKind};
use crate::Graph;

/// A graph with the ids that its file gave the vertices. Clones share the same memory.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(super) graph: Graph<'static>,
    pub(super) ids: Ids,
    pub(super) format: Option<Format>,
    pub(super) warnings: Warnings,
}

impl Dataset {
    pub(super) fn new(graph: Graph<'static>, ids: Ids) -> Self {
        Self {
            graph,
            ids,
            format: None,
            warnings: Warnings::default(),
        }
    }

    /// The graph, with vertices numbered from 0 in the order of their ids.
    pub fn graph(&self) -> &Graph<'static> {
        &self.graph
    }

    /// Translates between ids and vertex numbers.
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    /// The format that the file was read in. `None` if the graph did not come from a file.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// Each place where the file could be read in more than one way, and the way that was chosen.
    /// Show these to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings.messages
    }

    /// The kind of each of the [`warnings`](Self::warnings), in the same order.
    pub fn warning_kinds(&self) -> &[WarningKind] {
        &self.warnings.kinds
    }
}

impl From<Graph<'static>> for Dataset {
    /// The ids are the vertex numbers, or on a grid the cells' coordinates.
    fn from(graph: Graph<'static>) -> Self {
        let ids = match graph.grid() {
            Some(grid) => Ids::cells(grid.clone()),
            None => Ids::consecutive(0, graph.vertex_count()),
        };
        Self::new(graph, ids)
    }
}
