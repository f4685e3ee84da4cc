//! The start of a summary: which graph, and on which engine.

use super::units::graph_size;
use crate::terminal::field;
use anyhow::Result;
use bfs_host::{DeviceGraph, Direction};
use serde::Serialize;

/// The fields are keys of a command's JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Subject {
    pub graph: String,
    pub backend: String,
    pub vertices: u64,
    pub arcs: u64,
    pub directed: bool,
}

impl Subject {
    pub fn new(name: &str, graph: &DeviceGraph) -> Self {
        Self {
            graph: name.to_owned(),
            backend: graph.backend().to_string(),
            vertices: graph.vertex_count().into(),
            arcs: graph.arc_count(),
            directed: graph.direction() == Direction::Directed,
        }
    }

    pub fn print(&self) -> Result<()> {
        let size = graph_size(self.vertices, self.arcs, self.directed);
        field("graph", format_args!("{}: {size}", self.graph))?;
        field("backend", &self.backend)
    }
}
