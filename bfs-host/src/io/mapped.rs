//! Little-endian arrays inside a memory-mapped file.

use std::fs::File;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};

use super::fault::{Fault, Parsed};
use crate::graph::Storage;

/// Page-aligned bytes. Clones share them.
#[derive(Clone, Debug)]
pub(super) struct Mapped(Arc<Mmap>);

impl Mapped {
    pub fn file(file: &File) -> Parsed<Self> {
        // SAFETY: the file must not change while it is mapped, as `Reader::open` tells its
        // callers. Our own writers replace a file by renaming, which leaves the mapped one intact.
        Ok(Self(Arc::new(unsafe { Mmap::map(file) }?)))
    }

    /// For content that has no file of its own.
    pub fn copy_of(bytes: &[u8]) -> Parsed<Self> {
        crate::support::host_memory::ensure_free(bytes.len() as u64)?;
        let mut map = MmapMut::map_anon(bytes.len())?;
        map.copy_from_slice(bytes);
        Ok(Self(Arc::new(map.make_read_only()?)))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The array at `range`, which must lie within the bytes and be aligned for `T`.
    pub fn array<T: Pod + Send + Sync>(&self, range: Range<u64>) -> Storage<'static, T> {
        Storage::shared(Part {
            whole: self.clone(),
            range: range.start as usize..range.end as usize,
        })
    }
}

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}

struct Part {
    whole: Mapped,
    range: Range<usize>,
}

impl<T: Pod> AsRef<[T]> for Part {
    fn as_ref(&self) -> &[T] {
        bytemuck::cast_slice(&self.whole.bytes()[self.range.clone()])
    }
}

/// The binary formats are used in place, without swapping bytes.
pub(super) fn require_little_endian() -> Parsed<()> {
    if cfg!(target_endian = "big") {
        return Err(Fault::new(
            "binary graph files are not supported on big-endian machines",
        ));
    }
    Ok(())
}
