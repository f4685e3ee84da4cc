//! Content that is read in any order, and from any thread.

use std::fs::File;
use std::io;
use std::sync::Arc;

use positioned_io::{ReadAt, Size};
use rayon::prelude::*;

use super::source::expansion::Expansion;

/// How much one thread reads at a time.
const CHUNK_BYTES: usize = 4 << 20;

/// A file, or all that a stream held. A file that changes gives errors, where a mapping would end
/// the process. Clones share the content.
#[derive(Clone)]
pub(super) struct Content {
    bytes: Arc<dyn ReadAt + Send + Sync>,
    length: u64,
    #[cfg_attr(not(any(feature = "parquet", feature = "zip")), allow(dead_code))]
    pub expansion: Expansion,
}

impl Content {
    pub fn of_file(file: File, expansion: Expansion) -> io::Result<Self> {
        let length = file.metadata()?.len();
        expansion.add_stored(length);
        Ok(Self {
            length,
            expansion,
            bytes: Arc::new(file),
        })
    }

    pub fn of_bytes(bytes: Vec<u8>, expansion: Expansion) -> Self {
        Self {
            expansion,
            length: bytes.len() as u64,
            bytes: Arc::new(bytes),
        }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Fills `buffer` with the bytes from `start` on.
    pub fn fill(&self, start: u64, buffer: &mut [u8]) -> io::Result<()> {
        let fill = |(index, chunk)| self.read_exact_at(start + (index * CHUNK_BYTES) as u64, chunk);
        let outcome = buffer
            .par_chunks_mut(CHUNK_BYTES)
            .enumerate()
            .try_for_each(fill);
        outcome.map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("it was truncated while being read"),
            _ => error,
        })
    }

    #[cfg(any(feature = "parquet", feature = "zip"))]
    pub fn reader(&self, start: u64) -> io::BufReader<positioned_io::SizeCursor<Self>> {
        io::BufReader::new(positioned_io::SizeCursor::new_pos(self.clone(), start))
    }
}

impl ReadAt for Content {
    fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read_at(position.min(self.length), buffer)
    }
}

impl Size for Content {
    fn size(&self) -> io::Result<Option<u64>> {
        Ok(Some(self.length))
    }
}
