//! From a file's bytes to its content: decompression and UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_16BE, UTF_16LE};

use super::fault::{Fault, Parsed};
use super::lines::last_line_end;

/// How much of the content is inspected to decide the format and the layout.
const HEAD_BYTES: usize = 256 << 10;
/// A download is sometimes compressed once more on its way.
const MAX_COMPRESSION_LAYERS: usize = 2;

/// A stream whose beginning can be looked at before it is read.
pub(super) struct Source<'a> {
    head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    decoded: bool,
}

impl<'a> Source<'a> {
    /// Sees through gzip and zstd, whatever the file is called.
    pub fn new(input: impl Read + 'a) -> Parsed<Self> {
        let mut source = Self::peek(Box::new(input), false)?;
        for _ in 0..MAX_COMPRESSION_LAYERS {
            source = match source.head[..] {
                [0x1f, 0x8b, 8, ..] => {
                    let decoder = flate2::read::MultiGzDecoder::new(source.into_reader());
                    Self::decompressed("gzip", decoder)?
                }
                // The second is a skippable frame, with which `pzstd` begins.
                [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                    source.zstd()?
                }
                _ => break,
            };
        }
        Ok(source)
    }

    fn peek(mut rest: Box<dyn Read + 'a>, decoded: bool) -> Parsed<Self> {
        let mut head = Vec::new();
        let outcome = (&mut rest).take(HEAD_BYTES as u64).read_to_end(&mut head);
        outcome.map_err(|error| Fault::after_reading(&head, error))?;
        if head.len() < HEAD_BYTES {
            // A terminal would wait for more input if it were read again.
            rest = Box::new(io::empty());
        }
        Ok(Self {
            head,
            rest,
            decoded,
        })
    }

    fn decompressed(codec: &'static str, decoder: impl Read + 'a) -> Parsed<Self> {
        Self::peek(Box::new(Decompressing { codec, decoder }), true)
    }

    #[cfg(feature = "zstd")]
    fn zstd(self) -> Parsed<Self> {
        /// The window of `zstd --long=31`, which large data sets are published with.
        const MAX_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };
        let mut decoder = zstd::Decoder::new(self.into_reader())?;
        decoder.window_log_max(MAX_WINDOW_LOG)?;
        Self::decompressed("zstd", decoder)
    }

    #[cfg(not(feature = "zstd"))]
    fn zstd(self) -> Parsed<Self> {
        Err(Fault::missing_feature("zstd"))
    }

    /// The content without a byte-order mark, and in UTF-8 if it was UTF-16.
    pub fn into_text(mut self) -> Parsed<Self> {
        if let [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] = self.head[..] {
            return Err(Fault::new("the text is UTF-32; save it as UTF-8"));
        }
        let marked = Encoding::for_bom(&self.head);
        self.head.drain(..marked.map_or(0, |(_, length)| length));
        let encoding = marked.map(|(encoding, _)| encoding);
        match encoding.or_else(|| unmarked_utf16(&self.head)) {
            Some(encoding) if encoding == UTF_16LE || encoding == UTF_16BE => {
                let utf16 = Utf16 {
                    input: BufReader::new(self.into_reader()),
                    decoder: Some(encoding.new_decoder_without_bom_handling()),
                    output: Cursor::default(),
                };
                Self::peek(Box::new(utf16), true)
            }
            // Peeking again refills what the mark took from the head.
            Some(_) => Self::peek(Box::new(self.into_reader()), true),
            None => Ok(self),
        }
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
        self.decoded
    }

    pub fn into_reader(self) -> impl Read + 'a {
        Cursor::new(self.head).chain(self.rest)
    }

    pub fn into_bytes(self) -> Parsed<Vec<u8>> {
        let mut bytes = Vec::new();
        self.into_reader().read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// UTF-16 that is mostly ASCII has a zero in every other byte.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let pairs = head.chunks_exact(2).take(256);
    let mostly = |zero: usize| {
        let ascii = (pairs.clone()).filter(|pair| pair[zero] == 0 && pair[1 - zero] >= b'\t');
        ascii.count() * 2 > pairs.len()
    };
    (mostly(1).then_some(UTF_16LE)).or_else(|| mostly(0).then_some(UTF_16BE))
}

fn invalid(reason: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason)
}

/// Words a decompressor's errors.
struct Decompressing<R> {
    codec: &'static str,
    decoder: R,
}

impl<R: Read> Read for Decompressing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let codec = self.codec;
        self.decoder.read(buffer).map_err(|error| match error.kind() {
            _ if error.raw_os_error().is_some() => error,
            io::ErrorKind::Interrupted => error,
            io::ErrorKind::UnexpectedEof => invalid(format!(
                "the {codec} stream ends early: the file is truncated; download or copy it again"
            )),
            _ => invalid(format!("the {codec} stream is damaged: {error}")),
        })
    }
}

/// Turns UTF-16 into UTF-8. Broken text is an error: replacing it could merge two ids.
struct Utf16<R> {
    input: R,
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    output: Cursor<Vec<u8>>,
}

impl<R: BufRead> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.output.fill_buf()?.is_empty() {
            let Some(decoder) = &mut self.decoder else {
                return Ok(0);
            };
            let input = self.input.fill_buf()?;
            let last = input.is_empty();
            let mut output = vec![0; 2 * input.len() + 8];
            let (result, read, written) =
                decoder.decode_to_utf8_without_replacement(input, &mut output, last);
            if let DecoderResult::Malformed(..) = result {
                return Err(invalid("the UTF-16 text is damaged or truncated".into()));
            }
            self.input.consume(read);
            output.truncate(written);
            self.output = Cursor::new(output);
            if last {
                self.decoder = None;
            }
        }
        self.output.read(buffer)
    }
}

/// Tells `report` how many bytes have been read so far.
pub(super) struct Counted<R, F> {
    input: R,
    bytes: u64,
    report: F,
}

impl<R, F> Counted<R, F> {
    pub fn new(input: R, report: F) -> Self {
        Self {
            input,
            bytes: 0,
            report,
        }
    }
}

impl<R: Read, F: Fn(u64)> Read for Counted<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(buffer)?;
        self.bytes += read as u64;
        (self.report)(self.bytes);
        Ok(read)
    }
}
