//! Opens a graph file and hands it to the parser of its format.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::columns::Choice;
use super::fault::{Fault, Parsed};
use super::load::{Load, Origin};
use super::options::Options;
use super::source::Source;
use super::{Dataset, Format, detect, formats, gbfs, table};
use crate::{Connectivity, Graph, Grid, Result};

/// Reads graph files. By default it works out the format and the layout from the content.
///
/// ```
/// use bfs_host::io::Reader;
///
/// let file = "day;caller;callee\nMon;007;42\nTue;42;9\n";
/// let dataset = Reader::new().columns("caller", "callee").undirected().read(file.as_bytes())?;
/// assert_eq!(dataset.graph().vertex_count(), 3);
/// assert_eq!(dataset.graph().arc_count(), 4);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Reader {
    options: Options,
    name: Option<PathBuf>,
}

impl Reader {
    /// A reader that decides everything from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this format, whatever the file's name and content suggest.
    pub fn format(mut self, format: Format) -> Self {
        self.options.format = Some(format);
        self
    }

    /// The columns of an edge list that hold the endpoints: names, or numbers from 1.
    pub fn columns(mut self, source: impl ToString, target: impl ToString) -> Self {
        self.options.columns = Some(Choice([source.to_string(), target.to_string()]));
        self
    }

    /// Whether an edge list's first row is a header.
    pub fn header(mut self, present: bool) -> Self {
        self.options.header = Some(present);
        self
    }

    /// Whether the lines of an edge list that begin with `#`, `%` or `//` are comments: all of
    /// them, or none below the header.
    pub fn comments(mut self, present: bool) -> Self {
        self.options.comments = Some(present);
        self
    }

    /// Makes every edge lead both ways, whatever the format's convention.
    pub fn undirected(mut self) -> Self {
        self.options.undirected = true;
        self
    }

    /// Which cells of a grid are neighbours. By default, those that share a face, or what a
    /// `.gbfs` file records.
    pub fn connectivity(mut self, connectivity: Connectivity) -> Self {
        self.options.connectivity = Some(connectivity);
        self
    }

    /// The file name that [`Self::read`] goes by, in errors and as a hint at the format.
    /// By default, "standard input".
    pub fn name(mut self, name: impl Into<PathBuf>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Calls `report` on the reading thread with the bytes read so far, and the file's size if it
    /// is known. Both count compressed bytes.
    pub fn progress(mut self, report: impl Fn(u64, Option<u64>) + Send + Sync + 'static) -> Self {
        self.options.progress = Some(Arc::new(report));
        self
    }

    /// Reads the file at `path`.
    ///
    /// A `.gbfs` file is mapped into memory, so it must not be changed in place while the dataset
    /// or its graph lives. Replacing or deleting it is safe.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io) if it cannot be read, and
    /// [`Error::BadFile`](crate::Error::BadFile) if it is malformed or past a limit.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Dataset> {
        let path = path.as_ref();
        let open = || {
            let file = File::open(path)?;
            let source = self.options.source_of(&file)?;
            let origin = Origin {
                path,
                file: (file.metadata()?.is_file() && !source.is_decoded()).then_some(&file),
            };
            self.load(source, path, Some(origin))
        };
        open().map_err(|fault| fault.in_file(path))
    }

    /// Reads a stream to its end.
    ///
    /// # Errors
    ///
    /// As [`Self::open`].
    pub fn read(&self, input: impl Read) -> Result<Dataset> {
        let name = self.name.as_deref().unwrap_or(Path::new("standard input"));
        (self.options.source(input, None))
            .and_then(|source| self.load(source, name, None))
            .map_err(|fault| fault.in_file(name))
    }

    fn load(&self, source: Source, name: &Path, origin: Option<Origin>) -> Parsed<Dataset> {
        let mut load = Load {
            options: &self.options,
            origin,
            format: Format::Snap,
            suggested: Format::suggested_by(name),
            warnings: Vec::new(),
        };
        let source = detect::choose(source, &mut load)?;
        if self.options.columns.is_some() && !load.format.has_columns() {
            return Err(Fault::new(format!(
                "--columns applies to edge lists, and this file is read as {}; --format overrides that",
                load.format
            )));
        }
        let mut dataset = parse(source, &mut load)?;
        if self.options.undirected {
            dataset.graph = dataset.graph.to_undirected()?;
        }
        match (dataset.graph.grid(), self.options.connectivity) {
            (Some(grid), Some(wanted)) if grid.connectivity() != wanted => {
                let words = crate::support::host_memory::copied(grid.words())?;
                dataset = Graph::from_grid(Grid::from_words(grid.size(), wanted, words)?).into();
            }
            (None, Some(_)) => load
                .warnings
                .push("the choice of neighbours is ignored, as this is not a grid".into()),
            _ => {}
        }
        Ok(Dataset {
            format: Some(load.format),
            warnings: load.warnings,
            ..dataset
        })
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("format", &self.options.format)
            .field("columns", &self.options.columns)
            .field("header", &self.options.header)
            .field("comments", &self.options.comments)
            .field("undirected", &self.options.undirected)
            .field("connectivity", &self.options.connectivity)
            .finish_non_exhaustive()
    }
}

/// Hands the content to the parser of `load.format`.
fn parse(source: Source, load: &mut Load) -> Parsed<Dataset> {
    match load.format {
        Format::Snap | Format::Csv | Format::Tsv | Format::El | Format::Wel => {
            table::read(source, load)
        }
        Format::Mtx => formats::mtx::read(source, load),
        Format::Konect => formats::konect::read(source, load),
        Format::Gr => formats::dimacs::read(source, load),
        Format::Metis => formats::metis::read(source),
        Format::Graphalytics => formats::graphalytics::read(load),
        Format::Map => formats::map::read(source, load),
        Format::Sg => formats::sg::read(load.map(source)?.bytes()),
        Format::Gbfs => gbfs::read(&load.map(source)?),
        #[cfg(feature = "parquet")]
        Format::Parquet => formats::parquet::read(source, load),
        #[cfg(not(feature = "parquet"))]
        Format::Parquet => Err(Fault::missing_feature("parquet")),
        #[cfg(feature = "png")]
        Format::Png => formats::png::read(&source.into_bytes()?, load),
        #[cfg(not(feature = "png"))]
        Format::Png => Err(Fault::missing_feature("png")),
    }
}
