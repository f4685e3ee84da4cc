//! An array of words that starts in device memory and ends in page-locked host memory.
//!
//! Kernels see one array. They read its *near* part at the device's speed, and its *far* part
//! across the bus.

use super::device::{Owned, Resource, Split};
use super::download::{Downloader, ONE_OFF_STAGE_BYTES};
use super::stream::Stream;
use super::transfer::upload;
use crate::Result;
use crate::support::host_memory;
use bfs_kernels::Array;

#[derive(Debug)]
pub struct SplitBuffer {
    _owned: Owned,
    split: Split,
    len: u64,
}

impl SplitBuffer {
    /// A copy of `words`, of which the last `far_len` are far. That is at least one, and leaves a
    /// multiple of `granule` bytes, which is the device's unless it leaves none.
    pub fn upload(stream: &Stream, words: &[u32], far_len: u64, granule: u64) -> Result<Self> {
        let (device, len) = (stream.device(), words.len() as u64);
        let (near, far) = words.split_at((len - far_len) as usize);
        let (near_bytes, far_bytes) = (size_of_val(near) as u64, 4 * far_len);
        host_memory::ensure_lockable(far_bytes)?;
        let (split, resource) = if near_bytes == 0 {
            let far = device.allocate_mapped(far_bytes)?;
            (Split { near_bytes, far }, Resource::Mapped(far))
        } else {
            let split = device.allocate_split(near_bytes, far_bytes.next_multiple_of(granule))?;
            (split, Resource::Split(split))
        };
        let buffer = Self {
            _owned: Owned::new(device, resource),
            split,
            len,
        };
        // SAFETY: the two parts have room for their words, and nothing else is using them yet.
        unsafe {
            let to = std::slice::from_raw_parts_mut(split.far.host.as_ptr().cast(), far.len());
            host_memory::copy(to, far);
            upload(stream, buffer.array(), near)?;
        }
        Ok(buffer)
    }

    pub fn array(&self) -> Array<u32> {
        Array::new(self.split.address(), self.len)
    }

    /// A copy in ordinary host memory. No stream may be writing this buffer.
    pub fn download(&self, stream: &Stream) -> Result<Vec<u32>> {
        let mut words = host_memory::zeroed(self.len as usize)?;
        let (near, far) = words.split_at_mut(self.split.near_bytes as usize / 4);
        // SAFETY: the two parts hold so many words, and live as long as `self`.
        unsafe {
            Downloader::new(ONE_OFF_STAGE_BYTES).fetch(stream, near, self.array())?;
            let from = std::slice::from_raw_parts(self.split.far.host.as_ptr().cast(), far.len());
            host_memory::copy(far, from);
        }
        Ok(words)
    }

    /// Copies `from` over the words from `start` on, after the stream's work so far.
    ///
    /// # Safety
    ///
    /// `from` must be live device memory, and no other stream may be using this buffer.
    pub unsafe fn overwrite(
        &mut self,
        stream: &Stream,
        downloader: &Downloader,
        start: u64,
        from: Array<u32>,
    ) -> Result<()> {
        let to = self.array().slice(start, from.len);
        let border = self.split.near_bytes / 4;
        let near_len = border.saturating_sub(start).min(from.len);
        let far = from.slice(near_len, from.len - near_len);
        // SAFETY: `to` lies in this buffer, so its end lies in the far part. The downloader writes
        // there only once the stream has passed its earlier work.
        unsafe {
            stream.copy(to, from.slice(0, near_len))?;
            let first = self.split.far.host.as_ptr().cast::<u32>();
            let first = first.add(start.saturating_sub(border) as usize);
            let to = std::slice::from_raw_parts_mut(first, far.len as usize);
            downloader.fetch_with(stream, to, far, <[u32]>::copy_from_slice)
        }
    }
}

#[cfg(all(test, feature = "emulator"))]
mod tests {
    use super::*;
    use crate::engine::gpu::runtime::launch::launch;
    use crate::engine::gpu::runtime::stream::Buffer;
    use crate::engine::gpu::testing::on_each_device;
    use bfs_kernels::results::GatherLabels;

    on_each_device!(kernels_read_what_was_written_on_both_sides);

    fn kernels_read_what_was_written_on_both_sides(stream: &Stream) {
        let granule = stream.device().split_granule();
        let border = granule.unwrap_or(256) / 4;
        let (len, downloader) = (border + 77, Downloader::new(1 << 10));
        let indexes: Vec<u32> = (0..len as u32).collect();
        let [table, read] = [(); 2].map(|()| Buffer::new(stream.device(), len).unwrap());
        for far_len in [len].into_iter().chain(granule.map(|_| 77)) {
            let mut words: Vec<u32> = indexes.iter().map(|index| !index).collect();
            let mut buffer = SplitBuffer::upload(stream, &words, far_len, 4 * border).unwrap();
            let gather = GatherLabels {
                vertices: table.array(),
                labels: buffer.array(),
                gathered: read.array(),
            };
            let mut received = vec![0; len as usize];
            // SAFETY: the buffers are equally long, and outlive these calls.
            unsafe {
                stream.write(table.array(), &indexes).unwrap();
                for start in [1, border - 4, border + 60] {
                    let from = table.array().slice(0, 10);
                    buffer.overwrite(stream, &downloader, start, from).unwrap();
                    words[start as usize..][..10].copy_from_slice(&indexes[..10]);
                }
                launch(stream, len, gather).unwrap();
                stream.read(&mut received, read.array()).unwrap();
            }
            assert!(received == words, "{far_len} far words");
        }
    }
}
