//! The output fields of the Graph500 benchmark.

use super::statistics::Sample;
use crate::output::json;
use crate::terminal;
use anyhow::Result;
use serde_json::{Map, Value};

/// How many searches a run makes, if the graph has that many vertices with a neighbour.
pub const ROOTS: usize = 64;
/// Edge draws for each vertex.
const EDGE_FACTOR: u32 = 16;

const QUARTILES: [(&str, f64); 5] = [
    ("min", 0.0),
    ("firstquartile", 0.25),
    ("median", 0.5),
    ("thirdquartile", 0.75),
    ("max", 1.0),
];

/// One search that passed validation.
#[derive(Clone, Copy, Debug)]
pub struct Traversal {
    pub seconds: f64,
    /// Tuples of the edge list in the root's component, with self-loops and repeats.
    pub edges: u64,
}

/// A finished run, with at least one traversal. Times are in seconds.
#[derive(Debug)]
pub struct Graph500Report {
    pub scale: u32,
    pub backend: String,
    pub processes: u32,
    pub generation_time: f64,
    pub construction_time: f64,
    pub validation_time: f64,
    pub traversals: Vec<Traversal>,
}

impl Graph500Report {
    /// Prints `name: value` lines, or an object with the same names.
    pub fn print(&self, as_json: bool) -> Result<()> {
        let fields = self.fields();
        if as_json {
            return json::print(&fields);
        }
        fields.iter().try_for_each(|(name, value)| {
            let value = match value {
                Value::String(text) => text.clone(),
                Value::Number(number) if number.is_f64() => {
                    format!("{:.9e}", number.as_f64().unwrap_or_default())
                }
                other => other.to_string(),
            };
            terminal::line(format_args!("{:<26}{value}", format!("{name}:")))
        })
    }

    fn fields(&self) -> Map<String, Value> {
        let mut fields = Map::new();
        let mut add = |name: &str, value: Value| drop(fields.insert(name.to_owned(), value));
        add("SCALE", self.scale.into());
        add("edgefactor", EDGE_FACTOR.into());
        add("NBFS", self.traversals.len().into());
        add("graph_generation", self.generation_time.into());
        add("num_mpi_processes", self.processes.into());
        add("construction_time", self.construction_time.into());

        let sample =
            |measure: fn(&Traversal) -> f64| Sample::new(self.traversals.iter().map(measure));
        let (times, edges) = (sample(|it| it.seconds), sample(|it| it.edges as f64));
        let rates = sample(|search| search.edges as f64 / search.seconds);
        for (quantity, sample) in [("time", times), ("nedge", edges), ("TEPS", rates)] {
            let mut add =
                |name: &str, value: f64| add(&format!("bfs_{name}_{quantity}"), value.into());
            for (name, fraction) in QUARTILES {
                add(name, sample.quantile(fraction));
            }
            if quantity == "TEPS" {
                add("harmonic_mean", sample.harmonic_mean());
                add("harmonic_stddev", sample.harmonic_standard_deviation());
            } else {
                add("mean", sample.mean());
                add("stddev", sample.standard_deviation());
            }
        }

        add("validation_time", self.validation_time.into());
        add("validation", "passed".into());
        add("directed", false.into());
        add("backend", self.backend.as_str().into());
        fields
    }
}
