//! What every command that searches says of its graph, its engine and its time.

use super::units::{graph_size, rounded};
use crate::args::SummaryStyle;
use crate::input::Loaded;
use crate::output::json;
use crate::terminal::field;
use anyhow::Result;
use bfs_host::{Backend, Direction};
use serde::Serialize;
use std::fmt;

/// The part that all summaries share. But for `style`, the fields are keys of the JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub graph: String,
    pub backend: String,
    pub vertices: u64,
    pub arcs: u64,
    pub directed: bool,
    pub validated: bool,
    pub timings_ms: Timings,
    #[serde(skip)]
    pub style: SummaryStyle,
}

impl Report {
    /// For a graph that took `prepare` milliseconds to reach its `backend`. Nothing is validated yet.
    pub fn new(loaded: &Loaded, backend: Backend, prepare: f64, style: SummaryStyle) -> Self {
        let (vertices, arcs, direction) = loaded.size();
        Self {
            graph: loaded.name.clone(),
            backend: backend.to_string(),
            vertices: vertices.into(),
            arcs,
            directed: direction == Direction::Directed,
            validated: false,
            timings_ms: Timings {
                load: loaded.milliseconds,
                prepare,
                ..Timings::default()
            },
            style,
        }
    }

    /// Prints it with a command's answer: its `keys` in JSON, or else its labelled `lines`.
    pub fn print(&self, keys: impl Serialize, lines: &[(&str, String)]) -> Result<()> {
        match self.style {
            SummaryStyle::Json => json::print(&json::Merged {
                first: self,
                second: keys,
            }),
            SummaryStyle::Text => self.print_lines(lines),
            SummaryStyle::Silent => Ok(()),
        }
    }

    fn print_lines(&self, lines: &[(&str, String)]) -> Result<()> {
        let size = graph_size(self.vertices, self.arcs, self.directed);
        field("graph", format_args!("{}: {size}", self.graph))?;
        field("backend", &self.backend)?;
        (lines.iter()).try_for_each(|(label, text)| field(label, text))?;
        field("time", self.timings_ms)?;
        if self.validated {
            field("validated", "yes")?;
        }
        Ok(())
    }
}

/// Where the time went, in milliseconds.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Timings {
    /// Reading or generating the graph.
    pub load: f64,
    /// Uploading the graph, and building what the search needs.
    pub prepare: f64,
    pub search: f64,
    /// Across ranks with GPUs: the part of `search` before the labels leave the devices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device_search: Option<f64>,
    /// Bringing to the host as much of the result as is needed there.
    pub download: f64,
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [load, prepare, search] = [self.load, self.prepare, self.search].map(rounded);
        write!(f, "load {load} ms, prepare {prepare} ms, ")?;
        write!(f, "search {search} ms")?;
        if let Some(time) = self.device_search.map(rounded) {
            write!(f, " ({time} ms with the labels left on the GPUs)")?;
        }
        if self.download > 0.0 {
            write!(f, ", download {} ms", rounded(self.download))?;
        }
        Ok(())
    }
}
