//! One module for each command.

mod betweenness;
mod graph500;
mod run;

use crate::args::Command;
use crate::world::World;
use crate::{Equipment, machine};
use anyhow::Result;

pub fn execute(world: &World, command: Command, equipment: &dyn Equipment) -> Result<()> {
    machine::share_cores(world)?;
    match command {
        Command::Run { args, stats } => run::execute(world, *args, stats, equipment),
        Command::Betweenness(args) => betweenness::execute(world, &args, equipment),
        Command::Graph500(args) => graph500::execute(world, &args, equipment),
    }
}
