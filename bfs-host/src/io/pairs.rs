//! Lists of pairs of a graph's ids, which are read as an edge list is.

use std::path::Path;

use super::fault::Fault;
use super::ids::Chunks;
use super::{Dataset, Ids, Reader, WarningKind};
use crate::Result;

/// The rows of a table of two ids, in order, with repeats and pairs of one id.
pub struct IdPairs {
    /// The ids that occur in the table, which the graph may lack.
    pub ids: Ids,
    /// Numbers of `ids`, in the pieces in which they were read.
    pub rows: Chunks,
    /// As a dataset has them.
    pub warnings: Vec<(WarningKind, String)>,
}

impl IdPairs {
    /// `read` opens the file called `name` with the reader that it is given. The ids of the `graph`
    /// settle the separator, and whether the first row is a header.
    pub fn read(
        mut reader: Reader,
        graph: &Ids,
        name: &Path,
        read: impl FnOnce(&Reader) -> Result<Dataset>,
    ) -> Result<Self> {
        let is_strict = std::mem::take(&mut reader.options.strict);
        reader.options.pairs_of = Some(graph.clone());
        let dataset = read(&reader)?;
        let warnings = (dataset.warning_kinds().iter().zip(dataset.warnings()))
            // The graph's ids and direction are known.
            .filter(|(kind, _)| !matches!(kind, WarningKind::Ids | WarningKind::Direction))
            .map(|(&kind, message)| (kind, without_flags(kind, message)));
        let warnings: Vec<_> = warnings.collect();
        let mut doubts = (warnings.iter()).filter(|(kind, _)| *kind != WarningKind::Note);
        if let Some((_, doubt)) = doubts.next().filter(|_| is_strict) {
            return Err(Fault::new(format!("--strict allows no doubt: {doubt}")).in_file(name));
        }
        Ok(Self {
            ids: dataset.ids,
            rows: dataset.rows,
            warnings,
        })
    }
}

/// The flags that a warning ends with describe the graph's file, and not this one.
fn without_flags(kind: WarningKind, message: &str) -> String {
    let doubt = message.rsplit_once("; --").map_or(message, |parts| parts.0);
    match kind {
        WarningKind::Columns | WarningKind::Header => {
            format!("{doubt}; columns named source and target settle it")
        }
        _ => doubt.to_owned(),
    }
}
