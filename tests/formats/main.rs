//! The library's readers and writers, through its public API.

mod archives;
mod bad_files;
mod columns;
mod common;
mod convert;
mod declarations;
mod edge_lists;
mod expansion;
mod foreign;
mod gbfs;
mod graph_formats;
mod graphml;
mod grids;
mod lists;
mod misfits;
mod npz;
mod pairs;
mod parquet_files;
mod properties;
mod real_graphs;
mod separators;
mod unsupported;
