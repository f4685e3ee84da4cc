//! Splits a record into fields.
//!
//! A quoted field is read by the `csv` crate's parser. That accepts any quoting, so what it took
//! and what it gave are compared afterwards.

use csv_core::{ReadFieldResult, Terminator};

use super::Separator;
use crate::io::Fault;
use crate::io::text::{Lines, is_number, is_space, last_line_end, line_length, trim, words};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum BadQuote {
    Unclosed,
    /// More text follows the closing quote.
    Stray,
}

impl From<BadQuote> for Fault {
    fn from(bad: BadQuote) -> Self {
        Self::new(match bad {
            BadQuote::Unclosed => "a quote is opened here and never closed",
            BadQuote::Stray => {
                "expected a separator after the quote that closes this line's quoted field; a \
                 quote within a field is written twice"
            }
        })
    }
}

impl Separator {
    /// Where the last whole record of `text` ends, given that more text follows.
    pub(super) fn last_record_end(
        self,
        text: &[u8],
        is_comment: impl Fn(&[u8]) -> bool,
    ) -> Option<usize> {
        let text = &text[..last_line_end(text)?];
        if self.leaves_no_quote_open(text) {
            return Some(text.len());
        }
        let (mut lines, mut splitter) = (Lines::new(text), Splitter::new(self));
        while let rest @ [_, ..] = lines.rest() {
            let line = &rest[..line_length(rest)];
            if self.leaves_no_quote_open(line) || is_comment(line) {
                lines.pass(line.len());
                continue;
            }
            match splitter.split_part(rest, true) {
                Ok(length) => lines.pass(length),
                Err(BadQuote::Unclosed) => break,
                // The block's parser reports it.
                Err(BadQuote::Stray) => return Some(text.len()),
            }
        }
        Some(text.len() - lines.rest().len()).filter(|&end| end > 0)
    }

    fn ends_field(self, byte: u8) -> bool {
        self.matches(byte) || byte == b'\n' || byte == b'\r'
    }

    fn skip_padding(self, text: &[u8]) -> &[u8] {
        let padding = |&&byte: &&u8| is_space(byte) && (self == Self::SPACES || byte != self.0);
        &text[text.iter().take_while(padding).count()..]
    }

    /// Whether `text` surely ends outside quotes, as its last quote can open no field.
    fn leaves_no_quote_open(self, text: &[u8]) -> bool {
        let can_only_close = |before: &u8| !(self.ends_field(*before) || *before == b'"');
        let Some(last) = memchr::memrchr(b'"', text) else {
            return true;
        };
        let is_padding = |byte: &&u8| is_space(**byte) && !self.matches(**byte);
        let mut before = text[..last].iter().rev().skip_while(is_padding);
        self == Self::SPACES || before.next().is_some_and(can_only_close)
    }
}

/// `7` for `7 # a remark`; any other field as it is.
pub(super) fn without_remark(field: &[u8]) -> &[u8] {
    let (number, rest) = field.split_at(field.iter().position(|&byte| is_space(byte)).unwrap_or(0));
    match trim(rest) {
        [b'#' | b'%', ..] | [b'/', b'/', ..] if is_number(number) => number,
        _ => field,
    }
}

/// Holds the fields of the record split last.
pub(super) struct Splitter {
    separator: Separator,
    parser: csv_core::Reader,
    /// Room for the content of one quoted field.
    unquoted: Vec<u8>,
    record: csv::ByteRecord,
}

impl Splitter {
    pub fn new(separator: Separator) -> Self {
        let mut parser = csv_core::ReaderBuilder::new();
        match separator {
            // Such a record is one line, so the terminator is free to be a second delimiter.
            Separator::SPACES => parser.delimiter(b' ').terminator(Terminator::Any(b'\t')),
            Separator(byte) => parser.delimiter(byte),
        };
        Self {
            separator,
            parser: parser.build(),
            unquoted: vec![0; 256],
            record: csv::ByteRecord::new(),
        }
    }

    /// Splits the first record of `text`, and returns its length without its line ending.
    pub fn split(&mut self, text: &[u8]) -> Result<usize, BadQuote> {
        self.split_part(text, false)
    }

    /// As [`Self::split`]. Between tabs or spaces, a quote that encloses no field is plain text,
    /// unless its partner may be in text that `more_follows`.
    fn split_part(&mut self, mut text: &[u8], more_follows: bool) -> Result<usize, BadQuote> {
        let separator = self.separator;
        if separator == Separator::SPACES {
            text = &text[..line_length(text)];
            if memchr::memchr(b'"', text).is_none() {
                self.split_at_spaces(text);
                return Ok(text.len());
            }
        }
        self.record.clear();
        let mut rest = text;
        loop {
            let bare = separator.skip_padding(rest);
            if bare.starts_with(b"\"") || separator == Separator::SPACES {
                rest = bare;
            }
            let length = match rest.starts_with(b"\"").then(|| self.push_quoted(rest)) {
                Some(Err(BadQuote::Unclosed)) if more_follows => return Err(BadQuote::Unclosed),
                Some(Err(_)) if separator.0.is_ascii_whitespace() => self.push_plain(rest),
                Some(quoted) => quoted?,
                None => self.push_plain(rest),
            };
            rest = separator.skip_padding(&rest[length..]);
            match rest {
                [] | [b'\n' | b'\r', ..] => return Ok(text.len() - rest.len()),
                _ if separator == Separator::SPACES => {}
                [_separator, next @ ..] => rest = next,
            }
        }
    }

    /// Takes the field that `text` starts with as it stands, and returns its length.
    fn push_plain(&mut self, text: &[u8]) -> usize {
        let end = text.iter().position(|&b| self.separator.ends_field(b));
        let length = end.unwrap_or(text.len());
        self.record.push_field(&text[..length]);
        length
    }

    /// Takes the quoted field that `text` starts with, and returns its length.
    fn push_quoted(&mut self, text: &[u8]) -> Result<usize, BadQuote> {
        self.parser.reset();
        let (mut taken, mut given) = (0, 0);
        let length = loop {
            // A separator after the text shows whether the quotes were closed.
            let delimiter = [self.separator.0];
            let input = text.get(taken..).filter(|rest| !rest.is_empty());
            let (result, read, written) =
                (self.parser).read_field(input.unwrap_or(&delimiter), &mut self.unquoted[given..]);
            (taken, given) = (taken + read, given + written);
            match result {
                ReadFieldResult::Field { .. } => break taken - 1,
                ReadFieldResult::OutputFull => self.unquoted.resize(2 * self.unquoted.len(), 0),
                _ if taken > text.len() => return Err(BadQuote::Unclosed),
                _ => {}
            }
        };
        let (spelt, content) = (&text[..length], &self.unquoted[..given]);
        let doubled = content.iter().filter(|&&byte| byte == b'"').count();
        if !trim(spelt).ends_with(b"\"") || spelt.len() != content.len() + doubled + 2 {
            return Err(BadQuote::Stray);
        }
        self.record.push_field(content);
        Ok(length)
    }

    pub fn split_at_spaces(&mut self, line: &[u8]) {
        self.record.clear();
        self.record.extend(words(trim(line)));
    }

    /// The number of fields, empty ones included. A dictionary at the end, as NetworkX writes it,
    /// is one. Between spaces, a remark at the end is none.
    pub fn width(&self) -> usize {
        let count = self.record.len();
        let ends_in_brace = count > 3 && self.field(count - 1).ends_with(b"}");
        if count < 3 || !ends_in_brace && self.separator != Separator::SPACES {
            return count;
        }
        let end = |column: usize| match self.field(column) {
            [b'{', ..] if ends_in_brace => Some(column + 1),
            [b'#', ..] | b"%" | b"//" if self.separator == Separator::SPACES => Some(column),
            _ => None,
        };
        (2..count).find_map(end).unwrap_or(count)
    }

    pub fn padded_field(&self, column: usize) -> &[u8] {
        self.record.get(column).unwrap_or_default()
    }

    /// Whether every field that is `word` stands in quotes in `line`.
    pub fn quotes_each(&self, line: &[u8], word: &[u8]) -> bool {
        let quoted = [b"\"", word, b"\""].concat();
        memchr::memmem::find_iter(line, &quoted).count()
            >= self.fields().filter(|field| *field == word).count()
    }

    /// A field without its padding; empty if the record has no such column.
    pub fn field(&self, column: usize) -> &[u8] {
        trim(self.padded_field(column))
    }

    pub fn fields(&self) -> impl Iterator<Item = &[u8]> {
        self.record.iter().map(trim)
    }
}
