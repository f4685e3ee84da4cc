//! One breadth-first search across MPI ranks. docs/mpi.md explains the method.
//!
//! Every rank runs the same code. A function that takes a `World` is collective: all ranks call it
//! in the same order, though any of them may leave with an error at any point.
//!
//! This is not a stable interface. The library is `bfs-host`.
#![doc(hidden)]

mod args;
mod commands;
mod engine;
mod equipment;
mod graph;
mod layout;
mod machine;
mod rows;
mod search;
mod stats;
mod validate;
mod world;

pub use equipment::{Equipment, Hardware};

use anyhow::{anyhow, ensure};
use mpi::Threading;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use world::World;

/// Runs the command on this rank.
pub fn main(equipment: &dyn Equipment) -> ExitCode {
    // Other threads only compute.
    let Some((universe, granted)) = mpi::initialize_with_threading(Threading::Funneled) else {
        return gpubfs::exit::status(Err(anyhow!("MPI was already initialised")));
    };
    let world = World::new(&universe, equipment.max_message_bytes());
    let work = || {
        let args = args::parse()?;
        ensure!(
            granted != Threading::Single,
            "this MPI library allows a rank only one thread; use one with MPI_THREAD_FUNNELED"
        );
        commands::execute(&world, args, equipment)
    };
    // A rank that unwound any further would wait for the others, and they for it.
    let outcome = catch_unwind(AssertUnwindSafe(work));
    let status = world.conclude(outcome.unwrap_or_else(|_| Err(anyhow!("an internal error"))));
    status.into()
}
