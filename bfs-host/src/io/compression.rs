//! Compressed streams, known by their first bytes.

use std::io::{self, BufRead, BufReader, Read};

use super::Parsed;

const BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone, Copy)]
pub(super) enum Codec {
    Gzip,
    Zstd,
    Bzip2,
    Xz,
}

impl Codec {
    pub const EXTENSIONS: [&str; 6] = ["gz", "zst", "gzip", "zstd", "bz2", "xz"];

    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, 8, ..] => Some(Self::Gzip),
            // The second is a skippable frame, with which `pzstd` begins.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            _ => None,
        }
    }

    /// The name of the codec, and of the feature that reads it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
        }
    }

    pub fn decoder<'a>(self, input: impl Read + 'a) -> Parsed<Box<dyn Read + 'a>> {
        let input = BufReader::with_capacity(BUFFER_BYTES, input);
        Ok(match self {
            Self::Gzip => {
                use flate2::bufread::GzDecoder;
                Box::new(Joined::new(input, GzDecoder::new, GzDecoder::into_inner))
            }
            #[cfg(feature = "zstd")]
            Self::Zstd => {
                /// The window of `zstd --long=31`, which large data sets are published with.
                const MAX_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };
                let mut decoder = zstd::Decoder::with_buffer(input)?;
                decoder.window_log_max(MAX_WINDOW_LOG)?;
                Box::new(decoder)
            }
            #[cfg(feature = "bzip2")]
            Self::Bzip2 => {
                use bzip2::bufread::BzDecoder;
                Box::new(Joined::new(input, BzDecoder::new, BzDecoder::into_inner))
            }
            #[cfg(feature = "xz")]
            Self::Xz => {
                use liblzma::bufread::XzDecoder;
                Box::new(Joined::new(input, XzDecoder::new, XzDecoder::into_inner))
            }
            #[cfg(not(all(feature = "zstd", feature = "bzip2", feature = "xz")))]
            _ => return Err(super::fault::Fault::missing_feature(self.name())),
        })
    }
}

/// Streams laid end to end. Tapes and block devices pad them with zeros.
struct Joined<R, D> {
    /// `None` once the input has ended.
    decoder: Option<D>,
    start: fn(R) -> D,
    stop: fn(D) -> R,
}

impl<R, D> Joined<R, D> {
    fn new(input: R, start: fn(R) -> D, stop: fn(D) -> R) -> Self {
        Self {
            decoder: Some(start(input)),
            start,
            stop,
        }
    }
}

impl<R: BufRead, D: Read> Read for Joined<R, D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = self.decoder.as_mut().filter(|_| !buffer.is_empty()) {
            let read = decoder.read(buffer)?;
            if read > 0 {
                return Ok(read);
            }
            if let Some(mut input) = self.decoder.take().map(self.stop)
                && skip_zeros(&mut input)?
            {
                self.decoder = Some((self.start)(input));
            }
        }
        Ok(0)
    }
}

/// Returns whether anything follows the zeros.
fn skip_zeros(input: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = input.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => input.consume(zeros),
        }
    }
}
