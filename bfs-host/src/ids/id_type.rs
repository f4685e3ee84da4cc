//! The type of a graph's ids.

use std::fmt;

/// The type of a graph's ids, or of a column of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IdType {
    /// Integers of so many bits. Only negative ids beside ones past `i64::MAX` take 128.
    Signed(u8),
    /// Integers of so many bits, up to 64, and none negative.
    Unsigned(u8),
    /// Text, even if it is all digits.
    Text,
    /// A grid's cells, spelt `x,y` or `x,y,z`.
    Cell,
}

impl IdType {
    /// Whether it is [`Signed`](Self::Signed) or [`Unsigned`](Self::Unsigned).
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Signed(_) | Self::Unsigned(_))
    }

    /// The narrowest type that holds every value of both.
    pub(crate) fn common(self, other: Self) -> Self {
        match (self, other) {
            (Self::Signed(a), Self::Signed(b)) => Self::Signed(a.max(b)),
            (Self::Unsigned(a), Self::Unsigned(b)) => Self::Unsigned(a.max(b)),
            (Self::Signed(signed), Self::Unsigned(unsigned))
            | (Self::Unsigned(unsigned), Self::Signed(signed)) => {
                Self::Signed(signed.max(2 * unsigned))
            }
            _ => Self::Text,
        }
    }
}

impl fmt::Display for IdType {
    /// As Arrow and NumPy name it, such as `int32`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signed(bits) => write!(f, "int{bits}"),
            Self::Unsigned(bits) => write!(f, "uint{bits}"),
            Self::Text => f.write_str("text"),
            Self::Cell => f.write_str("cell"),
        }
    }
}
