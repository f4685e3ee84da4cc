//! Graph files, read and written in their own ids.
//!
//! ```
//! use bfs_host::io::Reader;
//! use bfs_host::{Engine, Searcher};
//!
//! let file = "source,target\nAda,Bo\nBo,\"Cy, Jr\"\n";
//! let dataset = Reader::new().read(file.as_bytes())?;
//! let ids = dataset.ids();
//!
//! let graph = Engine::cpu().upload(dataset.graph())?;
//! let depths = Searcher::new(&graph)?.run(ids.vertex("Ada")?)?;
//! assert_eq!(depths[ids.vertex("Cy, Jr")? as usize], 2);
//! # Ok::<(), bfs_host::Error>(())
//! ```
//!
//! A file that could be read in two ways is refused, with a [`Remedy`] that settles it.

mod archive;
mod columns;
mod compression;
mod content;
mod dataset;
mod detect;
mod fault;
mod foreign;
mod format;
mod formats;
mod formula;
pub(crate) mod gbfs;
mod ids;
mod lines;
mod load;
mod mapped;
mod open;
mod options;
mod reader;
mod remedy;
mod rows;
mod source;
mod table;
mod text;
mod warning;
mod write;

pub use crate::Ids;
pub use crate::support::replacement::Replacement;
pub use dataset::Dataset;
pub use format::Format;
pub use formula::{defuse_formula, is_result_header, needs_quotes, restore_formula};
pub use options::{Encoding, Grey};
pub use reader::Reader;
pub use remedy::{Advice, Remedy};
pub use rows::{AbsentId, VertexList};
pub use table::Separator;
pub use warning::{Warning, WarningKind};
pub use write::{Writer, Written, write};

// What every parser needs.
use fault::{Fault, Parsed, Quoted, listed};
use {content::Content, load::Load, mapped::Mapped, options::Options, source::Source};
