//! Breadth-first search on NVIDIA GPUs, with a parallel CPU engine behind the same API.
//!
//! Make a [`Graph`], upload it once with an [`Engine`], and run any number of [`Query`]s on it with
//! a [`Searcher`]:
//!
//! ```
//! use bfs_host::{Direction, Engine, Graph, Query, Searcher};
//!
//! let graph = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3)], Direction::Undirected)?;
//! let uploaded = Engine::auto(0).upload(&graph)?;
//! let mut searcher = Searcher::new(&uploaded)?;
//! assert_eq!(searcher.run(0)?, [0, 1, 2, 3]);
//!
//! let search = searcher.search(&Query::new(&[3]).targets(&[1]))?;
//! assert_eq!(search.path()?, Some(vec![3, 2, 1]));
//! # Ok::<(), bfs_host::Error>(())
//! ```
//!
//! The library prints nothing, and reports every failure as an [`Error`].
#![warn(missing_docs)]

mod api;
mod engine;
mod graph;
mod ids;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "formats")]
pub mod io;
mod support;
#[cfg(test)]
mod testing;
mod validate;

pub use api::batch::{Batch, Summary};
pub use api::betweenness::{Betweenness, Scores};
pub use api::build::Built;
pub use api::components::Components;
pub use api::device_array::DeviceArray;
pub use api::diameter::Diameter;
pub use api::distances::DistanceCounts;
pub use api::engine::{Backend, DeviceGraph, Engine};
pub use api::job::{Job, Size};
pub use api::pair::{Pair, Route};
pub use api::pairs::{Distance, Pairs};
pub use api::pool::SearcherPool;
pub use api::query::Query;
pub use api::search::Search;
pub use api::searcher::Searcher;
pub use api::shortest_paths::ShortestPaths;
pub use api::visit::Visit;
pub use engine::cancel::CancelToken;
pub use engine::device_info::DeviceInfo;
pub use engine::device_memory::{DeviceBuffers, DeviceColumn, DeviceCsr};
pub use engine::edges::Edges;
pub use engine::memory_plan::MemoryPlan;
pub use engine::strategy::Strategy;
pub use graph::generate::Generator;
pub use graph::grid::{Connectivity, Grid};
pub use graph::statistics::Degrees;
pub use graph::{Direction, Graph, Offset};
pub use ids::{Column, IdType, Ids};
pub use support::error::{Error, Result};
pub use support::error_kind::ErrorKind;
pub use support::limits::{MAX_ARCS, MAX_VERTICES, UNREACHED};
pub use validate::{
    reference_depths, validate, validate_betweenness, validate_components, validate_path_count,
    validate_route, validate_search, validate_summary,
};

/// Runs the manual's examples as tests.
#[cfg(all(doctest, feature = "internals"))]
#[doc = include_str!("../../docs/library.md")]
struct Manual;

/// The same for the README's.
#[cfg(all(doctest, feature = "internals"))]
#[doc = include_str!("../../README.md")]
struct Readme;
