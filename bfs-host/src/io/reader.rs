//! The reader of graphs and of lists of their vertices, and its options.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::columns::Choice;
use super::{Dataset, Encoding, Format, Grey, Load, Options, Separator, Source, VertexList, open};
use crate::{Connectivity, Direction, Engine, Generator, Graph, IdType, Ids, Result};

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

    /// What separates the fields of an edge list or of adjacency lists.
    pub fn separator(mut self, separator: Separator) -> Self {
        self.options.separator = Some(separator);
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

    /// Allows fewer edges than an opening comment or a header counts.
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

    /// Makes an error of every warning that is not a [note](super::WarningKind::Note).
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

    /// Calls `offer` with the number of a file's edges, once they have been parsed. If it gives a GPU
    /// with room for them, that builds the graph as [`Engine::build`] does, and keeps it as
    /// [`Dataset::on_gpu`]. The driver can start on another thread meanwhile. Grids, and formats that
    /// hold ready lists, make no offer.
    ///
    /// ```
    /// use bfs_host::{Engine, Searcher, io::Reader};
    ///
    /// let engine = Engine::auto(0);
    /// let offered = engine.clone();
    /// let dataset = Reader::new().build_on(move |_| Some(offered.clone())).read(&b"5 6\n6 9\n"[..])?;
    /// let graph = match dataset.on_gpu() {
    ///     Some(built) => built.clone(),
    ///     None => engine.upload(dataset.graph())?,
    /// };
    /// assert_eq!(Searcher::new(&graph)?.run(dataset.ids().vertex("5")?)?, [0, 1, 2]);
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    pub fn build_on(
        mut self,
        offer: impl Fn(u64) -> Option<Engine> + Send + Sync + 'static,
    ) -> Self {
        self.options.builder = Some(Arc::new(offer));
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
        let (dataset, warnings) = open::path(&self.options, path.as_ref(), may_map, &open::graph)?;
        Ok(dataset.with_warnings(warnings))
    }

    /// Reads a stream to its end.
    ///
    /// # Errors
    ///
    /// As [`Self::open`].
    pub fn read(&self, input: impl Read) -> Result<Dataset> {
        let (dataset, warnings) =
            open::stream(&self.options, input, self.stream_name(), &open::graph)?;
        Ok(dataset.with_warnings(warnings))
    }

    /// Reads a table that lists vertices of the graph with these `ids`: one a row if `N` is 1, and
    /// two if it is 2. The graph's ids settle the table's layout.
    ///
    /// Two ids are read as an edge list is. One is a whole line, or below a header it is in the
    /// column `vertex`, or else in the only one that may hold ids.
    ///
    /// # Errors
    ///
    /// As [`Self::open`]. An id that the graph lacks is no error, but is reported in the list.
    pub fn open_list<const N: usize>(
        &self,
        path: impl AsRef<Path>,
        ids: &Ids,
    ) -> Result<VertexList<N>> {
        let make = |source: Option<Source>, load: Load| open::list(source, load, ids);
        open::path(&self.options, path.as_ref(), |_| false, &make).map(VertexList::with_warnings)
    }

    /// As [`Self::open_list`], from a stream.
    ///
    /// ```
    /// use bfs_host::io::Reader;
    ///
    /// let dataset = Reader::new().read("from,to\nAda,Bo\nBo,Cy\n".as_bytes())?;
    /// let sources = Reader::new().read_list("depth,vertex\n0,Cy\n1,Ada\n".as_bytes(), dataset.ids())?;
    /// assert_eq!(sources.rows, [[2], [0]]);
    /// let pairs = Reader::new().read_list("Ada Di\n".as_bytes(), dataset.ids())?;
    /// assert_eq!((pairs.rows[0], &*pairs.absent[0].id), ([0, bfs_host::UNREACHED], "Di"));
    /// # Ok::<(), bfs_host::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Self::open_list`].
    pub fn read_list<const N: usize>(&self, input: impl Read, ids: &Ids) -> Result<VertexList<N>> {
        let make = |source: Option<Source>, load: Load| open::list(source, load, ids);
        open::stream(&self.options, input, self.stream_name(), &make).map(VertexList::with_warnings)
    }

    /// [`Graph::generate`], for a program that takes a generator in place of a file. Of the options,
    /// [`undirected`](Self::undirected) applies, and [`connectivity`](Self::connectivity) to a grid
    /// and [`numeric_ids`](Self::numeric_ids) to any other graph.
    ///
    /// # Errors
    ///
    /// As [`Graph::generate`].
    pub fn generate(&self, generator: Generator, seed: u64) -> Result<Dataset> {
        let mut dataset = (self.options).reshape(Graph::generate(generator, seed)?.into())?;
        if self.options.numeric_ids && !generator.is_grid() {
            dataset.ids = dataset.ids.declared(IdType::Signed(64));
        }
        Ok(dataset)
    }

    fn stream_name(&self) -> &Path {
        self.name.as_deref().unwrap_or(Path::new("standard input"))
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
