//! Writes a dataset in another format, and says what that format cannot hold.

mod graphs;
pub(crate) mod mapping;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::fault::{Fault, Parsed};
use super::ids::Scheme;
use super::{Dataset, Ids, gbfs};
use crate::support::replacement::Replacement;
use crate::{Direction, Error, Result};

const BUFFER_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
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

/// Checks that [`write()`] knows the extension of `path`, so that a long load is not wasted.
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    Target::of(path.as_ref()).map(drop)
}

/// Writes `.gbfs`, `.mtx`, `.el` or `.sg`, by the extension of `path`. The file appears whole or
/// not at all.
///
/// Only `.gbfs` holds everything. Where the format cannot hold the ids, the vertices are numbered
/// in order, and a CSV file named `path` plus `.ids.csv` gives the id of each. The notes that are
/// returned name that file and all that is lost: show them to the user.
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
/// If the extension is another, the graph is too large for `.sg`, or writing fails.
pub fn write(dataset: &Dataset, path: impl AsRef<Path>) -> Result<Vec<String>> {
    let path = path.as_ref();
    check_writable(path)?;
    write_into(
        dataset,
        path,
        Replacement::of(path).map_err(failure(path))?,
        false,
    )
}

/// As [`write()`], for a caller that has already opened the replacement of `path`.
/// `defuse_formulas` applies to the file of ids.
pub fn write_into(
    dataset: &Dataset,
    path: &Path,
    graph_file: Replacement,
    defuse_formulas: bool,
) -> Result<Vec<String>> {
    let target = Target::of(path)?;
    let first = target.renumbers_from(&dataset.ids);
    let numbered = first.map(|first| Ids::consecutive(first, dataset.ids.len()));
    let written_ids = numbered.as_ref().unwrap_or(&dataset.ids);
    let mut notes = losses(dataset, target)?;

    fill(&graph_file, path, |file| match target {
        Target::Gbfs => {
            super::mapped::require_little_endian().and_then(|()| gbfs::write(dataset, file))
        }
        Target::Mtx => graphs::write_mtx(&dataset.graph, file),
        Target::El => graphs::write_el(&dataset.graph, written_ids, file),
        Target::Sg => graphs::write_sg(&dataset.graph, file),
    })?;
    let mapping_path = mapping::mapping_path(path);
    let mut mapping_file = None;
    if let Some(first) = first {
        let replacement = Replacement::of(&mapping_path).map_err(failure(&mapping_path))?;
        fill(&replacement, &mapping_path, |file| {
            Ok(mapping::write(&dataset.ids, first, defuse_formulas, file)?)
        })?;
        mapping_file = Some(replacement);
        notes.push(format!(
            "this format cannot hold the ids, so the vertices are numbered from {first}; {} gives the id of each",
            mapping_path.display()
        ));
    } else if mapping_path.exists() {
        notes.push(format!(
            "the ids are kept, so the earlier {} does not apply",
            mapping_path.display()
        ));
    }
    graph_file.commit().map_err(failure(path))?;
    if let Some(mapping_file) = mapping_file {
        mapping_file.commit().map_err(failure(&mapping_path))?;
    }
    Ok(notes)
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
    move |cause| Fault::Io(cause).in_file(path)
}

fn losses(dataset: &Dataset, target: Target) -> Result<Vec<String>> {
    let graph = &dataset.graph;
    let mut notes = Vec::new();
    if graph.grid().is_some() && target != Target::Gbfs {
        notes.push("the grid's shape is lost: it becomes an ordinary graph, whose blocked cells are isolated vertices".into());
    }
    if target != Target::El {
        return Ok(notes);
    }
    if graph.direction() == Direction::Undirected {
        notes.push("an .el file cannot say that the graph is undirected, so each edge is written in both directions".into());
    }
    let mut has_edge: Vec<bool> =
        crate::support::host_memory::zeroed(graph.vertex_count() as usize)?;
    for (from, to) in graphs::arcs(graph).filter(|(from, to)| from != to) {
        (has_edge[from as usize], has_edge[to as usize]) = (true, true);
    }
    if let Some(first) = has_edge.iter().position(|&has| !has) {
        notes.push(format!(
            "an .el file cannot hold isolated vertices, so {} are lost, the first of them {:?}",
            has_edge.iter().filter(|&&has| !has).count(),
            dataset.ids.name(first as u32).to_string()
        ));
    }
    Ok(notes)
}
