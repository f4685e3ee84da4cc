//! One suite for every engine, checked against the serial oracle.
//!
//! Each case is written once and runs three times: `on_cpu`, `emulated` (the kernels' own source,
//! on the host) and `on_gpu`, which is ignored unless asked for.

#[macro_use]
mod rig;
mod batch_check;
mod question;
mod shapes;
mod subject;

mod avoiding;
mod batches;
mod betweenness;
mod building;
mod caller_memory;
mod components;
mod construction;
mod downloads;
mod grids;
mod host_memory;
mod memory;
mod on_large_card;
mod pairs;
mod pauses;
mod properties;
mod queries;
mod real_graphs;
mod sanitized;
mod searches;
mod settings;
mod sharing;
mod shortest_paths;
