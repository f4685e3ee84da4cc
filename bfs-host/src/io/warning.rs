//! What a reader tells its caller about the way that it read a file.

use std::fmt;

use super::remedy::{Advice, Remedy, spell_advice};

/// What a warning is about. All but [`Note`](Self::Note) mean that the graph may not be the one
/// that was meant, and [`Reader::strict`](super::Reader::strict) refuses those.
///
/// ```
/// use bfs_host::io::{Reader, WarningKind};
///
/// let dataset = Reader::new().read("# An undirected graph\n1 2\n".as_bytes())?;
/// assert_eq!(dataset.warning_kinds(), [WarningKind::Direction]);
/// assert!(dataset.warnings()[0].contains("--undirected"));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// The endpoints may be in other columns.
    Columns,
    /// The graph is read as directed, and may not be.
    Direction,
    /// A row may or may not be a header, a title or a count.
    Header,
    /// A line may or may not be a comment.
    Comments,
    /// Two ids may be one vertex, or one id two.
    Ids,
    /// The file may be in another format or be truncated, or bends its format.
    Format,
    /// Nothing is in doubt: the file was read as it says or as was asked, in a way worth knowing.
    Note,
}

/// A warning or a note. It is displayed with its remedies as calls of [`Reader`](super::Reader).
#[derive(Clone, Debug)]
pub struct Warning {
    kind: WarningKind,
    pub(super) cause: String,
    pub(super) advice: Vec<Advice>,
}

impl Warning {
    /// What it is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The options of the reader that bear on it.
    pub fn advice(&self) -> &[Advice] {
        &self.advice
    }

    /// The message, with each remedy as `spell` names it.
    pub fn spelt(&self, spell: impl Fn(Remedy) -> String) -> String {
        self.cause.clone() + &spell_advice(&self.advice, spell)
    }

    pub(super) fn advise(&mut self, remedy: Remedy, effect: &'static str) -> &mut Self {
        self.advice.push(Advice { remedy, effect });
        self
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelt(|remedy| remedy.to_string()))
    }
}

/// In the order in which they arose.
#[derive(Clone, Debug, Default)]
pub(super) struct Warnings(pub Vec<Warning>);

impl Warnings {
    pub fn add(&mut self, kind: WarningKind, cause: impl Into<String>) -> &mut Warning {
        let (cause, advice, at) = (cause.into(), Vec::new(), self.0.len());
        self.0.push(Warning {
            kind,
            cause,
            advice,
        });
        &mut self.0[at]
    }

    pub fn maybe(&mut self, kind: WarningKind, cause: Option<String>) {
        if let Some(cause) = cause {
            self.add(kind, cause);
        }
    }

    pub fn count_skipped_rows(&mut self, count: u64) {
        let message = match count {
            0 => return,
            1 => "1 row lacks an end, and is skipped".into(),
            _ => format!("{count} rows lack an end, and are skipped"),
        };
        self.add(WarningKind::Note, message);
    }
}
