//! One module for each command, and a few for what they share.

mod batch;
mod bench;
mod betweenness;
mod components;
mod convert;
mod diameter;
mod graph500;
mod info;
mod job;
mod pairs;
mod path;
mod run;
mod search;

pub use job::note_weights;

use crate::args::{Cli, Command};
use anyhow::Result;
use clap::CommandFactory;
use std::io::{self, Write};

pub fn execute(command: Command) -> Result<()> {
    match command {
        Command::Run(args) => run::execute(&args),
        Command::Path(args) => path::execute(&args),
        Command::Batch(args) => batch::execute(&args),
        Command::Pairs(args) => pairs::execute(&args),
        Command::Betweenness(args) => betweenness::execute(&args),
        Command::Components(args) => components::execute(&args),
        Command::Diameter(args) => diameter::execute(&args),
        Command::Bench(args) => bench::execute(&args),
        Command::Convert(args) => convert::execute(&args),
        Command::Info(args) => info::execute(&args),
        Command::Graph500(args) => graph500::execute(&args),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    // Buffered, because the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "gpubfs", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
