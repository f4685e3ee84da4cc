//! The summary of one search.

use super::Subject;
use super::chart;
use super::units::{counted, rounded};
use crate::output::{Names, json};
use crate::terminal::{field, line};
use anyhow::Result;
use serde::Serialize;
use std::fmt;

/// The summary names this many sources, and counts the rest.
const SOURCES_SHOWN: usize = 5;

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
        write!(
            f,
            "load {load} ms, prepare {prepare} ms, search {search} ms"
        )?;
        if let Some(time) = self.device_search {
            write!(
                f,
                " ({} ms with the labels left on the GPUs)",
                rounded(time)
            )?;
        }
        if self.download > 0.0 {
            write!(f, ", download {} ms", rounded(self.download))?;
        }
        Ok(())
    }
}

/// What `run` prints. The fields are the keys of its JSON.
#[derive(Debug, Serialize)]
pub struct RunReport<'a> {
    #[serde(flatten)]
    pub subject: Subject,
    pub sources: Names<'a>,
    /// Present if there were targets: the nearest, if one was reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Option<String>>,
    pub reached: u64,
    pub max_depth: u32,
    pub depth_sum: u64,
    pub level_sizes: &'a [u32],
    pub validated: bool,
    pub timings_ms: Timings,
}

impl RunReport<'_> {
    pub fn print(&self, as_json: bool) -> Result<()> {
        if as_json {
            return json::print(self);
        }
        self.subject.print()?;
        self.print_sources()?;
        if let Some(target) = &self.target {
            field("target", target.as_deref().unwrap_or("(none was reached)"))?;
        }
        let reached = counted(self.reached, "vertex", "vertices");
        let percent = 100.0 * self.reached as f64 / self.subject.vertices as f64;
        field("reached", format_args!("{reached} ({}%)", rounded(percent)))?;
        let mean = self.depth_sum as f64 / self.reached as f64;
        field(
            "depth",
            format_args!("at most {}, mean {mean:.2}", self.max_depth),
        )?;
        field("time", self.timings_ms)?;
        if self.validated {
            field("validated", "yes")?;
        }
        line("")?;
        chart::lines(self.level_sizes).iter().try_for_each(line)
    }

    fn print_sources(&self) -> Result<()> {
        let shown: Vec<_> = self.sources.iter().take(SOURCES_SHOWN).collect();
        let rest = &self.sources.vertices[shown.len()..];
        let mut names = shown.join("; ");
        if !rest.is_empty() {
            names += &format!(" and {}", counted(rest.len() as u64, "other", "others"));
        }
        field(
            if shown.len() == 1 {
                "source"
            } else {
                "sources"
            },
            names,
        )
    }
}
