//! One parser for each format that is not a plain edge list.

mod cells;
pub(super) mod declared;
pub(super) mod dimacs;
pub(super) mod graphalytics;
#[cfg(feature = "graphml")]
pub(super) mod graphml;
pub(super) mod json_lines;
pub(super) mod konect;
pub(super) mod map;
pub(super) mod metis;
pub(super) mod mtx;
#[cfg(feature = "npz")]
pub(super) mod npz;
#[cfg(feature = "parquet")]
pub(super) mod parquet;
#[cfg(feature = "png")]
pub(super) mod png;
pub(super) mod sg;
