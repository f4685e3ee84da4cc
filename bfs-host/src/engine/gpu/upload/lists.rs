//! The adjacency lists of one direction, on the device.

use crate::engine::gpu::runtime::download::{Downloader, download};
use crate::engine::gpu::runtime::launch::read_one;
use crate::engine::gpu::runtime::split::SplitBuffer;
use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::runtime::transfer::{upload, uploaded};
use crate::{DeviceCsr, Result, graph};
use bfs_kernels::{Array, Csr, Offsets};

/// Offsets in memory of our own.
#[derive(Debug)]
pub enum OwnedOffsets {
    Narrow(Buffer<u32>),
    Wide(Buffer<u64>),
}

impl OwnedOffsets {
    /// Copies `offsets` to the device, where they are `wide` or not.
    fn upload<O: Copy + Into<u64> + Sync>(on: &Stream, offsets: &[O], wide: bool) -> Result<Self> {
        match wide {
            true => uploaded(on, offsets, O::into).map(Self::Wide),
            false => uploaded(on, offsets, |offset| offset.into() as u32).map(Self::Narrow),
        }
    }
}

#[derive(Debug)]
enum Targets {
    Borrowed,
    Near { _buffer: Buffer<u32> },
    Split(Box<SplitBuffer>),
}

/// CSR for kernels. The offsets and the targets are each owned or borrowed.
#[derive(Debug)]
pub struct Lists {
    csr: Csr,
    _offsets: Option<OwnedOffsets>,
    targets: Targets,
    /// The caller's, even while a copy is in use.
    borrowed_targets: Option<Array<u32>>,
}

impl Lists {
    /// There must be one more offset than there are vertices.
    pub fn new(offsets: OwnedOffsets, targets: Buffer<u32>) -> Self {
        Self::owning(offsets, targets.array(), Targets::Near { _buffer: targets })
    }

    fn owning(offsets: OwnedOffsets, array: Array<u32>, targets: Targets) -> Self {
        let on_device = match &offsets {
            OwnedOffsets::Narrow(narrow) => narrow_offsets(narrow.array()),
            OwnedOffsets::Wide(wide) => wide_offsets(wide.array()),
        };
        Self {
            csr: Csr {
                offsets: on_device,
                targets: array,
            },
            _offsets: Some(offsets),
            targets,
            borrowed_targets: None,
        }
    }

    /// Copies validated CSR to the device. Its offsets are wide there if `wide` or if they must be.
    pub fn upload(stream: &Stream, csr: &graph::Csr<'_>, wide: bool) -> Result<Self> {
        Self::upload_split(stream, csr, wide, 0, None)
    }

    /// As [`Self::upload`], but the last `far_arcs` stay in host memory. The others take a
    /// multiple of the device's `granule`.
    pub fn upload_split(
        stream: &Stream,
        csr: &graph::Csr<'_>,
        wide: bool,
        far_arcs: u64,
        granule: Option<u64>,
    ) -> Result<Self> {
        let arcs = csr.targets.len() as u64;
        let wide = wide || needs_wide_offsets(arcs);
        let offsets = match &csr.offsets {
            graph::Offsets::Narrow(offsets) => OwnedOffsets::upload(stream, offsets, wide)?,
            graph::Offsets::Wide(offsets) => OwnedOffsets::upload(stream, offsets, wide)?,
        };
        if far_arcs == 0 {
            let buffer = Buffer::new(stream.device(), arcs)?;
            // SAFETY: the buffer has room for the targets, and outlives the copy.
            unsafe { upload(stream, buffer.array(), &csr.targets)? };
            return Ok(Self::new(offsets, buffer));
        }
        let targets = SplitBuffer::upload(stream, &csr.targets, far_arcs, granule.unwrap_or(1))?;
        let array = targets.array();
        Ok(Self::owning(offsets, array, Targets::Split(targets.into())))
    }

    /// Wraps a caller's CSR at two device addresses. It must be aligned, stay allocated and
    /// unchanged while the result lives, and pass `build::validate` before any other use.
    pub unsafe fn borrow(csr: DeviceCsr) -> Self {
        let offset_count = csr.vertex_count as u64 + 1;
        let offsets = match csr.wide_offsets {
            true => wide_offsets(Array::new(csr.offsets, offset_count)),
            false => narrow_offsets(Array::new(csr.offsets, offset_count)),
        };
        let targets = Array::new(csr.targets, csr.arc_count);
        Self {
            csr: Csr { offsets, targets },
            _offsets: None,
            targets: Targets::Borrowed,
            borrowed_targets: Some(targets),
        }
    }

    pub fn csr(&self) -> Csr {
        self.csr
    }

    pub fn vertex_count(&self) -> u32 {
        let Offsets { narrow, wide } = self.csr.offsets;
        (narrow.len.max(wide.len) - 1) as u32
    }

    pub fn arc_count(&self) -> u64 {
        self.csr.targets.len
    }

    pub fn is_wide(&self) -> bool {
        self.csr.offsets.wide.is_present()
    }

    /// Whether some of the targets are in host memory.
    pub fn is_far(&self) -> bool {
        matches!(self.targets, Targets::Split(_))
    }

    /// Waits for the stream, and gives one of the offsets.
    pub fn offset(&self, stream: &Stream, index: u64) -> Result<u64> {
        let offsets = self.csr.offsets;
        // SAFETY: the offsets live as long as `self`.
        unsafe {
            match self.is_wide() {
                true => read_one(stream, offsets.wide, index),
                false => read_one(stream, offsets.narrow, index).map(u64::from),
            }
        }
    }

    /// A copy on the host, which is as valid as these are.
    pub fn download(&self, stream: &Stream) -> Result<graph::Csr<'static>> {
        let targets = match &self.targets {
            Targets::Split(buffer) => buffer.download(stream)?,
            // SAFETY: the targets live as long as `self`.
            _ => unsafe { download(stream, self.csr.targets)? },
        };
        Ok(graph::Csr {
            offsets: self.download_offsets(stream)?,
            targets: graph::Storage::shared(targets),
            canonical: false,
        })
    }

    pub fn download_offsets(&self, stream: &Stream) -> Result<graph::Offsets<'static>> {
        // SAFETY: the offsets live as long as `self`.
        unsafe {
            match self.is_wide() {
                true => download(stream, self.csr.offsets.wide).map(graph::Offsets::owned),
                false => download(stream, self.csr.offsets.narrow).map(graph::Offsets::owned),
            }
        }
    }

    /// Copies `from` over the targets from `start` on, after the stream's work so far.
    ///
    /// # Safety
    ///
    /// The targets must be owned, and `from` live device memory that holds them in another order.
    pub unsafe fn overwrite(
        &mut self,
        stream: &Stream,
        downloader: &Downloader,
        start: u64,
        from: Array<u32>,
    ) -> Result<()> {
        // SAFETY: the caller keeps `from` alive, and `self` is borrowed exclusively.
        unsafe {
            match &mut self.targets {
                Targets::Split(buffer) => buffer.overwrite(stream, downloader, start, from),
                _ => stream.copy(self.csr.targets.slice(start, from.len), from),
            }
        }
    }

    /// Takes the same lists in another order, and frees the old targets if they were owned.
    pub fn replace_targets(&mut self, targets: Buffer<u32>) {
        debug_assert_eq!(targets.array().len, self.arc_count());
        self.csr.targets = targets.array();
        self.targets = Targets::Near { _buffer: targets };
    }

    /// If the targets were borrowed, frees any copy that has replaced them.
    pub fn return_to_borrowed_targets(&mut self) {
        if let Some(targets) = self.borrowed_targets {
            self.csr.targets = targets;
            self.targets = Targets::Borrowed;
        }
    }
}

pub fn narrow_offsets(narrow: Array<u32>) -> Offsets {
    let wide = Array::ABSENT;
    Offsets { narrow, wide }
}

pub fn wide_offsets(wide: Array<u64>) -> Offsets {
    let narrow = Array::ABSENT;
    Offsets { narrow, wide }
}

pub fn needs_wide_offsets(arc_count: u64) -> bool {
    arc_count > u32::MAX as u64
}
