//! What the summary of a batch says of all its distances.

use super::chart;
use crate::args::SummaryStyle;
use anyhow::Result;
use bfs_host::DistanceCounts;
use serde::Serialize;

/// The fields are keys of the JSON.
#[derive(Debug, Serialize)]
pub struct Distances<'a> {
    distance_counts: &'a [u64],
    mean_distance: Option<f64>,
    effective_diameter: Option<f64>,
    /// Whether the sources are a sample that leaves some vertex out.
    estimate: bool,
}

impl<'a> Distances<'a> {
    pub fn new(counts: &'a DistanceCounts, estimate: bool) -> Self {
        Self {
            distance_counts: counts.counts(),
            mean_distance: counts.mean_distance(),
            effective_diameter: counts.effective_diameter(),
            estimate,
        }
    }

    pub fn line(&self) -> (&'static str, String) {
        let Some((mean, effective)) = self.mean_distance.zip(self.effective_diameter) else {
            return ("distance", "(no source reached another vertex)".into());
        };
        let mut text = format!("mean {mean:.2}, 90% effective diameter {effective:.2}");
        if self.estimate {
            text += " (estimates, from a sample of the sources)";
        }
        ("distance", text)
    }

    pub fn print_chart(&self, style: SummaryStyle) -> Result<()> {
        chart::print(style, ["distance", "pairs"], self.distance_counts)
    }
}
