//! What the caller of a reader has decided. The file decides the rest.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use super::columns::Choice;
use super::fault::{Fault, Parsed};
use super::ids::{Id, Numbering};
use super::source::{Counted, Source};
use super::{Format, Ids};
use crate::Connectivity;

/// Takes the bytes read so far, and the file's size if it is known.
type ReportBytes = Arc<dyn Fn(u64, Option<u64>) + Send + Sync>;

#[derive(Clone, Default)]
pub(super) struct Options {
    pub format: Option<Format>,
    pub columns: Option<Choice>,
    pub header: Option<bool>,
    pub comments: Option<bool>,
    pub member: Option<String>,
    pub undirected: bool,
    pub numeric_ids: bool,
    pub skip_incomplete: bool,
    pub strict: bool,
    pub connectivity: Option<Connectivity>,
    /// For a table of pairs, whose rows are kept and make no graph: the ids that they should have.
    pub pairs_of: Option<Ids>,
    pub progress: Option<ReportBytes>,
}

impl Options {
    pub fn source_of<'a>(&'a self, file: &'a File) -> Parsed<Source<'a>> {
        let metadata = file.metadata()?;
        self.source(file, metadata.is_file().then_some(metadata.len()))
    }

    pub fn source<'a>(&'a self, input: impl Read + 'a, size: Option<u64>) -> Parsed<Source<'a>> {
        Source::new(Counted::new(input, move |bytes| self.report(bytes, size)))
    }

    /// The id that `text` spells, which must be UTF-8.
    #[inline]
    pub fn checked_id<'t>(&self, text: &'t [u8]) -> Parsed<Id<'t>> {
        match Id::spelt(text) {
            Id::Text(_) if self.numeric_ids => Id::numeric(text),
            Id::Text(_) if str::from_utf8(text).is_err() => {
                Err(Fault::expected("an id in UTF-8", Some(text)))
            }
            id => Ok(id),
        }
    }

    pub fn numbering(&self) -> Numbering {
        Numbering::new(self.pairs_of.is_some())
    }

    pub fn report(&self, bytes: u64, size: Option<u64>) {
        if let Some(report) = &self.progress {
            report(bytes, size);
        }
    }
}
