//! Lines, whichever way they end.

/// The length of the first line of `text`, without its ending.
#[inline]
pub(in crate::io) fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// The length of the line ending that `text` starts with: LF, CR, CRLF, or the CRCRLF that is left
/// by converting a file twice. Zero if there is none.
#[inline]
pub(in crate::io) fn line_end_length(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] => 2,
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\n' | b'\r', ..] => 1,
        _ => 0,
    }
}

/// Where the last whole line of `text` ends, given that more text follows.
pub(in crate::io) fn last_line_end(text: &[u8]) -> Option<usize> {
    // Up to two final CRs may be the start of a longer ending.
    let undecided = text
        .iter()
        .rev()
        .take(2)
        .take_while(|&&b| b == b'\r')
        .count();
    memchr::memrchr2(b'\n', b'\r', &text[..text.len() - undecided]).map(|at| at + 1)
}

/// Walks over text, counting lines.
#[derive(Clone)]
pub(in crate::io) struct Lines<'a> {
    rest: &'a [u8],
    taken: u64,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            rest: text,
            taken: 0,
        }
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The number of the line taken last.
    #[inline]
    pub fn number(&self) -> u64 {
        self.taken
    }

    /// Steps over a line of `length` bytes, and its ending.
    #[inline]
    pub fn pass(&mut self, length: usize) {
        let after = &self.rest[length..];
        self.rest = &after[line_end_length(after)..];
        self.taken += 1;
    }

    /// Steps over `count` lines, which leave `rest`.
    #[inline]
    pub fn pass_to(&mut self, rest: &'a [u8], count: u64) {
        (self.rest, self.taken) = (rest, self.taken + count);
    }

    /// Steps over the lines that hold only spaces and tabs, and returns whether there were any.
    #[inline]
    pub fn pass_blanks(&mut self) -> bool {
        let (before, mut rest) = (self.taken, self.rest);
        loop {
            match rest {
                [b' ' | b'\t', more @ ..] => rest = more,
                [b'\n' | b'\r', ..] => {
                    rest = &rest[line_end_length(rest)..];
                    (self.rest, self.taken) = (rest, self.taken + 1);
                }
                _ => return self.taken > before,
            }
        }
    }

    /// Steps over `length` bytes that may hold line endings, and the ending after them.
    pub fn pass_several(&mut self, length: usize) {
        let left = self.rest.len() - length;
        while self.next().is_some() && self.rest.len() > left {}
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        if self.rest.is_empty() {
            return None;
        }
        let line = &self.rest[..line_length(self.rest)];
        self.pass(line.len());
        Some(line)
    }
}
