//! The options that settle an error or a warning, for each front end to spell in its own way.

use std::fmt::{self, Write};

use super::{Format, Grey};
use crate::Error;

/// An option of [`Reader`](super::Reader) that bears on an error or a warning. It is displayed as
/// the call that sets it.
///
/// ```
/// use bfs_host::io::{Reader, Remedy};
///
/// let error = Reader::new().read(&b"from,to\nZo\xeb,Bo\n"[..]).unwrap_err();
/// assert_eq!(error.advice()[0].remedy, Remedy::Encoding);
/// assert!(error.to_string().contains("Reader::encoding(..)"));
/// assert!(error.spelt(|_| "the menu".into()).contains("; the menu names another"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// Naming the format: this one, or whichever is right.
    Format(Option<Format>),
    /// Naming the separator of fields.
    Separator,
    /// Choosing the columns: these, counted from 1, or whichever are right.
    Columns(Option<[u32; 2]>),
    /// Saying whether the first row is a header.
    Header(bool),
    /// Saying whether marked lines are comments.
    Comments(bool),
    /// Choosing the member of an archive.
    Member,
    /// Naming the encoding of the text.
    Encoding,
    /// Taking each edge as leading one way.
    Directed,
    /// Taking each edge as leading both ways.
    Undirected,
    /// Taking every id as a whole number.
    NumericIds,
    /// Taking every id exactly as it is spelt.
    ExactIds,
    /// Putting the kind of each end before its id.
    PrefixIds,
    /// Passing over the rows that lack an end.
    SkipIncomplete,
    /// Allowing rows of different lengths.
    Ragged,
    /// Allowing fewer edges than a header counts.
    Partial,
    /// Saying what the grey cells of a map are.
    Grey(Grey),
    /// Refusing what gets a warning.
    Strict,
}

impl Remedy {
    /// The name of the reader's method, such as `skip_incomplete`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Format(_) => "format",
            Self::Separator => "separator",
            Self::Columns(_) => "columns",
            Self::Header(_) => "header",
            Self::Comments(_) => "comments",
            Self::Member => "member",
            Self::Encoding => "encoding",
            Self::Directed => "directed",
            Self::Undirected => "undirected",
            Self::NumericIds => "numeric_ids",
            Self::ExactIds => "exact_ids",
            Self::PrefixIds => "prefix_ids",
            Self::SkipIncomplete => "skip_incomplete",
            Self::Ragged => "ragged",
            Self::Partial => "partial",
            Self::Grey(_) => "grey",
            Self::Strict => "strict",
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments = match self {
            Self::Format(Some(format)) => format!("Format::{format:?}"),
            Self::Columns(Some([from, to])) => format!("{from}, {to}"),
            Self::Header(present) | Self::Comments(present) => present.to_string(),
            Self::Grey(grey) => format!("Grey::{grey:?}"),
            Self::Format(None) | Self::Columns(None) => "..".into(),
            Self::Separator | Self::Member | Self::Encoding => "..".into(),
            _ => String::new(),
        };
        write!(f, "Reader::{}({arguments})", self.name())
    }
}

/// A remedy, and what it does in the case at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// The option.
    pub remedy: Remedy,
    /// The words that follow its name, such as "reads the row as an edge".
    pub effect: &'static str,
}

/// What follows the cause in a message: `; A does this, and B does that`.
pub(crate) fn spell_advice(advice: &[Advice], spell: impl Fn(Remedy) -> String) -> String {
    let mut text = String::new();
    for (at, Advice { remedy, effect }) in advice.iter().enumerate() {
        let joint = match at {
            0 => ";",
            _ if at + 1 == advice.len() => ", and",
            _ => ",",
        };
        let _ = write!(text, "{joint} {} {effect}", spell(*remedy));
    }
    text
}

impl Error {
    /// The options of the reader that bear on this error.
    pub fn advice(&self) -> &[Advice] {
        match self {
            Self::BadFile { advice, .. } => advice,
            _ => &[],
        }
    }

    /// The message, with each remedy as `spell` names it: as a program's own flag, for example.
    pub fn spelt(&self, spell: impl Fn(Remedy) -> String) -> String {
        let mut message = self.to_string();
        message.truncate(message.len() - self.advice_in_rust().len());
        message + &spell_advice(self.advice(), spell)
    }

    pub(crate) fn advice_in_rust(&self) -> String {
        spell_advice(self.advice(), |remedy| remedy.to_string())
    }
}
