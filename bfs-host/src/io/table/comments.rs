//! Tells comments from ids that merely begin like one.

use super::Separator;
use crate::io::text::{is_missing_word, is_number, is_space, trim};
use crate::io::{Fault, Parsed, Quoted, Remedy};

/// How a line begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    None,
    /// `# text`, or a code fence.
    Spaced,
    /// `#text`.
    Joined,
}

pub(super) fn begins_like_comment(text: &[u8]) -> bool {
    matches!(text, [b'#' | b'%', ..] | [b'/', b'/', ..])
}

impl Mark {
    pub fn of(line: &[u8], separator: Separator) -> Self {
        let empty_first_field = separator == Separator::TAB && line.starts_with(b"\t");
        let line = trim(line);
        if line.starts_with(b"```") && !line.iter().any(|&byte| separator.matches(byte)) {
            return Self::Spaced;
        }
        if empty_first_field || !begins_like_comment(line) {
            return Self::None;
        }
        let separates = |byte: u8| separator != Separator::SPACES && byte == separator.0;
        match (line.iter()).find(|&&byte| !byte.is_ascii_punctuation() || separates(byte)) {
            Some(&byte) if !is_space(byte) || separates(byte) => Self::Joined,
            _ => Self::Spaced,
        }
    }
}

/// What is known of a table's marked lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CommentRule {
    /// The caller's word on whether they are comments.
    Stated(bool),
    /// Some ids begin with a mark.
    BeginIds,
    /// The table is a list, and no id of its graph begins so.
    AmongKnownIds,
    AmongNumbers,
    AmongNames,
}

impl CommentRule {
    /// Judges a marked `line`. If it has the shape of a row, `row` is its first field and last end.
    pub fn is_comment(self, line: &[u8], at: Separator, row: Option<[&[u8]; 2]>) -> Parsed<bool> {
        let is_spaced = Mark::of(line, at) == Mark::Spaced;
        match (self, row) {
            (Self::Stated(stated), _) => Ok(stated),
            (_, Some([first, _])) if is_missing_word(first) => Ok(false),
            (Self::BeginIds, _) if !is_spaced => Ok(false),
            (_, None) | (Self::AmongKnownIds, _) => Ok(true),
            _ if is_spaced && (at.matches(b' ') || at == Separator::LINE) => Ok(true),
            _ if is_spaced && at.is_prose(line) => Ok(true),
            // `#src dst` and `#nodes 2` are remarks, but `#1 2` may be a row.
            (Self::AmongNumbers, Some([first, last]))
                if is_spaced || !is_number(last) || at.matches(b' ') && !is_number(&first[1..]) =>
            {
                Ok(true)
            }
            _ => {
                let line = Quoted(line);
                let cause = format!("{line} begins like a comment, but has the shape of a row");
                let fault = Fault::new(cause).advise(Remedy::Comments(true), "skips such lines");
                Err(fault.advise(Remedy::Comments(false), "reads them as rows"))
            }
        }
    }
}
