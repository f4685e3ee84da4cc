//! The adjacency lists of one direction, on the device.

use crate::engine::gpu::runtime::stream::{Buffer, Stream};
use crate::engine::gpu::runtime::transfer::{upload, upload_mapped};
use crate::{Result, graph};
use bfs_kernels::{Array, Csr, Offsets};

/// Offsets in memory of our own.
#[derive(Debug)]
pub enum OwnedOffsets {
    Narrow(Buffer<u32>),
    Wide(Buffer<u64>),
}

/// CSR on the device. The offsets and the targets are each owned or borrowed.
#[derive(Debug)]
pub struct Lists {
    csr: Csr,
    _offsets: Option<OwnedOffsets>,
    _targets: Option<Buffer<u32>>,
    /// The caller's, even while a copy is in use.
    borrowed_targets: Option<Array<u32>>,
}

impl Lists {
    /// There must be one more offset than there are vertices.
    pub fn new(offsets: OwnedOffsets, targets: Buffer<u32>) -> Self {
        let (narrow, wide) = match &offsets {
            OwnedOffsets::Narrow(narrow) => (narrow.array(), Array::ABSENT),
            OwnedOffsets::Wide(wide) => (Array::ABSENT, wide.array()),
        };
        Self {
            csr: Csr {
                offsets: Offsets { narrow, wide },
                targets: targets.array(),
            },
            _offsets: Some(offsets),
            _targets: Some(targets),
            borrowed_targets: None,
        }
    }

    /// Copies validated CSR to the device. Its offsets are wide there if `wide` or if they must be.
    pub fn upload<O: Copy + Into<u64> + Sync>(
        stream: &Stream,
        offsets: &[O],
        targets: &[u32],
        wide: bool,
    ) -> Result<Self> {
        let (device, offset_count) = (stream.device(), offsets.len() as u64);
        let device_offsets = if wide || needs_wide_offsets(targets.len() as u64) {
            OwnedOffsets::Wide(Buffer::new(device, offset_count)?)
        } else {
            OwnedOffsets::Narrow(Buffer::new(device, offset_count)?)
        };
        let lists = Self::new(device_offsets, Buffer::new(device, targets.len() as u64)?);
        let to = lists.csr;
        // SAFETY: `lists` owns the arrays, and outlives the copies.
        unsafe {
            if lists.is_wide() {
                upload_mapped(stream, to.offsets.wide, offsets, O::into)?;
            } else {
                let narrowed = |offset: O| offset.into() as u32;
                upload_mapped(stream, to.offsets.narrow, offsets, narrowed)?;
            }
            upload(stream, to.targets, targets)?;
        }
        Ok(lists)
    }

    /// As [`Self::upload`], whichever width the host's offsets have.
    pub fn upload_csr(stream: &Stream, csr: &graph::Csr<'_>, wide: bool) -> Result<Self> {
        match &csr.offsets {
            graph::Offsets::Narrow(offsets) => Self::upload(stream, offsets, &csr.targets, wide),
            graph::Offsets::Wide(offsets) => Self::upload(stream, offsets, &csr.targets, wide),
        }
    }

    /// Wraps a caller's CSR at two device addresses. It must be aligned, stay allocated and
    /// unchanged while the result lives, and pass `build::validate` before any other use.
    pub unsafe fn borrow(
        vertex_count: u32,
        arc_count: u64,
        offsets: u64,
        targets: u64,
        wide: bool,
    ) -> Self {
        let offset_count = vertex_count as u64 + 1;
        let (narrow, wide) = match wide {
            true => (Array::ABSENT, Array::new(offsets, offset_count)),
            false => (Array::new(offsets, offset_count), Array::ABSENT),
        };
        let targets = Array::new(targets, arc_count);
        Self {
            csr: Csr {
                offsets: Offsets { narrow, wide },
                targets,
            },
            _offsets: None,
            _targets: None,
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

    /// Takes the same lists in another order, and frees the old targets if they were owned.
    pub fn replace_targets(&mut self, targets: Buffer<u32>) {
        debug_assert_eq!(targets.array().len, self.arc_count());
        self.csr.targets = targets.array();
        self._targets = Some(targets);
    }

    /// If the targets were borrowed, frees any copy that has replaced them.
    pub fn return_to_borrowed_targets(&mut self) {
        if let Some(targets) = self.borrowed_targets {
            self.csr.targets = targets;
            self._targets = None;
        }
    }
}

pub fn needs_wide_offsets(arc_count: u64) -> bool {
    arc_count > u32::MAX as u64
}
