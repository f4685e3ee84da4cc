//! The arguments of each command.

use super::groups::*;
use super::output::{FormulaArgs, OutputArgs};
use super::reading::ReadArgs;
use clap::{Arg, ArgGroup, Args, value_parser};
use std::path::PathBuf;

const GRAPH: &str = "A file, `-` for standard input, or a generator such as kron:20 or grid:64x64";
const STRATEGY: &str = "Force every step of the search to go one way";

// What the commands that give rows share, and all that `components` takes.
#[derive(Debug, Args)]
#[command(next_help_heading = None)]
pub struct JobArgs {
    #[arg(help = GRAPH)]
    pub graph: PathBuf,
    /// Check the whole result on the CPU
    #[arg(long)]
    pub validate: bool,
    #[command(flatten)]
    pub read: ReadArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

// Where searches start, and where they may go.
#[derive(Debug, Args)]
pub struct ScopeArgs {
    #[command(flatten)]
    pub sources: SourceArgs,
    #[command(flatten)]
    pub reach: ReachArgs,
    #[command(flatten)]
    pub avoid: AvoidArgs,
}

impl ScopeArgs {
    pub fn files(&self) -> [ListFile<'_>; 3] {
        [
            ("--sources-file", self.sources.sources_file.as_deref()),
            ("--avoid-file", self.avoid.avoid_file.as_deref()),
            ("--avoid-edges-file", self.avoid.avoid_edges_file.as_deref()),
        ]
    }
}

// What `run` and `path` share.
#[derive(Debug, Args)]
pub struct SearchArgs {
    /// Stop at the level of the nearest target; repeat the flag for more
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    pub target: Vec<String>,
    /// Find each vertex's parent
    #[arg(long)]
    pub parents: bool,
    #[arg(long, value_enum, default_value_t, help = STRATEGY)]
    pub strategy: StrategyChoice,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub job: JobArgs,
    /// Draw the distances on an occupancy grid, and the path to a target
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    pub image: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub search: SearchArgs,
    /// Find which source each vertex is nearest to
    #[arg(long, help_heading = None)]
    pub nearest_source: bool,
}

#[derive(Debug, Args)]
pub struct PathArgs {
    #[command(flatten)]
    pub search: SearchArgs,
    /// Count the shortest paths from one source to one target
    #[arg(long, conflicts_with_all = ["image", "strategy"], help_heading = None)]
    pub count: bool,
    /// Give every shortest path from one source to one target
    #[arg(long, conflicts_with_all = ["image", "strategy"], help_heading = None)]
    pub all: bool,
    /// Give at most N paths
    #[arg(long, value_name = "N", requires = "all", help_heading = None)]
    pub limit: Option<usize>,
}

/// Adapts one of [`SearchArgs`] to `path`.
pub(super) fn for_path(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "target" => arg
            .required(true)
            .help("A target, spelt as in the file; repeat the flag for more"),
        "parents" => arg.help("Add each vertex's parent to the rows of --output"),
        "image" => arg.help("Draw the distances on an occupancy grid, and the path"),
        _ => arg,
    }
}

#[derive(Debug, Args)]
#[command(override_usage = "gpubfs pairs [OPTIONS] <GRAPH> --pairs-file <FILE>
       gpubfs pairs [OPTIONS] <GRAPH> --sources-file <FILE> --targets-file <FILE>")]
#[command(group(ArgGroup::new("starts").args(["pairs_file", "source", "sources_file"]).multiple(true).required(true)))]
#[command(group(ArgGroup::new("ends").args(["pairs_file", "target", "targets_file"]).multiple(true).required(true)))]
pub struct PairsArgs {
    /// A file of sources and their targets, in two columns as an edge list
    #[arg(long, value_name = "FILE", conflicts_with_all = ["source", "sources_file", "target", "targets_file"])]
    pub pairs_file: Option<PathBuf>,
    /// A target for every source; repeat the flag for more
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    pub target: Vec<String>,
    /// A file of targets for every source, listed as in --sources-file
    #[arg(long, value_name = "FILE")]
    pub targets_file: Option<PathBuf>,
    /// Give a shortest path for each pair
    #[arg(long)]
    pub paths: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub job: JobArgs,
}

#[derive(Debug, Args)]
pub struct DiameterArgs {
    #[arg(help = GRAPH)]
    pub graph: PathBuf,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub read: ReadArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Debug, Args)]
pub struct BatchArgs {
    /// Search from every vertex
    #[arg(long, conflicts_with_all = ["source", "sources_file"])]
    pub all: bool,
    /// Search from K random vertices, which --seed chooses
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(conflicts_with_all = ["all", "source", "sources_file"])]
    pub sample: Option<u32>,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub job: JobArgs,
    /// Make the rows of --output `source,vertex,depth`, for all that each search reaches
    #[arg(long, requires = "output", help_heading = "Output")]
    pub depths: bool,
}

#[derive(Debug, Args)]
pub struct BetweennessArgs {
    /// Score the edges, not the vertices
    #[arg(long)]
    pub edges: bool,
    /// Estimate the scores from K random sources, which --seed chooses
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..))]
    #[arg(conflicts_with_all = ["source", "sources_file"])]
    pub sample: Option<u32>,
    /// Give numbers of pairs, not their share of all pairs
    #[arg(long)]
    pub unnormalized: bool,
    /// Count a path for its two ends too
    #[arg(long, conflicts_with = "edges")]
    pub endpoints: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub job: JobArgs,
}

#[derive(Debug, Args)]
pub struct BenchArgs {
    #[arg(value_name = "GRAPH", required = true, help = GRAPH)]
    pub graphs: Vec<PathBuf>,
    /// How many sources to time [default: 64 seeded ones, or all that are named]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub searches: Option<u32>,
    /// Write the sources to a file that --sources-file reads
    #[arg(long, value_name = "FILE")]
    pub save_sources: Option<PathBuf>,
    #[command(flatten)]
    pub formulas: FormulaArgs,
    /// Find parents too
    #[arg(long)]
    pub parents: bool,
    /// Give two rows: one without parents and one with
    #[arg(long, conflicts_with = "parents")]
    pub compare_parents: bool,
    /// The strategy to time; repeat the flag for a row each
    #[arg(long, value_enum, value_delimiter = ',', default_value = "auto")]
    pub strategy: Vec<StrategyChoice>,
    /// Unstable: tuning values as `name=value,...`, or `default`; repeat the flag for a row each
    #[arg(long, hide = true)]
    pub tune: Vec<String>,
    /// Also time the way from an edge list in host memory to the first depths on the host
    #[arg(long)]
    pub first_answer: bool,
    /// Also time a batch of N seeded sources
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub batch: Option<u32>,
    /// Also time a list of N seeded pairs, and single pairs from it
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub pairs: Option<u32>,
    /// Also time the betweenness that is due to N seeded sources
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub betweenness: Option<u32>,
    /// Time it with the scores of the edges too
    #[arg(long, requires = "betweenness")]
    pub edges: bool,
    /// Also time finding the components
    #[arg(long, conflicts_with = "AvoidArgs")]
    pub components: bool,
    /// Print the results as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub read: ReadArgs,
    /// Where to search; gpu,cpu gives rows for both
    #[arg(long, value_enum, value_delimiter = ',', default_value = "auto")]
    #[arg(help_heading = "Engine")]
    pub backend: Vec<BackendChoice>,
    #[command(flatten)]
    pub gpu: GpuArgs,
}

#[derive(Debug, Args)]
pub struct ConvertArgs {
    #[arg(help = GRAPH)]
    pub graph: PathBuf,
    /// The file to write; its extension chooses the format: .gbfs, .mtx, .el or .sg
    pub out: PathBuf,
    #[command(flatten)]
    pub formulas: FormulaArgs,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(Debug, Args)]
pub struct InfoArgs {
    #[arg(help = GRAPH)]
    pub graph: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub read: ReadArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Debug, Args)]
pub struct Graph500Args {
    /// The graph has 2^S vertices and 16 * 2^S edges
    #[arg(long, value_name = "S", value_parser = value_parser!(u32).range(1..))]
    pub scale: u32,
    /// The seed of the graph and its roots
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
    #[arg(long, value_enum, default_value_t, help = STRATEGY)]
    pub strategy: StrategyChoice,
    /// Print the fields as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub engine: EngineArgs,
}
