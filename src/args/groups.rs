//! Flags that several commands share.

use anyhow::Result;
use bfs_host::{Direction, Engine, Strategy};
use bytesize::ByteSize;
use clap::{Args, ValueEnum};
use std::path::{Path, PathBuf};

/// The seed of generators and of chosen sources, unless `--seed` gives another.
pub const DEFAULT_SEED: u64 = 1;

/// A flag that takes a file of ids, and the file if it was given.
pub type ListFile<'a> = (&'static str, Option<&'a Path>);

#[derive(Debug, Args)]
pub struct SourceArgs {
    /// A source, spelt as in the file; repeat the flag for more
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    pub source: Vec<String>,
    /// A file of sources: one id a line, or a table with a column `vertex`
    #[arg(long, value_name = "FILE")]
    pub sources_file: Option<PathBuf>,
    /// Pass over the ids and avoided edges that the graph lacks, and count them
    #[arg(long)]
    pub skip_absent: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Avoiding")]
pub struct AvoidArgs {
    /// Search as if this vertex were not there; repeat the flag for more
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    pub avoid: Vec<String>,
    /// A file of vertices to avoid, listed as in --sources-file
    #[arg(long, value_name = "FILE")]
    pub avoid_file: Option<PathBuf>,
    /// A file of edges to avoid, in two columns as an edge list
    #[arg(long, value_name = "FILE")]
    pub avoid_edges_file: Option<PathBuf>,
}

impl AvoidArgs {
    pub fn is_given(&self) -> bool {
        !self.avoid.is_empty() || self.avoid_file.is_some() || self.avoid_edges_file.is_some()
    }
}

/// How far, and which way, a search goes.
#[derive(Clone, Copy, Debug, Args)]
pub struct ReachArgs {
    /// Follow edges backwards, to find what can reach the sources
    #[arg(long)]
    pub reverse: bool,
    /// Stop K edges from the sources
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub max_depth: Option<u32>,
}

impl ReachArgs {
    /// What stands between the ids of a path, which starts at its source. It points as the edges do.
    pub fn arrow(&self, direction: Direction) -> &'static str {
        match direction {
            Direction::Directed if self.reverse => " <- ",
            _ => " -> ",
        }
    }
}

#[derive(Clone, Copy, Debug, Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineArgs {
    /// Where to search; auto takes the CPU if it would be faster or no GPU is usable, and says why
    #[arg(long, value_enum, default_value_t)]
    pub backend: BackendChoice,
    #[command(flatten)]
    pub gpu: GpuArgs,
}

#[derive(Clone, Copy, Debug, Args)]
#[command(next_help_heading = "Engine")]
pub struct GpuArgs {
    /// The GPU's number, as `gpubfs info` lists it [default: 0]
    #[arg(long, value_name = "N")]
    pub device: Option<u32>,
    /// The most GPU memory to use, such as 6GiB; lists that do not fit stay in host memory
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,
}

impl EngineArgs {
    /// Whether the size of the job may choose between the CPU and a GPU.
    pub fn is_left_to_us(&self) -> bool {
        self.backend == BackendChoice::Auto && self.gpu.device.is_none()
    }

    pub fn limit(&self, engine: Engine) -> Engine {
        engine.with_memory_limit(self.gpu.memory_limit.unwrap_or(u64::MAX))
    }
}

fn size(text: &str) -> Result<u64, &'static str> {
    let size = text.parse().map(|ByteSize(bytes)| bytes);
    size.map_err(|_| "expected a number of bytes, or a size such as 6GiB, 1.5GB or 800MiB")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum BackendChoice {
    #[default]
    Auto,
    Gpu,
    Cpu,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StrategyChoice {
    #[default]
    Auto,
    TopDown,
    BottomUp,
}

impl From<StrategyChoice> for Strategy {
    fn from(choice: StrategyChoice) -> Self {
        match choice {
            StrategyChoice::Auto => Self::Auto,
            StrategyChoice::TopDown => Self::TopDown,
            StrategyChoice::BottomUp => Self::BottomUp,
        }
    }
}
