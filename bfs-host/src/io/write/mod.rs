//! Writes a dataset in another format, and says what that format cannot hold.

mod graphs;
mod losses;
mod mapping;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::ids::Scheme;
use super::{Dataset, Fault, Ids, Parsed, gbfs};
use crate::support::replacement::Replacement;
use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Target {
    Gbfs,
    Mtx,
    El,
    Sg,
}

impl Target {
    fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("gbfs") => Ok(Self::Gbfs),
            Some("mtx") => Ok(Self::Mtx),
            Some("el") => Ok(Self::El),
            Some("sg") => Ok(Self::Sg),
            _ => Err(Error::invalid_argument(format!(
                "cannot write {}: the name must end in .gbfs, .mtx, .el or .sg",
                path.display()
            ))),
        }
    }

    /// The number that the format gives the first vertex, or `None` if it can hold these ids.
    fn renumbers_from(self, ids: &Ids) -> Option<u64> {
        let first = u64::from(self == Self::Mtx);
        let holds_ids = match (&ids.scheme, self) {
            (_, Self::Gbfs) | (Scheme::Consecutive { .. }, Self::El) => true,
            (Scheme::Consecutive { first: own, .. }, _) => *own == first,
            (Scheme::Table(table), Self::El) => {
                table.negative_count == 0 && table.text_ends.is_empty()
            }
            _ => false,
        };
        (!holds_ids).then_some(first)
    }
}

/// Writes `.gbfs`, `.mtx`, `.el` or `.sg`, by the extension of `path`. The file appears whole or
/// not at all.
///
/// Only `.gbfs` holds everything. Where the format cannot hold the ids, the vertices are numbered
/// in order, and a CSV file named `path` plus `.ids.csv` gives the id of each. The notes that are
/// returned name that file and all that is lost: show them to the user. [`Writer`] does the same in
/// steps, and has an option.
///
/// ```
/// use bfs_host::io::{Reader, write};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("friends.gbfs");
/// let parsed = Reader::new().read("from,to\nAda,Bo\n".as_bytes())?;
/// assert!(write(&parsed, &path)?.is_empty());
/// let mapped = Reader::new().open(&path)?;
/// assert_eq!(mapped.ids().name(1).to_string(), "Bo");
/// # Ok::<(), bfs_host::Error>(())
/// ```
///
/// # Errors
///
/// If the extension is another, the format would lose vertices or could not be read back, or
/// writing fails.
pub fn write(dataset: &Dataset, path: impl AsRef<Path>) -> Result<Vec<String>> {
    let written = Writer::create(path)?.write(dataset)?;
    let defused = written.defused_ids();
    let mut notes = written.commit()?;
    if defused > 0 {
        notes.push(format!(
            "in that file, ' stands before each id that a spreadsheet would run as a formula, {defused} in all; .gbfs keeps ids exact"
        ));
    }
    Ok(notes)
}

/// [`write()`] in steps, so that a wrong name shows before a long load. No file changes until
/// [`Written::commit`].
///
/// ```
/// use bfs_host::io::{Reader, Writer};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("sums.mtx");
/// let writer = Writer::create(&path)?.keep_formulas();
/// let mapping = writer.mapping_path();
/// writer.write(&Reader::new().read("from,to\n=1+1,two\n".as_bytes())?)?.commit()?;
/// assert_eq!(std::fs::read_to_string(mapping).unwrap(), "vertex,id\n1,=1+1\n2,two\n");
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[must_use]
pub struct Writer {
    path: PathBuf,
    target: Target,
    file: Replacement,
    defuses: bool,
}

impl Writer {
    /// Opens the file that will take the place of `path`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] for an unknown extension, and [`Error::Io`] if it cannot be opened.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self {
            path: path.to_owned(),
            target: Target::of(path)?,
            file: Replacement::of(path).map_err(failure(path))?,
            defuses: true,
        })
    }

    /// Spells the mapping file's ids exactly, and not as [`defuse_formula`](super::defuse_formula) does.
    pub fn keep_formulas(mut self) -> Self {
        self.defuses = false;
        self
    }

    /// Where the ids go if the format cannot hold them.
    pub fn mapping_path(&self) -> PathBuf {
        self.path.with_added_extension("ids.csv")
    }

    /// Writes the graph, and its mapping file if it needs one.
    ///
    /// # Errors
    ///
    /// As [`write()`].
    pub fn write(self, dataset: &Dataset) -> Result<Written> {
        let (graph, ids) = (dataset.try_graph()?, dataset.ids());
        let (target, mapping_path) = (self.target, self.mapping_path());
        let first = target.renumbers_from(ids);
        let numbered = first.map(|first| Ids::consecutive(first, ids.len()));
        let written_ids = numbered.as_ref().unwrap_or(ids);
        let mut notes = losses::check(dataset, target, &self.path)?;

        fill(&self.file, &self.path, |file| match target {
            Target::Gbfs => gbfs::write(graph, ids, file),
            Target::Mtx => graphs::write_mtx(graph, file),
            Target::El => graphs::write_el(graph, written_ids, file),
            Target::Sg => graphs::write_sg(graph, file),
        })?;
        let (mut files, mut defused_ids) = (vec![(self.file, self.path)], 0);
        if let Some(first) = first {
            let replacement = Replacement::of(&mapping_path).map_err(failure(&mapping_path))?;
            fill(&replacement, &mapping_path, |file| {
                defused_ids = mapping::write(ids, first, self.defuses, file)?;
                Ok(())
            })?;
            notes.push(format!(
                "this format cannot hold the ids, so the vertices are numbered from {first}; {} gives the id of each",
                mapping_path.display()
            ));
            files.push((replacement, mapping_path));
        } else if mapping_path.exists() {
            notes.push(format!(
                "the ids are kept, so the earlier {} does not apply",
                mapping_path.display()
            ));
        }
        Ok(Written {
            files,
            notes,
            defused_ids,
        })
    }
}

/// What a [`Writer`] wrote: complete, but not yet in place. Dropping it leaves nothing behind.
#[must_use]
pub struct Written {
    files: Vec<(Replacement, PathBuf)>,
    notes: Vec<String>,
    defused_ids: u32,
}

impl Written {
    /// How many ids of the mapping file got a `'`.
    pub fn defused_ids(&self) -> u32 {
        self.defused_ids
    }

    /// Puts the files in place. The notes name the mapping file, and all that is lost.
    ///
    /// # Errors
    ///
    /// If a file cannot be renamed.
    pub fn commit(self) -> Result<Vec<String>> {
        for (file, path) in self.files {
            file.commit().map_err(failure(&path))?;
        }
        Ok(self.notes)
    }
}

/// Also syncs the file, so that a full disk shows before either file takes its place.
fn fill(
    replacement: &Replacement,
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Parsed<()>,
) -> Result<()> {
    let mut file = BufWriter::with_capacity(BUFFER_BYTES, replacement.file());
    write(&mut file).map_err(|fault| fault.in_file(path))?;
    let synced = file.flush().and_then(|()| replacement.file().sync_all());
    synced.map_err(failure(path))
}

fn failure(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Fault::from(cause).in_file(path)
}
