//! From a file's bytes to its content: decompression and decoding.

pub(super) mod expansion;

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs_rw::DecodingReader;

use super::compression::Codec;
use super::lines::last_line_end;
use super::{Encoding, Fault, Parsed};
use expansion::{Expansion, PastLimit, UNPACK};

/// How much of the content is inspected to decide the format and the layout.
const HEAD_BYTES: usize = 256 << 10;
/// A download is sometimes compressed once more on its way.
const MAX_COMPRESSION_LAYERS: usize = 2;

/// A stream whose beginning can be looked at before it is read.
pub(super) struct Source<'a> {
    head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    /// Whether these are the very bytes that the caller gave.
    is_stored: bool,
    expansion: Expansion,
}

impl<'a> Source<'a> {
    /// Sees through compression, whatever the file is called.
    pub fn new(input: impl Read + 'a) -> Parsed<Self> {
        let mut source = Self::peek(input, Expansion::default())?;
        source.is_stored = true;
        source.unpacked()
    }

    /// As [`Self::new`], for a member of an archive.
    pub fn within(member: impl Read + 'a, expansion: &Expansion) -> Parsed<Self> {
        Self::peek(member, expansion.clone())?.unpacked()
    }

    fn unpacked(mut self) -> Parsed<Self> {
        for _ in 0..MAX_COMPRESSION_LAYERS {
            if let Some(codec) = Codec::of(&self.head) {
                let expansion = self.expansion();
                let decoder = explained(codec.name(), codec.decoder(self.into_reader())?);
                self = Self::peek(expansion.meter(decoder, UNPACK), expansion)?;
            }
        }
        Ok(self)
    }

    fn peek(mut input: impl Read + 'a, expansion: Expansion) -> Parsed<Self> {
        let mut head = Vec::new();
        let outcome = (&mut input).take(HEAD_BYTES as u64).read_to_end(&mut head);
        outcome.map_err(|error| Fault::after_reading(&head, error))?;
        Ok(Self {
            // A terminal would wait for more input if it were read again.
            rest: match head.len() < HEAD_BYTES {
                true => Box::new(io::empty()),
                false => Box::new(input),
            },
            head,
            is_stored: false,
            expansion,
        })
    }

    /// The content in UTF-8. A byte-order mark names its encoding, or else `encoding` does.
    pub fn into_text(self, encoding: Option<Encoding>) -> Parsed<Self> {
        // This reader refuses broken text, where a replacement could merge two ids.
        let decoder = encoding.unwrap_or_default().0.new_decoder();
        let expansion = self.expansion();
        let input = BufReader::with_capacity(HEAD_BYTES, self.into_reader());
        Self::peek(DecodingReader::new(input, decoder), expansion)
    }

    pub fn expansion(&self) -> Expansion {
        self.expansion.clone()
    }

    /// The first bytes of the content.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// Whether [`Self::head`] is all that there is.
    pub fn is_short(&self) -> bool {
        self.head.len() < HEAD_BYTES
    }

    /// The head without the line that it cuts short.
    pub fn whole_lines(&self) -> &[u8] {
        match last_line_end(&self.head) {
            Some(end) if !self.is_short() => &self.head[..end],
            _ => &self.head,
        }
    }

    /// Whether the content differs from the file's own bytes.
    pub fn is_decoded(&self) -> bool {
        !self.is_stored
    }

    pub fn into_reader(self) -> impl Read + 'a {
        // Only stored bytes add to what may be unpacked.
        let count = move |read| self.expansion.add_stored(read * u64::from(self.is_stored));
        watched(Cursor::new(self.head).chain(self.rest), count)
    }

    pub fn into_bytes(self) -> Parsed<Vec<u8>> {
        let mut bytes = Vec::new();
        self.into_reader().read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// Words the error of a decoder, unless it only passes on one of its input.
pub(super) fn explain(coding: &str, error: io::Error) -> io::Error {
    let is_worded =
        error.get_ref().is_some_and(|cause| cause.is::<BadStream>()) || PastLimit::is_in(&error);
    let reason = match error.kind() {
        _ if is_worded || error.raw_os_error().is_some() => return error,
        io::ErrorKind::Interrupted => return error,
        io::ErrorKind::UnexpectedEof => {
            "ends early: the file is truncated; download or copy it again".into()
        }
        _ => format!(
            "is damaged or truncated: {}",
            error.to_string().escape_debug()
        ),
    };
    let reason = BadStream(format!("the {coding} stream {reason}"));
    io::Error::new(io::ErrorKind::InvalidData, reason)
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadStream(String);

/// A decoder whose errors are explained.
pub(super) fn explained(coding: &'static str, mut decoder: impl Read) -> impl Read {
    read_with(move |buffer| decoder.read(buffer).map_err(|error| explain(coding, error)))
}

/// Tells `report` the length of each read.
pub(super) fn watched(mut input: impl Read, mut report: impl FnMut(u64)) -> impl Read {
    read_with(move |buffer| input.read(buffer).inspect(|&read| report(read as u64)))
}

fn read_with(read: impl FnMut(&mut [u8]) -> io::Result<usize>) -> impl Read {
    struct ReadWith<F>(F);
    impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for ReadWith<F> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0(buffer)
        }
    }
    ReadWith(read)
}
