//! One id, and its spellings.

use std::borrow::Cow;
use std::fmt;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A spelling is an integer only if printing that integer gives it back, so `007` and `+7` are
/// text. Vertices are numbered in this type's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Id<'a> {
    Negative(i64),
    Unsigned(u64),
    Text(&'a [u8]),
}

impl<'a> Id<'a> {
    #[inline]
    pub fn spelt(text: &'a [u8]) -> Self {
        let integer = match text {
            [b'0'] | [b'1'..=b'9', ..] => unsigned(text).map(Self::Unsigned),
            [b'-', b'1'..=b'9', ..] => unsigned(&text[1..])
                .and_then(|magnitude| 0_i64.checked_sub_unsigned(magnitude))
                .map(Self::Negative),
            _ => None,
        };
        integer.unwrap_or(Self::Text(text))
    }

    /// The integer that `text` equals exactly, however it is spelt: `7`, `+07`, `7.0` or `0,7e1`.
    pub fn whole_number(text: &[u8]) -> Option<Id<'static>> {
        if !matches!(text.first()?, b'0'..=b'9' | b'+' | b'-' | b'.') {
            return None;
        }
        let text = str::from_utf8(text).ok()?;
        let (digits, exponent) = match text.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, exponent.parse::<i16>().ok()?),
            // `7,000` may be seven thousand.
            None if text
                .split_once(',')
                .is_some_and(|(_, rest)| rest.len() == 3) =>
            {
                return None;
            }
            None => (text, 0),
        };
        let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
        let significant = fraction.trim_end_matches('0');
        if !significant.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let value: i128 = match significant {
            "" => whole.parse().ok()?,
            _ => [whole, significant].concat().parse().ok()?,
        };
        let exponent = i32::from(exponent) - significant.len() as i32;
        let power = 10_i128.checked_pow(exponent.unsigned_abs())?;
        let value = match exponent {
            0.. => value.checked_mul(power)?,
            _ => (value % power == 0).then_some(value / power)?,
        };
        Self::of_integer(value)
    }

    pub fn of_integer(value: i128) -> Option<Id<'static>> {
        (u64::try_from(value).ok().map(Id::Unsigned))
            .or(i64::try_from(value).ok().map(Id::Negative))
    }

    pub fn integer(self) -> Option<i128> {
        match self {
            Self::Negative(value) => Some(value.into()),
            Self::Unsigned(value) => Some(value.into()),
            Self::Text(_) => None,
        }
    }
}

#[inline]
fn unsigned(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0_u64, |value, &digit| {
        let digit = char::from(digit).to_digit(10)?;
        value.checked_mul(10)?.checked_add(digit.into())
    })
}

/// `name` in Unicode's composed form, without zero-width spaces at its ends.
pub(crate) fn canonical(name: &str) -> Cow<'_, str> {
    let has_no_width = |c| matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}');
    match name.trim_matches(has_no_width) {
        trimmed if is_nfc(trimmed) => trimmed.into(),
        trimmed => trimmed.nfc().collect(),
    }
}

impl From<i64> for Id<'_> {
    #[inline]
    fn from(value: i64) -> Self {
        u64::try_from(value).map_or(Self::Negative(value), Self::Unsigned)
    }
}

impl fmt::Display for Id<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Negative(value) => value.fmt(f),
            Self::Unsigned(value) => value.fmt(f),
            Self::Text(text) => f.pad(&String::from_utf8_lossy(text)),
        }
    }
}
