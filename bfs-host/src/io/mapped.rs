//! Little-endian arrays inside a file that is mapped, or copied into memory.

use std::fs::File;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::{Mmap, MmapOptions};

use super::{Content, Fault, Parsed};
use crate::graph::Storage;
use crate::support::host_memory;

/// Page-aligned bytes. Clones share them.
#[derive(Clone, Debug)]
pub(super) struct Mapped(Arc<Mmap>);

impl Mapped {
    /// # Safety
    ///
    /// The file must not change while the result, or an array of it, lives.
    pub unsafe fn file(file: &File) -> Parsed<Self> {
        require_little_endian()?;
        // SAFETY: the caller keeps the file as it is.
        Ok(Self(Arc::new(unsafe { Mmap::map(file) }?)))
    }

    /// A copy in which the bytes of `gap`, a range within the content, are zeros that take no memory.
    pub fn copy_of(content: &Content, gap: Range<u64>) -> Parsed<Self> {
        require_little_endian()?;
        let length = content.length();
        host_memory::ensure_free(length - (gap.end - gap.start))?;
        let mut map = (MmapOptions::new()
            .len(length as usize)
            .no_reserve_swap()
            .map_anon())
        .map_err(|_| host_memory::refused(length))?;
        for range in [0..gap.start, gap.end..length] {
            let part = &mut map[range.start as usize..range.end as usize];
            host_memory::prefer_huge_pages(part);
            content.fill(range.start, part)?;
        }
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
