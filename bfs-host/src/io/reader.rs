//! Opens a graph file and hands it to the parser of its format.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
use super::columns::Choice;
use super::fault::{Fault, Parsed};
use super::load::{Load, Origin};
use super::options::Options;
use super::source::Source;
use super::{Dataset, Encoding, Format, Grey, Remedy, WarningKind, detect, formats, gbfs, table};
use crate::{Connectivity, Direction, Graph, Grid, Result};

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
    pub(super) options: Options,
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
        self.options.direction = Some(Direction::Undirected);
        self
    }

    /// Makes each edge lead only as it is written, though the file says that it is undirected.
    pub fn directed(mut self) -> Self {
        self.options.direction = Some(Direction::Directed);
        self
    }

    /// The encoding of text that has no byte-order mark. By default, UTF-8.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.options.encoding = Some(encoding);
        self
    }

    /// The file to read from a zip or tar archive: its path there, or the end of that path.
    pub fn member(mut self, name: impl Into<String>) -> Self {
        self.options.member = Some(name.into());
        self
    }

    /// Makes `7`, `007` and `7.0` one vertex, and any id that is no whole number an error.
    pub fn numeric_ids(mut self) -> Self {
        self.options.numeric_ids = true;
        self
    }

    /// Makes each spelling a vertex of its own: `NA`, `7.0` and `1.2E+17` too.
    pub fn exact_ids(mut self) -> Self {
        self.options.exact_ids = true;
        self
    }

    /// Where a header names two kinds of end, puts the kind before each id, as in `Person:7`.
    pub fn prefix_ids(mut self) -> Self {
        self.options.prefix_ids = true;
        self
    }

    /// Allows the rows of an edge list to have different numbers of fields.
    pub fn ragged(mut self) -> Self {
        self.options.ragged = true;
        self
    }

    /// Allows an edge list to have fewer edges than its opening comment counts.
    pub fn partial(mut self) -> Self {
        self.options.partial = true;
        self
    }

    /// What the light grey cells of a PNG map are, where it has white ones too.
    pub fn grey(mut self, grey: Grey) -> Self {
        self.options.grey = Some(grey);
        self
    }

    /// Passes over the rows of an edge list that lack an endpoint. A warning counts them.
    pub fn skip_incomplete(mut self) -> Self {
        self.options.skip_incomplete = true;
        self
    }

    /// Makes an error of every warning that is not a [`WarningKind::Note`].
    pub fn strict(mut self) -> Self {
        self.options.strict = true;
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

    /// Reads the file, or the folder of Parquet parts, at `path`. The dataset does not depend on
    /// the file afterwards.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io) if it cannot be read, and
    /// [`Error::BadFile`](crate::Error::BadFile) if it is malformed or past a limit.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Dataset> {
        // SAFETY: no file is mapped.
        unsafe { self.open_mapped_if(path, |_| false) }
    }

    /// As [`Self::open`], but a `.gbfs` file is mapped into memory rather than copied. That is
    /// faster, and processes share its pages.
    ///
    /// # Safety
    ///
    /// The file must not be changed or truncated while the dataset, or anything that shares its
    /// graph or its ids, lives. Deleting it, or renaming another over it, is safe.
    ///
    /// # Errors
    ///
    /// As [`Self::open`].
    pub unsafe fn open_mapped(&self, path: impl AsRef<Path>) -> Result<Dataset> {
        // SAFETY: the caller keeps the file as it is.
        unsafe { self.open_mapped_if(path, |_| true) }
    }

    /// As [`Self::open`], but a `.gbfs` file is mapped if `may_map`, which is shown the open file,
    /// agrees.
    ///
    /// # Safety
    ///
    /// That of [`Self::open_mapped`], for a file to which `may_map` agrees.
    ///
    /// # Errors
    ///
    /// As [`Self::open`].
    pub unsafe fn open_mapped_if(
        &self,
        path: impl AsRef<Path>,
        may_map: fn(&File) -> bool,
    ) -> Result<Dataset> {
        let path = path.as_ref();
        (self.load_path(path, may_map)).map_err(|fault| fault.in_file(path))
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

    fn load_path(&self, path: &Path, may_map: fn(&File) -> bool) -> Parsed<Dataset> {
        #[cfg(feature = "parquet")]
        if path.is_dir() {
            self.refuse_member()?;
            let mut load = Load::new(&self.options, path, None);
            load.format = Format::Parquet;
            let dataset = formats::parquet::read_folder(path, &mut load)?;
            return self.finish(dataset, load);
        }
        let file = File::open(path)?;
        let source = self.options.source_of(&file)?;
        let origin = Origin {
            path,
            file: (file.metadata()?.is_file() && !source.is_decoded()).then_some(&file),
            may_map,
        };
        self.load(source, path, Some(origin))
    }

    fn load(&self, source: Source, name: &Path, origin: Option<Origin>) -> Parsed<Dataset> {
        let mut load = Load::new(&self.options, name, origin);
        let Some(archive) = Archive::of(source.head(), self.options.member.is_some()) else {
            self.refuse_member()?;
            return self.load_graph(source, load);
        };
        let dataset = archive.read(source, &mut load, &|member, source| {
            let load = Load::new(&self.options, Path::new(member), None);
            let outcome = source.and_then(|source| self.load_graph(source, load));
            outcome.map_err(|fault| {
                let place = format!("{}:{}", name.display(), member.escape_debug());
                Fault::Other(fault.in_file(Path::new(&place)))
            })
        })?;
        load.refuse_warnings()?;
        Ok(dataset.with_warnings(load.warnings.0))
    }

    fn refuse_member(&self) -> Parsed<()> {
        match self.options.member {
            Some(_) => Err(Fault::new("the file is no zip or tar archive")
                .advise(Remedy::Member, "applies only to those")),
            None => Ok(()),
        }
    }

    fn load_graph(&self, source: Source, mut load: Load) -> Parsed<Dataset> {
        let source = detect::choose(source, &mut load)?;
        if self.options.columns.is_some() && !load.format.has_columns() {
            return Err(Fault::new(format!("the file is read as {}", load.format))
                .advise(Remedy::Columns(None), "applies to edge lists")
                .advise(Remedy::Format(None), "overrides the format"));
        }
        if self.options.pairs_of.is_some() && !load.format.has_columns() {
            return Err(Fault::new(format!(
                "expected a table with two columns of ids, found the format {}",
                load.format
            )));
        }
        let dataset = parse(source, &mut load)?;
        self.finish(dataset, load)
    }

    /// Applies the options that hold for every format.
    fn finish(&self, mut dataset: Dataset, mut load: Load) -> Parsed<Dataset> {
        match (self.options.direction, dataset.graph.direction()) {
            (Some(Direction::Undirected), _) => dataset.graph = dataset.graph.to_undirected()?,
            (Some(Direction::Directed), Direction::Undirected) => {
                return Err(Fault::new("the file holds every edge in both directions")
                    .advise(Remedy::Directed, "applies where each is written once"));
            }
            _ => {}
        }
        match (dataset.graph.grid(), self.options.connectivity) {
            (Some(grid), Some(wanted)) if grid.connectivity() != wanted => {
                let words = crate::support::host_memory::copied(grid.words())?;
                dataset = Graph::from_grid(Grid::from_words(grid.size(), wanted, words)?).into();
            }
            (None, Some(_)) => {
                let note = "the choice of neighbours is ignored, as this is not a grid";
                load.warnings.add(WarningKind::Note, note);
            }
            _ => {}
        }
        if self.options.numeric_ids {
            dataset.ids = dataset.ids.into_numeric()?;
        }
        load.refuse_warnings()?;
        (dataset.format, dataset.has_weights) = (Some(load.format), load.has_weights);
        Ok(dataset.with_warnings(load.warnings.0))
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("format", &self.options.format)
            .field("columns", &self.options.columns)
            .field("header", &self.options.header)
            .field("comments", &self.options.comments)
            .field("member", &self.options.member)
            .field("direction", &self.options.direction)
            .field("numeric_ids", &self.options.numeric_ids)
            .field("skip_incomplete", &self.options.skip_incomplete)
            .field("strict", &self.options.strict)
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
        Format::Adjlist | Format::Sif => table::lists::read(source, load),
        Format::Mtx => formats::mtx::read(source, load),
        Format::Konect => formats::konect::read(source, load),
        Format::Gr => formats::dimacs::read(source, load),
        Format::Metis => formats::metis::read(source, load),
        Format::Graphalytics => formats::graphalytics::read(load),
        Format::Map => formats::map::read(source, load),
        Format::Sg => formats::sg::read(&load.content(source)?),
        Format::Gbfs => gbfs::read(&load.map(source)?),
        #[cfg(feature = "parquet")]
        Format::Parquet => formats::parquet::read(source, load),
        #[cfg(not(feature = "parquet"))]
        Format::Parquet => Err(Fault::missing_feature("parquet")),
        #[cfg(feature = "graphml")]
        Format::Graphml => formats::graphml::read(source, load),
        #[cfg(not(feature = "graphml"))]
        Format::Graphml => Err(Fault::missing_feature("graphml")),
        #[cfg(feature = "npz")]
        Format::Npz => formats::npz::read(source, load),
        #[cfg(not(feature = "npz"))]
        Format::Npz => Err(Fault::missing_feature("npz")),
        #[cfg(feature = "png")]
        Format::Png => formats::png::read(source, load),
        #[cfg(not(feature = "png"))]
        Format::Png => Err(Fault::missing_feature("png")),
    }
}
