//! The limit on how much a small file may unpack to.

use std::io::{self, BufRead, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Real graphs shrink to a fiftieth at best. One layer of deflate can reach a thousandth.
const MAX_RATIO: u64 = 200;
/// So much may come from a file of any size, such as an empty map.
const FREE_BYTES: u64 = 128 << 20;

pub(in crate::io) const UNPACK: &str = "unpack it first";

/// One read's account of bytes. All layers of packing, and all parts of a folder, share it.
#[derive(Clone, Default)]
pub(in crate::io) struct Expansion(Arc<Account>);

#[derive(Default)]
struct Account {
    stored: AtomicU64,
    unpacked: AtomicU64,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the file unpacks to more than the limit of {MAX_RATIO} times its size plus {} MiB; if it is \
     a real graph, {remedy}",
    FREE_BYTES >> 20
)]
pub(in crate::io) struct PastLimit {
    remedy: &'static str,
}

impl PastLimit {
    pub fn is_in(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

impl Expansion {
    pub fn add_stored(&self, bytes: u64) {
        self.0.stored.fetch_add(bytes, Relaxed);
    }

    /// How much of the free bytes would be used, with `more` unpacked.
    fn excess(&self, more: u64) -> u64 {
        let most = (self.0.stored.load(Relaxed)).saturating_mul(MAX_RATIO);
        (self.0.unpacked.load(Relaxed).saturating_add(more)).saturating_sub(most)
    }

    /// Fails unless `bytes` more may be unpacked. `remedy` says how a real graph gets past that.
    pub fn allow(&self, bytes: u64, remedy: &'static str) -> io::Result<()> {
        if self.excess(bytes) > FREE_BYTES {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                PastLimit { remedy },
            ));
        }
        Ok(())
    }

    /// As [`Self::allow`], and enters them.
    pub fn unpack(&self, bytes: u64, remedy: &'static str) -> io::Result<()> {
        self.allow(bytes, remedy)?;
        self.0.unpacked.fetch_add(bytes, Relaxed);
        Ok(())
    }

    /// Enters the bytes of `input` as they are read, so that a stream is held to the limit at every
    /// point. They are stored ones, or else unpacked ones that have a `remedy`.
    pub fn meter<R: Read>(&self, input: R, remedy: Option<&'static str>) -> Metered<R> {
        Metered {
            input,
            expansion: self.clone(),
            remedy,
            ahead: Cursor::default(),
            failure: None,
        }
    }
}

pub(in crate::io) struct Metered<R> {
    input: R,
    expansion: Expansion,
    remedy: Option<&'static str>,
    /// What has been unpacked early, and the error that follows it.
    ahead: Cursor<Vec<u8>>,
    failure: Option<io::Error>,
}

impl<R: Read> Metered<R> {
    /// While the file unpacks to more than its ratio, unpacking runs ahead of the parser. That is
    /// far slower, and would spend seconds on a file that is refused in the end.
    fn run_ahead(&mut self, remedy: &'static str) -> io::Result<()> {
        const STEP_BYTES: u64 = 1 << 20;
        let mut ahead = Vec::new();
        while self.expansion.excess(0) > 0 && (ahead.len() as u64) < 2 * FREE_BYTES {
            let before = ahead.len();
            let outcome = (&mut self.input).take(STEP_BYTES).read_to_end(&mut ahead);
            let read = (ahead.len() - before) as u64;
            self.expansion.unpack(read, remedy)?;
            self.failure = outcome.err();
            if read < STEP_BYTES {
                break;
            }
        }
        self.ahead = Cursor::new(ahead);
        self.failure
            .take_if(|error| PastLimit::is_in(error))
            .map_or(Ok(()), Err)
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let (Some(remedy), [], None) = (self.remedy, self.ahead.fill_buf()?, &self.failure) {
            self.run_ahead(remedy)?;
        }
        if !self.ahead.fill_buf()?.is_empty() {
            return self.ahead.read(buffer);
        }
        self.failure.take().map_or(Ok(()), Err)?;
        let read = self.input.read(buffer)?;
        match self.remedy {
            Some(remedy) => self.expansion.unpack(read as u64, remedy)?,
            None => self.expansion.add_stored(read as u64),
        }
        Ok(read)
    }
}
