//! What stands between the fields of a row.

use std::str::FromStr;

use super::sample::Row;
use crate::Error;
use crate::io::text::{is_space, words};
use crate::io::{Fault, Quoted, Remedy};

/// What separates the fields of a table. It is parsed from `tab`, `space`, or one ASCII character
/// that is no letter, digit, quote or line ending. `space` is any run of spaces and tabs.
///
/// ```
/// use bfs_host::io::Reader;
///
/// let dataset = Reader::new().separator(":".parse()?).read("1:2\n2:3\n".as_bytes())?;
/// assert_eq!(dataset.graph().vertex_count(), 3);
/// # Ok::<(), bfs_host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Separator(pub(super) u8);

impl FromStr for Separator {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.as_bytes() {
            b"space" => Ok(Self::SPACES),
            b"tab" => Ok(Self::TAB),
            &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => {
                Ok(Self(byte))
            }
            _ => Err(Error::invalid_argument(format!(
                "{name:?} is not a separator; give tab, space, or one ASCII mark other than a quote"
            ))),
        }
    }
}

impl Separator {
    pub(super) const SPACES: Self = Self(b' ');
    pub(super) const TAB: Self = Self(b'\t');
    pub(super) const COMMA: Self = Self(b',');
    /// None: each line is one field.
    pub(super) const LINE: Self = Self(b'\n');
    /// Those of CSV.
    pub(super) const MARKS: [Self; 3] = [Self(b';'), Self::COMMA, Self(b'|')];

    /// The one that a first line such as Excel's `sep=;` states.
    pub(super) fn stated_by(line: &[u8]) -> Option<Self> {
        let (key, value) = line.split_at_checked(4)?;
        let stated = str::from_utf8(value).ok()?.parse().ok();
        stated.filter(|_| key.eq_ignore_ascii_case(b"sep="))
    }

    #[inline(always)]
    pub(super) fn matches(self, byte: u8) -> bool {
        match self {
            Self::SPACES => is_space(byte),
            _ => byte == self.0,
        }
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::SPACES => "spaces".into(),
            Self::TAB => "a tab".into(),
            _ => format!("{:?}", char::from(self.0)),
        }
    }

    /// The error for rows that have only one field, such as `top`.
    pub(super) fn unsplit(self, top: &Row, has_arrow: bool) -> Fault {
        let (line, name) = (Quoted(top.text), self.name());
        let cause = format!("expected an id in column 2 of {line}, split at {name}");
        let fault = Fault::at(top.line, cause);
        match top.text {
            [b'"', .., b'"'] => fault.hint("each row is in quotes as a whole, as when a spreadsheet has it in one cell; split it into columns"),
            _ if has_arrow => fault.hint("put spaces around each arrow, and nothing after the second id"),
            _ if top.width > 1 => fault.hint("put the separator between two ids, and nothing after them"),
            text if text.windows(2).any(|pair| pair == b"::") => fault.advise(Remedy::Separator, "with a single : splits it, into columns 1, 3 and so on"),
            _ => fault.advise(Remedy::Separator, "names another separator"),
        }
    }

    /// Whether it is a single byte, and a space follows it in `line`, as in `Doe, Jane`.
    pub(super) fn is_prose(self, line: &[u8]) -> bool {
        self != Self::SPACES && line.windows(2).any(|pair| pair == [self.0, b' '])
    }

    /// Whether it is prose where it first stands in `line`, with no number after it.
    pub(super) fn joins_words(self, line: &[u8]) -> bool {
        let first = line.windows(3).find(|part| part[0] == self.0);
        first.is_some_and(|part| self.is_prose(part) && !part[2].is_ascii_digit())
    }

    /// How many fields begin after a separator in `text`, which has no quotes.
    #[inline(always)]
    pub(super) fn fields_after(self, text: &[u8]) -> usize {
        match self {
            Self::SPACES => (text.iter().zip(text.iter().skip(1)))
                .filter(|(a, b)| (**a <= b' ') & (**b > b' '))
                .count(),
            _ => text.iter().filter(|&&byte| byte == self.0).count(),
        }
    }

    /// A field of a `line` that has no quotes; empty if there is no such column.
    pub(super) fn unquoted_field(self, line: &[u8], column: usize) -> &[u8] {
        let field = match self {
            Self::SPACES => words(line).nth(column),
            _ => line.split(|&byte| byte == self.0).nth(column),
        };
        field.unwrap_or_default()
    }
}
