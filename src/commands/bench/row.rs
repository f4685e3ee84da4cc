//! The results of `bench`, as a table that grows a line at a time or as JSON.

use super::Variant;
use crate::args::BenchArgs;
use crate::input::GraphSource;
use crate::output::json;
use crate::report::units::rounded;
use crate::terminal;
use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

/// One variant on one graph. The fields are the keys of its JSON.
#[derive(Serialize)]
pub struct Row {
    pub graph: String,
    pub backend: String,
    pub vertices: u32,
    pub arcs: u64,
    pub directed: bool,
    #[serde(flatten)]
    pub variant: Variant,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tune: Option<String>,
    #[serde(flatten)]
    pub searches: Searches,
    pub load_ms: f64,
    pub prepare_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_answer_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_sources: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_ms: Option<f64>,
    #[serde(flatten)]
    pub pairs: Option<PairTimes>,
    #[serde(flatten)]
    pub betweenness: Option<BetweennessTimes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub components_ms: Option<f64>,
    pub device_bytes: u64,
    pub host_bytes: u64,
    pub validated: bool,
}

#[derive(Serialize)]
pub struct Searches {
    pub searches: usize,
    pub median_ms: f64,
    pub min_ms: f64,
    pub max_ms: f64,
    pub median_levels: u32,
    pub gteps: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median_to_host_ms: Option<f64>,
    /// In the order in which they were timed.
    pub per_source: Vec<TimedSearch>,
}

#[derive(Serialize)]
pub struct TimedSearch {
    pub source: String,
    pub ms: f64,
    pub reached: u32,
}

#[derive(Clone, Copy, Serialize)]
pub struct PairTimes {
    pub pairs: usize,
    pub pairs_ms: f64,
    pub median_pair_ms: f64,
}

#[derive(Clone, Copy, Serialize)]
pub struct BetweennessTimes {
    pub betweenness_sources: usize,
    /// The warm-up.
    pub first_betweenness_ms: f64,
    pub betweenness_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge_betweenness_ms: Option<f64>,
}

impl Row {
    /// The heading and text of each column but the first and the last.
    fn cells(&self) -> Vec<(&'static str, String)> {
        let searches = &self.searches;
        let per_level = 1e3 * searches.median_ms / f64::from(searches.median_levels.max(1));
        let mut numbers = vec![
            ("median ms", rounded(searches.median_ms)),
            ("min ms", rounded(searches.min_ms)),
            ("max ms", rounded(searches.max_ms)),
            ("levels", searches.median_levels.to_string()),
            ("µs/level", rounded(per_level)),
            ("GTEPS", rounded(searches.gteps)),
            ("load ms", rounded(self.load_ms)),
            ("prepare ms", rounded(self.prepare_ms)),
            ("GPU MiB", self.device_bytes.div_ceil(1 << 20).to_string()),
            ("directed", if self.directed { "yes" } else { "no" }.into()),
        ];
        let optional = [
            ("to host ms", searches.median_to_host_ms),
            ("first ms", self.first_answer_ms),
            ("batch ms", self.batch_ms),
            ("one pair ms", self.pairs.map(|pairs| pairs.median_pair_ms)),
            ("pairs ms", self.pairs.map(|pairs| pairs.pairs_ms)),
            (
                "betweenness ms",
                self.betweenness.map(|it| it.betweenness_ms),
            ),
            (
                "with edges ms",
                self.betweenness.and_then(|it| it.edge_betweenness_ms),
            ),
            ("components ms", self.components_ms),
        ];
        numbers.extend(
            optional
                .into_iter()
                .filter_map(|(heading, time)| Some((heading, rounded(time?)))),
        );
        numbers
    }

    fn variant_name(&self) -> String {
        let strategy = self.variant.strategy.to_possible_value();
        let parts = [
            Some(self.backend.as_str()),
            strategy.as_ref().map(|value| value.get_name()),
            self.variant.parents.then_some("parents"),
            self.tune.as_deref(),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

#[derive(Serialize)]
pub struct Table {
    results: Vec<Row>,
    #[serde(skip)]
    as_json: bool,
    #[serde(skip)]
    name_width: usize,
}

impl Table {
    pub fn new(args: &BenchArgs, graphs: &[GraphSource<'_>]) -> Self {
        let widths = graphs.iter().map(|graph| graph.name().chars().count());
        Self {
            results: Vec::new(),
            as_json: args.json,
            name_width: widths.fold("graph".len(), usize::max),
        }
    }

    pub fn add(&mut self, row: Row) -> Result<()> {
        if !self.as_json {
            let numbers = row.cells();
            if self.results.is_empty() {
                let headings = numbers.iter().map(|&(heading, _)| (heading, heading));
                self.print_line("graph", headings, "variant")?;
            }
            let cells = numbers
                .iter()
                .map(|(heading, text)| (*heading, text.as_str()));
            self.print_line(&row.graph, cells, &row.variant_name())?;
        }
        self.results.push(row);
        Ok(())
    }

    fn print_line<'a>(
        &self,
        graph: &str,
        cells: impl Iterator<Item = (&'a str, &'a str)>,
        variant: &str,
    ) -> Result<()> {
        let mut line = format!("{graph:<0$}", self.name_width);
        for (heading, text) in cells {
            line += &format!(" {text:>0$}", heading.chars().count().max(6) + 1);
        }
        terminal::line(format_args!("{line}  {variant}"))
    }

    pub fn finish(self) -> Result<()> {
        if self.as_json {
            json::print(&self)
        } else {
            Ok(())
        }
    }
}
