//! The command line: that of `gpubfs`, less what needs the whole graph in one place.

use anyhow::Result;
use clap::{Arg, Parser, Subcommand};
use gpubfs::args::{BetweennessArgs, Graph500Args, RunArgs};

/// Breadth-first search across MPI ranks, on their GPUs or CPUs.
#[derive(Debug, Parser)]
#[command(name = "gpubfs-mpi", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  mpirun -n 4 gpubfs-mpi run kron:22 --validate
  mpirun -n 4 gpubfs-mpi run edges.gbfs --source Ada --output depths.csv
  mpirun -n 4 gpubfs-mpi graph500 --scale 20";

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Make one search, from one source or from several at once
    #[command(mut_args = adapt)]
    Run {
        /// Add the bytes that the ranks exchanged, and their memory, to the summary
        #[arg(long, help_heading = "Output")]
        stats: bool,
        #[command(flatten, next_help_heading = None)]
        args: Box<RunArgs>,
    },
    /// Find betweenness; every rank holds the graph, and takes a share of the sources
    #[command(mut_args = for_ranks)]
    Betweenness(Box<BetweennessArgs>),
    /// Run the Graph500 BFS benchmark
    #[command(mut_args = adapt)]
    Graph500(Graph500Args),
}

/// Rewords the help for several ranks.
fn for_ranks(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "graph" => arg.help("A file that every rank can read, or a generator such as kron:20"),
        "device" => {
            arg.help("The GPU's number, for every rank [default: by the rank on its machine]")
        }
        "memory_limit" => arg.help("The most GPU memory that each rank may use, such as 6GiB"),
        _ => arg,
    }
}

/// Does so for a graph that the ranks share out. Hidden flags are still read, so as to be refused with a reason.
fn adapt(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "graph" => arg.help("A .gbfs file, or a generator such as kron:20 or grid:64x64"),
        "seed" => arg.help("The seed of a generator, and of the roots that graph500 chooses"),
        "nearest_source" | "image" | "format" | "columns" | "header" | "no_header" | "comments"
        | "no_comments" | "avoid" | "avoid_file" | "avoid_edges_file" => arg.hide(true),
        _ => for_ranks(arg),
    }
}

/// Reads the process's arguments.
pub fn parse() -> Result<Command> {
    Ok(Cli::try_parse()?.command)
}
