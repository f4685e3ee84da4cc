//! What the caller of a reader has decided. The file decides the rest.

use std::fs::File;
use std::io::Read;
use std::str::FromStr;
use std::sync::Arc;

use super::columns::Choice;
use super::source::watched;
use super::{Dataset, Format, Parsed, Separator, Source};
use crate::support::host_memory;
use crate::{Connectivity, Direction, Engine, Error, Graph, Grid};

/// The encoding of a text file. It is parsed from any label of the WHATWG Encoding Standard, such
/// as `windows-1251`, `latin1`, `shift_jis` or `utf-16le`. The default is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self, Error> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or_else(|| {
            Error::invalid_argument(format!(
                "{label:?} is not a known encoding; examples are utf-8, utf-16le, windows-1252, \
                 windows-1251, shift_jis, gbk and euc-kr"
            ))
        })
    }
}

/// What the light grey cells of a map are. It is parsed from `open` or `blocked`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Grey {
    /// As white ones.
    Open,
    /// As black ones.
    Blocked,
}

impl FromStr for Grey {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "open" => Ok(Self::Open),
            "blocked" => Ok(Self::Blocked),
            _ => Err(Error::invalid_argument(format!(
                "grey cells are open or blocked, not {name:?}"
            ))),
        }
    }
}

/// Takes the bytes read so far, and the file's size if it is known.
type ReportBytes = Arc<dyn Fn(u64, Option<u64>) + Send + Sync>;
/// Takes the number of edges.
type OfferEngine = Arc<dyn Fn(u64) -> Option<Engine> + Send + Sync>;

#[derive(Clone, Default)]
pub(super) struct Options {
    pub format: Option<Format>,
    pub separator: Option<Separator>,
    pub columns: Option<Choice>,
    pub header: Option<bool>,
    pub comments: Option<bool>,
    pub member: Option<String>,
    pub encoding: Option<Encoding>,
    pub direction: Option<Direction>,
    pub numeric_ids: bool,
    pub exact_ids: bool,
    pub prefix_ids: bool,
    pub skip_incomplete: bool,
    pub ragged: bool,
    pub partial: bool,
    pub grey: Option<Grey>,
    pub strict: bool,
    pub connectivity: Option<Connectivity>,
    pub progress: Option<ReportBytes>,
    pub builder: Option<OfferEngine>,
}

impl Options {
    pub fn source_of<'a>(&'a self, file: &'a File) -> Parsed<Source<'a>> {
        let metadata = file.metadata()?;
        self.source(file, metadata.is_file().then_some(metadata.len()))
    }

    pub fn source<'a>(&'a self, input: impl Read + 'a, size: Option<u64>) -> Parsed<Source<'a>> {
        let mut done = 0;
        Source::new(watched(input, move |read| {
            done += read;
            self.report(done, size);
        }))
    }

    /// Gives a graph in host memory the direction and the neighbours that were asked for.
    pub fn reshape(&self, dataset: Dataset) -> Result<Dataset, Error> {
        let graph = dataset.try_graph()?;
        Ok(match (graph.grid(), self.connectivity) {
            (Some(grid), Some(wanted)) if grid.connectivity() != wanted => {
                let words = host_memory::copied(grid.words())?;
                Graph::from_grid(Grid::from_words(grid.size(), wanted, words)?).into()
            }
            _ if self.direction == Some(Direction::Undirected) => {
                Dataset::new(graph.to_undirected()?, dataset.ids)
            }
            _ => dataset,
        })
    }

    pub fn report(&self, bytes: u64, size: Option<u64>) {
        if let Some(report) = &self.progress {
            report(bytes, size);
        }
    }
}
