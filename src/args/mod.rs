//! The command line. The doc comments here are its help.

mod commands;
mod groups;
mod output;
mod reading;

pub use commands::*;
pub use groups::*;
pub use output::{OutputArgs, SummaryStyle};
pub use reading::{ReadArgs, flag, list_remedy};

use clap::{Parser, Subcommand};

/// Breadth-first search on NVIDIA GPUs, or on the CPU where there is none.
#[derive(Debug, Parser)]
#[command(name = "gpubfs", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

const EXAMPLES: &str = "\
Examples:
  gpubfs run kron:20
  gpubfs run edges.csv --source Ada --output depths.csv
  gpubfs path roads.mtx.gz --source 1 --target 500
  gpubfs pairs edges.csv --pairs-file pairs.csv --output distances.csv";

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Make one search, from one source or from several at once
    Run(RunArgs),
    /// Find a shortest path from any source to the nearest target
    #[command(mut_args = for_path)]
    Path(PathArgs),
    /// Find the distance of each listed pair, or from each source to each target
    Pairs(PairsArgs),
    /// Make a separate search from each source, and give its centralities
    Batch(BatchArgs),
    /// Find how much of all shortest paths runs through each vertex, or each edge
    Betweenness(BetweennessArgs),
    /// Find the connected components; weak ones, if the graph is directed
    Components(JobArgs),
    /// Find the greatest distance between two connected vertices of an undirected graph
    Diameter(DiameterArgs),
    /// Time searches, and validate each
    Bench(BenchArgs),
    /// Write a graph as .gbfs, .mtx, .el or .sg
    Convert(ConvertArgs),
    /// Show the GPUs, and a graph's size, degrees and need of device memory
    Info(InfoArgs),
    /// Run the Graph500 BFS benchmark
    Graph500(Graph500Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Reads the process's arguments.
pub fn parse() -> anyhow::Result<Command> {
    Ok(Cli::try_parse()?.command)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_arguments_are_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
