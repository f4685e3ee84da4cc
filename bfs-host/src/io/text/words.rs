//! Words and numbers within a line.

use super::{Lines, leading_digits};
use crate::io::{Fault, Parsed};

/// Space within a line. 0x1a is the end-of-file mark of DOS.
#[inline]
pub(in crate::io) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c | 0x1a)
}

/// Strips padding: spaces of any width, none included, and marks of direction and byte order.
#[inline]
pub(in crate::io) fn trim(mut text: &[u8]) -> &[u8] {
    if let [b'!'..=b'~', .., b'!'..=b'~'] = text {
        return text;
    }
    loop {
        text = match text {
            [first, rest @ ..] if is_space(*first) => rest,
            [rest @ .., last] if is_space(*last) => rest,
            [0xc2, 0xa0, rest @ ..] | [rest @ .., 0xc2, 0xa0] => rest,
            [0xef, 0xbb, 0xbf, rest @ ..] | [rest @ .., 0xef, 0xbb, 0xbf] => rest,
            [0xe2, 0x80, 0x80..=0x8f | 0xaa..=0xaf, rest @ ..]
            | [rest @ .., 0xe2, 0x80, 0x80..=0x8f | 0xaa..=0xaf] => rest,
            [0xe3, 0x80, 0x80, rest @ ..] | [rest @ .., 0xe3, 0x80, 0x80] => rest,
            [0xe2, 0x81, 0xa0, rest @ ..] | [rest @ .., 0xe2, 0x81, 0xa0] => rest,
            _ => return text,
        };
    }
}

/// The lines that are not empty, without their padding.
pub(in crate::io) fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    Lines::new(text).map(trim).filter(|line| !line.is_empty())
}

#[inline]
pub(in crate::io) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(|&byte| is_space(byte))
        .filter(|word| !word.is_empty())
}

/// The value of a word that is all digits.
#[inline]
pub(in crate::io) fn unsigned(word: &[u8]) -> Option<u64> {
    let (value, length) = leading_digits(word)?;
    (length == word.len()).then_some(value)
}

/// A count in a header, which `what` names.
pub(in crate::io) fn count(word: Option<&[u8]>, what: &str) -> Parsed<u64> {
    word.and_then(unsigned)
        .ok_or_else(|| Fault::expected(what, word))
}

/// Checks a weight or the like, which `what` names.
#[inline]
pub(in crate::io) fn value(word: Option<&[u8]>, what: &str) -> Parsed<()> {
    (word.is_some_and(is_value).then_some(())).ok_or_else(|| Fault::expected(what, word))
}

/// The vertex that an index from 1 to `vertex_count` stands for.
#[inline]
pub(in crate::io) fn index(word: Option<&[u8]>, vertex_count: u32, what: &str) -> Parsed<u32> {
    match word.and_then(unsigned) {
        Some(index) if (1..=u64::from(vertex_count)).contains(&index) => Ok(index as u32 - 1),
        Some(index) => Err(Fault::new(format!(
            "{what} of {index} is out of range: expected 1 to {vertex_count}"
        ))),
        None => Err(Fault::expected(
            format_args!("{what} from 1 to {vertex_count}"),
            word,
        )),
    }
}

/// Whether a word is a finite decimal number, with a point or a comma.
pub(in crate::io) fn is_number(word: &[u8]) -> bool {
    let text = String::from_utf8_lossy(word).replacen(',', ".", 1);
    word.iter().any(u8::is_ascii_digit) && text.parse::<f64>().is_ok()
}

/// Whether a field is how R, pandas, databases or spreadsheets write that there is no value.
#[inline]
pub(in crate::io) fn is_missing_word(field: &[u8]) -> bool {
    matches!(
        field,
        b"NA" | b"N/A" | b"n/a" | b"<NA>" | b"NaN" | b"nan" | b"NaT" | b"None" | b"\\N"
    ) || matches!(
        field,
        b"NULL" | b"null" | b"(null)" | b"[NULL]" | b"<null>" | b"undefined"
    ) || matches!(field, b"<nil>" | b"(blank)" | b"-nan" | b"#NV")
        || field.strip_prefix(b"#").is_some_and(is_spreadsheet_error)
}

/// What follows the `#` of `#N/A`, `#REF!` or `#NAME?`, in any language.
fn is_spreadsheet_error(name: &[u8]) -> bool {
    let name = String::from_utf8_lossy(name);
    let has_shape = match name.chars().count() {
        ..3 => false,
        3 => name.chars().nth(1) == Some('/'),
        _ => name.ends_with(['!', '?']),
    };
    has_shape && !name.contains(|c: char| c.is_lowercase() || c.is_whitespace())
}

/// Whether a field of a column of numbers stands for no value. Among names, `Nan` and `-` may be some.
pub(in crate::io) fn is_missing(field: &[u8]) -> bool {
    const WORDS: [&str; 11] = [
        "", "na", "n/a", "nan", "null", "none", "nil", "missing", "-", "?", ".",
    ];
    is_missing_word(field) || (WORDS.iter()).any(|word| word.as_bytes().eq_ignore_ascii_case(field))
}

/// Whether a word can be a weight. Weights are ignored, so this only looks for what no number has.
#[inline]
pub(in crate::io) fn is_value(word: &[u8]) -> bool {
    let is_numeric =
        |byte: &u8| matches!(byte, b'0'..=b'9' | b'+'..=b'.' | b'e' | b'E' | b'd' | b'D');
    word.iter().all(is_numeric) && word.iter().any(u8::is_ascii_digit)
        || str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok())
}

/// Whether a field is neither a weight nor stands for none.
#[inline]
pub(in crate::io) fn is_word(field: &[u8]) -> bool {
    !is_value(field) && !is_missing(field)
}

/// Whether a word can be a recent year.
pub(in crate::io) fn is_year(word: &[u8]) -> bool {
    unsigned(word).is_some_and(|year| (1900..2100).contains(&year))
}
