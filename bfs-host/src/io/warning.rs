//! What a reader tells its caller about the way that it read a file.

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

/// Messages with their kinds, in the order in which they arose.
#[derive(Clone, Debug, Default)]
pub(super) struct Warnings {
    pub kinds: Vec<WarningKind>,
    pub messages: Vec<String>,
}

impl Warnings {
    /// Adds `message`, if there is one.
    pub fn add(&mut self, kind: WarningKind, message: impl Into<Option<String>>) {
        if let Some(message) = message.into() {
            self.kinds.push(kind);
            self.messages.push(message);
        }
    }

    pub fn append(&mut self, later: Self) {
        self.kinds.extend(later.kinds);
        self.messages.extend(later.messages);
    }

    pub fn count_skipped_rows(&mut self, count: u64) {
        let message = match count {
            0 => return,
            1 => "1 row lacks an end, and is skipped".into(),
            _ => format!("{count} rows lack an end, and are skipped"),
        };
        self.add(WarningKind::Note, message);
    }

    /// All but the notes.
    pub fn doubts(&self) -> impl Iterator<Item = &str> {
        (self.kinds.iter().zip(&self.messages))
            .filter(|(kind, _)| **kind != WarningKind::Note)
            .map(|(_, message)| message.as_str())
    }
}
