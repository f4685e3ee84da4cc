//! The limit on how much a small file may unpack to.

use std::collections::VecDeque;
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

    /// Enters the bytes that `input` unpacks as they are read, so that a stream is held to the limit
    /// at every point.
    pub fn meter<R: Read>(&self, mut input: R, remedy: &'static str) -> impl Read + use<R> {
        let (account, mut ahead) = (self.clone(), VecDeque::new());
        super::read_with(move |buffer| {
            if ahead.is_empty() {
                ahead = account.run_ahead(&mut input, remedy)?.into();
            }
            if !ahead.is_empty() {
                return ahead.read(buffer);
            }
            let read = input.read(buffer)?;
            account.unpack(read as u64, remedy).map(|()| read)
        })
    }

    /// While the file unpacks to more than its ratio, unpacking runs ahead of the parser. That is
    /// far slower, and would spend seconds on a file that is refused in the end.
    fn run_ahead(&self, input: &mut impl Read, remedy: &'static str) -> io::Result<Vec<u8>> {
        const STEP_BYTES: u64 = 1 << 20;
        let (mut ahead, mut read) = (Vec::new(), STEP_BYTES);
        while read == STEP_BYTES && self.excess(0) > 0 && (ahead.len() as u64) < 2 * FREE_BYTES {
            read = input.take(STEP_BYTES).read_to_end(&mut ahead)? as u64;
            self.unpack(read, remedy)?;
        }
        Ok(ahead)
    }
}
