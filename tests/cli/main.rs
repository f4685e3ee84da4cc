//! The `gpubfs` command, run as a user would run it.

#[macro_use]
mod support;

mod absent;
mod auto;
mod avoid;
mod batch;
mod bench;
mod betweenness;
mod built;
#[cfg(unix)]
mod clashes;
mod components;
mod convert;
mod exports;
mod formulas;
mod graph500;
mod grids;
mod info;
#[cfg(target_os = "linux")]
mod limits;
mod list_files;
#[cfg(unix)]
mod manual;
#[cfg(target_os = "linux")]
mod mapped;
mod memory_limit;
mod model;
mod output;
mod pair_files;
mod pairs;
mod path;
mod real_graphs;
mod released;
mod run;
#[cfg(target_os = "linux")]
mod unix;
mod usage;
