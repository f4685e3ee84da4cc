//! The formats and their names.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::compression::Codec;
use crate::Error;

/// A graph file format. Its name, as [`FromStr`] reads it, is the variant's in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Matrix Market, in coordinate layout.
    Mtx,
    /// SNAP, and any other edge list separated by spaces or tabs.
    Snap,
    /// An edge list separated by commas, semicolons or bars.
    Csv,
    /// An edge list separated by tabs.
    Tsv,
    /// Apache Parquet. Needs the `parquet` feature.
    Parquet,
    /// A KONECT edge list.
    Konect,
    /// DIMACS shortest paths, cliques and colourings, and the graphs of the PACE challenges.
    Gr,
    /// METIS adjacency lists.
    Metis,
    /// The GAP Benchmark Suite's edge list.
    El,
    /// The GAP Benchmark Suite's weighted edge list.
    Wel,
    /// The GAP Benchmark Suite's serialised graph.
    Sg,
    /// LDBC Graphalytics: an `.e` file with its `.v` and `.properties`.
    Graphalytics,
    /// A Moving AI grid map.
    Map,
    /// An image whose light pixels are open cells. Needs the `png` feature.
    Png,
    /// This crate's own binary form.
    Gbfs,
    /// Adjacency lists: on each line a vertex, and then its neighbours.
    Adjlist,
    /// Cytoscape's SIF: on each line a source, a relation, and then targets.
    Sif,
    /// GraphML. Needs the `graphml` feature.
    Graphml,
    /// A sparse matrix from SciPy's `save_npz`. Needs the `npz` feature.
    Npz,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Mtx,
        Self::Snap,
        Self::Csv,
        Self::Tsv,
        Self::Parquet,
        Self::Konect,
        Self::Gr,
        Self::Metis,
        Self::El,
        Self::Wel,
        Self::Sg,
        Self::Graphalytics,
        Self::Map,
        Self::Png,
        Self::Gbfs,
        Self::Adjlist,
        Self::Sif,
        Self::Graphml,
        Self::Npz,
    ];

    /// The format's name, which is also its usual extension, and then its other extensions.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Mtx => &["mtx", "mm"],
            Self::Snap => &["snap", "txt", "edges", "edgelist"],
            Self::Csv => &["csv"],
            Self::Tsv => &["tsv", "tab"],
            Self::Parquet => &["parquet", "pq"],
            Self::Konect => &["konect"],
            Self::Gr => &["gr", "dimacs", "col", "clq"],
            Self::Metis => &["metis", "graph", "mgraph"],
            Self::El => &["el"],
            Self::Wel => &["wel"],
            Self::Sg => &["sg"],
            Self::Graphalytics => &["graphalytics", "e", "v", "properties"],
            Self::Map => &["map"],
            Self::Png => &["png"],
            Self::Gbfs => &["gbfs"],
            Self::Adjlist => &["adjlist"],
            Self::Sif => &["sif"],
            Self::Graphml => &["graphml"],
            Self::Npz => &["npz"],
        }
    }

    /// What a file's name suggests, looking past `.gz` and the like.
    pub(super) fn suggested_by(path: &Path) -> Option<Self> {
        let by_extension = |format: &Self| has_extension(path, format.extensions());
        let is_konect = || {
            without_compression(path)
                .to_string_lossy()
                .starts_with("out.")
        };
        (Self::ALL.iter().copied().find(by_extension))
            .or_else(|| is_konect().then_some(Self::Konect))
    }

    pub(super) fn is_binary(self) -> bool {
        use Format::*;
        matches!(self, Gbfs | Sg | Parquet | Png | Npz)
    }

    /// Whether the endpoints are columns of a table, which the caller may choose.
    pub(super) fn has_columns(self) -> bool {
        use Format::*;
        matches!(self, Snap | Csv | Tsv | El | Wel | Parquet)
    }
}

/// Whether the extension before any `.gz` or the like is among `extensions`, in any letter case.
pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = without_compression(path).extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| own.eq_ignore_ascii_case(known))
}

/// The file's name without a final `.gz` or the like.
pub(super) fn without_compression(path: &Path) -> &Path {
    let compressed = path.extension().is_some_and(|extension| {
        (Codec::EXTENSIONS.iter()).any(|known| extension.eq_ignore_ascii_case(known))
    });
    let name = if compressed {
        path.file_stem()
    } else {
        path.file_name()
    };
    Path::new(name.unwrap_or_default())
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.extensions()[0])
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let answers = |format: &&Self| format.extensions()[0].eq_ignore_ascii_case(name);
        Self::ALL.iter().find(answers).copied().ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(Self::to_string).collect();
            Error::invalid_argument(format!(
                "{name:?} is not a format; choose from {}",
                known.join(", ")
            ))
        })
    }
}
