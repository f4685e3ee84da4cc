//! What a parser reports, before the file's name is attached.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use encoding_rs_rw::MalformedError;

use super::lines::{Lines, last_line_end};
use super::{Advice, Format, Remedy};
use crate::Error;

pub(super) type Parsed<T> = Result<T, Fault>;

/// An error whose path is empty until [`Self::in_file`] sets it.
#[derive(Debug)]
pub(super) struct Fault(pub Error);

impl Fault {
    /// The content is wrong.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(Error::BadFile {
            path: PathBuf::new(),
            line: None,
            reason: reason.into(),
            advice: Vec::new(),
        })
    }

    /// Lines count from 1.
    pub fn at(line: u64, reason: impl Into<String>) -> Self {
        Self::new(reason).on_line(line)
    }

    /// `found` stands where `wanted` should; `None` is the end of the line.
    pub fn expected(wanted: impl Display, found: Option<&[u8]>) -> Self {
        Self::new(match found {
            Some(found) => format!("expected {wanted}, found {}", Quoted(found)),
            None => format!("expected {wanted}, found the end of the line"),
        })
    }

    #[allow(dead_code, reason = "a build with every feature has no use for it")]
    pub fn missing_feature(feature: &str) -> Self {
        Self::new(format!(
            "this build cannot read {feature} files: enable the `{feature}` feature of bfs-host"
        ))
    }

    /// A stream failed after `content`. If that is text, the fault is on the line where it stops.
    pub fn after_reading(content: &[u8], error: io::Error) -> Self {
        if content.contains(&0) {
            return error.into();
        }
        let whole = &content[..last_line_end(content).unwrap_or(0)];
        Self::from(error).on_line(Lines::new(whole).count() as u64 + 1)
    }

    pub fn on_line(self, number: u64) -> Self {
        self.near(Some(number))
    }

    /// As [`Self::on_line`], if the file has lines.
    pub fn near(mut self, number: Option<u64>) -> Self {
        if let Error::BadFile { line, .. } = &mut self.0 {
            *line = number.or(*line);
        }
        self
    }

    /// Turns a line number within a block into one within the file.
    pub fn after_lines(mut self, lines: u64) -> Self {
        if let Error::BadFile { line, .. } = &mut self.0 {
            *line = line.map(|line| line + lines);
        }
        self
    }

    /// Says where the fault is, in a file that has no lines.
    #[cfg(feature = "parquet")]
    pub fn within(mut self, place: impl Display) -> Self {
        if let Error::BadFile { reason, .. } = &mut self.0 {
            *reason = format!("{place}: {reason}");
        }
        self
    }

    /// Appends an option that bears on it, and what that does.
    pub fn advise(mut self, remedy: Remedy, effect: &'static str) -> Self {
        if let Error::BadFile { advice, .. } = &mut self.0 {
            advice.push(Advice { remedy, effect });
        }
        self
    }

    /// Appends the option that reads the file as a plain edge list.
    pub fn or_edge_list(self, effect: &'static str) -> Self {
        self.advise(Remedy::Format(Some(Format::Snap)), effect)
    }

    /// Appends the option that reads adjacency lists, if the file `may_be` some.
    pub fn or_lists(self, may_be: bool) -> Self {
        match may_be {
            true => self.advise(
                Remedy::Format(Some(Format::Adjlist)),
                "reads adjacency lists",
            ),
            false => self,
        }
    }

    /// Appends the two options that override what a file says about direction.
    pub fn advise_direction(self) -> Self {
        (self.advise(Remedy::Directed, "reads every row one way"))
            .advise(Remedy::Undirected, "both ways")
    }

    /// Appends what the user can do about it, other than set an option.
    pub fn hint(mut self, advice: &str) -> Self {
        if let Error::BadFile { reason, .. } = &mut self.0 {
            *reason = format!("{reason}; {advice}");
        }
        self
    }

    /// Names the file, unless one within it has been named.
    pub fn in_file(mut self, file: &Path) -> Error {
        if let Error::BadFile { path, .. } | Error::Io { path, .. } = &mut self.0
            && path.as_os_str().is_empty()
        {
            *path = file.to_owned();
        }
        self.0
    }
}

impl From<io::Error> for Fault {
    /// Decoders report bad content as [`io::ErrorKind::InvalidData`].
    fn from(cause: io::Error) -> Self {
        let path = PathBuf::new();
        match cause.kind() {
            _ if MalformedError::wrapped_in(&cause).is_some() => {
                Self::new("the text is not UTF-8, or not in the encoding that was named").advise(
                    Remedy::Encoding,
                    "names another, such as windows-1252 or shift_jis",
                )
            }
            io::ErrorKind::InvalidData => Self::new(cause.to_string()),
            _ => Self(Error::Io { path, cause }),
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::InvalidGraph { .. }
            | Error::VertexOutOfRange { .. }
            | Error::TooLarge { .. } => Self::new(error.to_string()),
            _ => Self(error),
        }
    }
}

/// Text from a file as it may appear in a message: quoted, shortened, control characters escaped.
pub(super) struct Quoted<'a>(pub &'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN_BYTES: usize = 80;
        let shown = String::from_utf8_lossy(&self.0[..self.0.len().min(SHOWN_BYTES)]);
        let more = self.0.get(SHOWN_BYTES).map_or("", |_| "...");
        write!(f, "{shown:?}{more}")
    }
}

/// The first of `names` for a message, and a count of the rest.
pub(super) fn listed<'a>(names: impl ExactSizeIterator<Item = &'a [u8]>) -> String {
    const SHOWN: usize = 20;
    let count = names.len();
    let shown = Vec::from_iter(names.take(SHOWN).map(|name| Quoted(name).to_string()));
    match count {
        0 => "nothing".into(),
        1..=SHOWN => shown.join(", "),
        _ => format!("{} and {} more", shown.join(", "), count - SHOWN),
    }
}
