//! The `gpubfs` command, run as a user would run it.

#[macro_use]
mod support;

mod absent;
mod auto;
mod batch;
mod bench;
mod convert;
mod exports;
mod graph500;
mod grids;
mod info;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod mapped;
mod output;
mod path;
mod real_graphs;
mod released;
mod run;
#[cfg(target_os = "linux")]
mod unix;
mod usage;
