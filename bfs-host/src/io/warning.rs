//! What a reader tells its caller about the way that it read a file.

use std::fmt;

use super::Quoted;
use super::remedy::{Advice, Remedy, spell_advice};

/// What a warning is about. All but [`Note`](Self::Note) mean that the file bends its format in a
/// way that leaves one reading, and [`Reader::strict`](super::Reader::strict) refuses those.
///
/// ```
/// use bfs_host::io::{Reader, WarningKind};
///
/// let dataset = Reader::new().read("Roads\n1 2\n2 3\n".as_bytes())?;
/// assert_eq!(dataset.warning_kinds(), [WarningKind::Header]);
/// assert!(dataset.warnings()[0].contains("title"));
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A title, a row of counts or a repeated header was skipped.
    Header,
    /// The file bends its format in another way.
    Format,
    /// Nothing is in doubt: the file was read as it says or as was asked, in a way worth knowing.
    Note,
}

/// A warning or a note. It is displayed with its remedies as calls of [`Reader`](super::Reader).
#[derive(Clone, Debug)]
pub struct Warning {
    kind: WarningKind,
    pub(super) cause: String,
    advice: Vec<Advice>,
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

    pub fn count_skipped_rows(&mut self, count: u64) {
        let message = match count {
            0 => return,
            1 => "1 row lacks an end, and is skipped".into(),
            _ => format!("{count} rows lack an end, and are skipped"),
        };
        self.add(WarningKind::Note, message);
    }
}

/// Something that may happen on many lines and deserves one warning.
#[derive(Clone, Debug, Default)]
pub(super) struct Sightings {
    count: u64,
    /// The first one's line, and its text.
    pub first: Option<(u64, Vec<u8>)>,
}

impl Sightings {
    pub fn record(&mut self, line: u64, text: &[u8]) {
        self.first.get_or_insert_with(|| (line, text.to_vec()));
        self.count += 1;
    }

    /// Adds those of a block that starts `before` lines into the file.
    pub fn append(&mut self, later: Self, before: u64) {
        let first = later.first.map(|(line, text)| (before + line, text));
        self.first = self.first.take().or(first);
        self.count += later.count;
    }

    /// Warns of rows that are skipped, if there are any.
    pub fn warn<'w>(&self, what: &str, warnings: &'w mut Warnings) -> Option<&'w mut Warning> {
        let (line, text) = self.first.as_ref()?;
        let others = match self.count - 1 {
            0 => String::new(),
            others => format!(" (and {others} more)"),
        };
        let cause = format!("line {line}{others}: {} {what}", Quoted(text));
        Some(warnings.add(WarningKind::Header, cause))
    }
}
