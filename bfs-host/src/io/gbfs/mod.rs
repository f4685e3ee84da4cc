//! `.gbfs`: a graph with its ids, laid out to be mapped. docs/internals/gbfs.md is its specification.

mod header;
#[cfg(feature = "internals")]
mod parts;
mod view;
mod write;

pub(super) use header::MAGIC;
#[cfg(feature = "internals")]
pub use parts::{GbfsFile, GbfsLists};
pub(super) use write::write;

use super::{Dataset, Mapped, Parsed};

pub(super) fn read(file: &Mapped) -> Parsed<Dataset> {
    view::View::new(file.clone())?.dataset()
}
