//! The limit on how much a small file may unpack to.

use std::io::{self, Read};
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

    /// Fails unless `bytes` more may be unpacked. `remedy` says how a real graph gets past that.
    pub fn allow(&self, bytes: u64, remedy: &'static str) -> io::Result<()> {
        let most = (self.0.stored.load(Relaxed)).saturating_mul(MAX_RATIO);
        let unpacked = self.0.unpacked.load(Relaxed).saturating_add(bytes);
        if unpacked.saturating_sub(FREE_BYTES) > most {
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
        }
    }
}

pub(in crate::io) struct Metered<R> {
    input: R,
    expansion: Expansion,
    remedy: Option<&'static str>,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(buffer)?;
        match self.remedy {
            Some(remedy) => self.expansion.unpack(read as u64, remedy)?,
            None => self.expansion.add_stored(read as u64),
        }
        Ok(read)
    }
}
