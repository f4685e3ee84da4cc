//! The summary of one search.

use super::chart;
use super::summary::Report;
use super::units::{counted, rounded};
use crate::output::Names;
use anyhow::Result;
use serde::Serialize;

/// The summary names this many sources, and counts the rest.
const SOURCES_SHOWN: usize = 5;

/// What `run` found. The fields are keys of its JSON.
#[derive(Debug, Serialize)]
pub struct RunAnswer<'a> {
    pub sources: Names<'a>,
    /// Present if there were targets: the nearest, if one was reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Option<String>>,
    pub reached: u64,
    pub max_depth: u32,
    pub depth_sum: u64,
    pub level_sizes: &'a [u32],
}

impl RunAnswer<'_> {
    pub fn print(&self, report: &Report) -> Result<()> {
        let mut lines = vec![self.sources_line()];
        if let Some(target) = self.target.clone() {
            lines.push(("target", target.unwrap_or("(none was reached)".into())));
        }
        let reached = counted(self.reached, "vertex", "vertices");
        let percent = rounded(100.0 * self.reached as f64 / report.vertices as f64);
        lines.push(("reached", format!("{reached} ({percent}%)")));
        let mean = self.depth_sum as f64 / self.reached as f64;
        let depth = format!("at most {}, mean {mean:.2}", self.max_depth);
        lines.push(("depth", depth));
        report.print(self, &lines)?;
        chart::print(report.style, ["depth", "vertices"], self.level_sizes)
    }

    fn sources_line(&self) -> (&'static str, String) {
        let shown: Vec<_> = self.sources.iter().take(SOURCES_SHOWN).collect();
        let mut names = shown.join("; ");
        if let rest @ 1.. = self.sources.1.len() - shown.len() {
            names += &format!(" and {}", counted(rest as u64, "other", "others"));
        }
        match shown.len() {
            1 => ("source", names),
            _ => ("sources", names),
        }
    }
}
